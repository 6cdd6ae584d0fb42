// A copy of a tree for its CMake to work in: the tree itself cannot be written, and the copy shows what was read.
import { copyFileSync, existsSync, mkdirSync, readdirSync, statSync, symlinkSync, utimesSync } from "node:fs";
import { basename, dirname, join, posix } from "node:path";
import { isCMakeCode } from "../../project/logic.ts";
import { longestLink, type Tree } from "../../project/tree.ts";
import { type Digest, digestOfFile } from "../../support/digest.ts";
import { InputError } from "../../support/errors.ts";

/** What of a tree its CMake can see, by staged path. */
export interface TreeListing {
  readonly files: readonly string[];
  /** Folders that are links to another of the tree's. */
  readonly links: readonly (readonly [from: string, to: string])[];
  /** The text of all its CMake code. */
  readonly code: string;
}

export const isSourceOrHeader = (path: string): boolean => /\.(cl|ll|h|inc|def)$/.test(path);

export function listingOf(tree: Tree): TreeListing {
  const files: string[] = [];
  const links = new Map<string, string>();
  for (const path of tree.filesUnder("src", { skipsBuilds: true })) {
    // Where a system has no links, Git writes each as a small file.
    const mayBeLink = !posix.extname(path) && tree.view.size(tree.real(path)) < longestLink;
    let folder = mayBeLink && tree.view.isFolder(tree.real(tree.canonicalFolder(path))) ? path : posix.dirname(path);
    if (tree.canonicalFolder(folder) === folder) files.push(path);
    else {
      while (tree.canonicalFolder(posix.dirname(folder)) !== posix.dirname(folder)) folder = posix.dirname(folder);
      links.set(folder, tree.canonicalFolder(folder));
    }
  }
  const code = files.filter(isCMakeCode).map((path) => tree.view.bytes(tree.real(path)).toString());
  return { files: [...files, ...filesBeside(tree, code.join("\n"))], links: [...links], code: code.join("\n") };
}

/** libclc may take CMake modules from the checkout around it. */
function filesBeside(tree: Tree, code: string): string[] {
  const named = Array.from(code.matchAll(/(?<=[\s"}]\/?)\.\.(\/\w[\w.+-]*)+/g), ([path]) => `src/${path}`);
  return [...new Set(named)].flatMap((path) =>
    tree.isFile(path) ? path : /\/cmake(\/|$)/i.test(path) ? tree.filesUnder(path) : [],
  );
}

/** It follows no link to a folder. */
function filesUnder(folder: string): string[] {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    if (entry.isDirectory()) return filesUnder(join(folder, entry.name)).map((path) => `${entry.name}/${path}`);
    return entry.isFile() ? entry.name : [];
  });
}

export class TreeCopy {
  readonly root: string;
  readonly #files: readonly string[];

  constructor(tree: Tree, { files, links }: TreeListing, folder: string) {
    this.root = join(folder, basename(tree.mounts.src!));
    this.#files = files;
    const folders = [...files, ...links.map(([from]) => from)].map((path) => dirname(this.real(path)));
    for (const each of new Set(folders)) mkdirSync(each, { recursive: true });
    for (const path of files) {
      copyFileSync(tree.real(path), this.real(path));
      // Even under `relatime`, a read renews an access time that is older than the last write.
      utimesSync(this.real(path), 0, 1);
    }
    for (const [from, to] of links) symlinkSync(this.real(to), this.real(from));
  }

  real(staged: string): string {
    return join(this.root, staged.slice("src".length));
  }

  /** The digests of the files that have been read: all of them, on a file system that keeps no access times. */
  filesRead(): Record<string, Digest> {
    const times = new Map(this.#files.map((path) => [path, statSync(this.real(path), { throwIfNoEntry: false })]));
    const present = filesUnder(this.root).map((path) => `src/${path}`);
    const written = [...present, ...this.#files].find(
      (path) => isSourceOrHeader(path) && times.get(path)?.mtimeMs !== 1000,
    );
    if (written) {
      throw new InputError(
        `this tree's CMake changes '${written.slice("src/".length)}' in the tree, which clcforge never writes; let it write to its build folder`,
      );
    }
    const read = this.#files.filter((path) => times.get(path)?.atimeMs !== 0);
    const counted = (read.includes("src/CMakeLists.txt") ? read : this.#files).filter((path) =>
      existsSync(this.real(path)),
    );
    return Object.fromEntries(counted.map((path) => [path, digestOfFile(this.real(path))]));
  }
}
