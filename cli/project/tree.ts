// The files of a project, by their staged paths: links followed, globs expanded.
import { lstatSync } from "node:fs";
import { posix } from "node:path";
import picomatch from "picomatch";
import type { FileView } from "../disk/file-view.ts";
import { type Mounts, realPathOf } from "../disk/mounts.ts";
import { isWithin } from "../disk/paths.ts";
import { statOrNothing } from "../disk/stamp.ts";
import { InputError } from "../support/errors.ts";

export const longestLink = 1024;
const longestPath = 2048;
const buildMarks = ["CMakeCache.txt", "CMakeFiles", "clcforge-manifest.json"];

/** What builds write, by real paths. */
export interface Written {
  /** The output folder. Only a glob enters it. */
  readonly folder?: string;
  /** Whether this file or folder is clcforge's own, and so no part of the tree. */
  has(path: string): boolean;
}

export const nothingWritten: Written = { has: () => false };

interface Walk {
  readonly depth?: number;
  /** It ends once it has this many files. */
  readonly most?: number;
  readonly entersOutput?: boolean;
  /** Passes over the folders of other builds, CMake's and clcforge's. */
  readonly skipsBuilds?: boolean;
}

export class Tree {
  readonly view: FileView;
  /** `src` is the source tree, and `config` the folder of the description. */
  readonly mounts: Mounts;
  readonly #written: Written;
  readonly #folders = new Map<string, string>();

  constructor(view: FileView, mounts: Mounts, written = nothingWritten) {
    this.view = view;
    this.mounts = mounts;
    this.#written = written;
  }

  /** The staged form of a path in a description. */
  staged(written: string): string {
    // A backslash separates folders, as in a list, unless it escapes a glob's bracket.
    const path = written.replace(/\\(?![[\](){}])/g, "/");
    const staged = path.startsWith("/")
      ? path
      : /^\{(src|config)\}/.test(path)
        ? path.replace(/^\{(\w+)\}/, "$1")
        : `src/${path}`;
    return staged.replace(/\/(\.\/)+/g, "/").replace(/(?<=.)(\/\.?)+$/, "");
  }

  real(staged: string): string {
    return realPathOf(this.mounts, staged)!;
  }

  isFile(staged: string): boolean {
    return this.view.isFile(this.real(staged));
  }

  /** The same file by a path with no `..` and no link among its folders, where the mount holds one. */
  canonical(staged: string): string {
    if (staged.length > longestPath)
      throw new InputError(`the path '${staged.slice(0, 60)}...' is longer than ${longestPath} characters`);
    return `${this.canonicalFolder(posix.dirname(staged))}/${posix.basename(staged)}`;
  }

  canonicalFolder(staged: string): string {
    if (!staged.includes("/") || staged.startsWith("/")) return staged;
    let folder = this.#folders.get(staged);
    if (folder === undefined) {
      // Entered first, so that text links which form a loop end here.
      this.#folders.set(staged, staged);
      folder = this.#resolveFolder(this.canonical(staged));
      this.#folders.set(staged, folder);
    }
    return folder;
  }

  /** The files that match, in a fixed order. */
  glob(pattern: string): string[] {
    const { base, isGlob } = picomatch.scan(pattern);
    if (!isGlob || this.isFile(pattern)) return this.isFile(pattern) ? [pattern] : [];
    const depth = pattern.includes("**") ? Infinity : pattern.split("/").length - base.split("/").length;
    const matches = picomatch(pattern);
    return this.filesUnder(base, { depth, entersOutput: true }).filter((path) => matches(path));
  }

  /** Whether a glob found this file by going down into the output folder. */
  isBehindOutput(pattern: string, path: string): boolean {
    const { folder } = this.#written;
    const isInside = (staged: string): boolean => isWithin(folder!, this.view.realPath(this.real(staged)));
    return folder !== undefined && !isInside(picomatch.scan(pattern).base) && isInside(posix.dirname(path));
  }

  filesUnder(top: string, walk: Walk = {}): string[] {
    const { depth = Infinity, most = Infinity, entersOutput = false, skipsBuilds = false } = walk;
    const files: string[] = [];
    const isSkipped = (real: string): boolean =>
      this.#written.has(real) || (!entersOutput && real === this.#written.folder);
    const enter = (folder: string, above: readonly string[]): void => {
      const real = this.view.realPath(this.real(folder));
      if (above.length === depth || (above.length > 0 && isSkipped(real)) || above.includes(real)) return;
      const names = this.view.list(real);
      if (skipsBuilds && above.length > 0 && buildMarks.some((name) => names.has(name))) return;
      for (const name of names) {
        // Not even looked at: what a build writes changes in every build.
        if (name === ".git" || isSkipped(`${real}/${name}`) || files.length === most) continue;
        const path = `${folder}/${name}`;
        // The folder's stamp vouches that a plain file is still one, which spares the next build a look at each.
        // A watch goes by names alone, so not for a name that a folder might take over.
        const isPlain = posix.extname(name) !== "" && statOrNothing(`${real}/${name}`, lstatSync)?.isFile();
        if (isPlain || this.isFile(path)) files.push(path);
        else enter(path, [...above, real]);
      }
    };
    enter(top, []);
    return files;
  }

  #resolveFolder(staged: string): string {
    const path = this.real(staged);
    // Git writes a symbolic link as a one-line file where the system has no links.
    if (this.view.isFile(path) && this.view.size(path) <= longestLink) {
      const link = this.view.bytes(path).toString().trim();
      if (/^[^\n\0/][^\n\0]*$/.test(link)) return this.canonicalFolder(`${posix.dirname(staged)}/${link}`);
    }
    const mount = staged.slice(0, staged.indexOf("/"));
    const root = this.mounts[mount]!;
    const real = this.view.realPath(path);
    return this.view.isFolder(path) && `${real}/`.startsWith(`${root}/`) ? mount + real.slice(root.length) : staged;
  }
}
