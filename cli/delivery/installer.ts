// Writes an install in two passes: every file under a temporary name, and only then each into its place.
// Whatever is wrong with the prefix or the build shows in the first pass, which is then undone.
import { withMarkerMetadata } from "../formats/marker.ts";
import { MalformedError } from "../formats/malformed.ts";
import { randomUUID } from "node:crypto";
import {
  accessSync,
  chmodSync,
  constants,
  existsSync,
  lstatSync,
  mkdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, join, relative } from "node:path";
import { partialPrefix } from "../disk/write-file.ts";
import { digestOf } from "../support/digest.ts";
import { errorCode, errorMessage, InputError } from "../support/errors.ts";
import { cHeaderText } from "./c-header.ts";
import { type ManifestFile, manifestName } from "./manifest.ts";
import type { Item, Items } from "./placement.ts";
import { linkOrCopy, linkTarget, removeIfEmpty } from "./publish.ts";

export interface InstalledFile {
  /** With DESTDIR. */
  readonly path: string;
  /** For a symbolic link, what it says. */
  readonly link?: string;
}

function refusal(path: string, cause: string): InputError {
  return new InputError(
    `cannot write '${path}' (${cause}), so nothing was installed; choose another --prefix or DESTDIR`,
  );
}

/** A first look, to spare a build whose install is bound to fail. */
export function requireWritable(path: string): void {
  let folder = path;
  while (!existsSync(folder)) folder = dirname(folder);
  if (!statSync(folder).isDirectory()) throw refusal(path, `'${folder}' is not a folder`);
  try {
    accessSync(folder, constants.W_OK | constants.X_OK);
  } catch (error) {
    throw refusal(path, errorMessage(error));
  }
}

export function readVerified(from: string, file: ManifestFile): Buffer {
  const path = join(from, file.path);
  const mismatch = (cause: string): InputError =>
    new InputError(`'${path}' ${cause} ${manifestName}, so nothing was installed; build again`);
  if (!existsSync(path) || !statSync(path).isFile()) throw mismatch("is missing, though listed in");
  const data = readFileSync(path);
  if (digestOf(data) !== file.sha256) throw mismatch("does not match");
  return data;
}

function withMetadata(data: Uint8Array, marker: string | undefined): Uint8Array {
  try {
    return marker ? withMarkerMetadata(data, marker) : data;
  } catch (error) {
    // The layout's needs have refused such a file, so the user has accepted it as it is.
    if (error instanceof MalformedError) return data;
    throw error;
  }
}

function bytesOf(item: Item, from: string): string | Uint8Array {
  if (item.kind === "text") return item.text;
  const data = withMetadata(readVerified(from, item.file), item.kind === "link" ? undefined : item.addMetadata);
  return item.kind === "c-header" ? cHeaderText(item.identifier, data) : data;
}

/** `from` is the build's output folder. `destdir` is absolute. */
export function installItems(items: Items, from: string, destdir: string): InstalledFile[] {
  const madeFolders: string[] = [];
  const partials = new Map<string, string>();
  // Modes are set outright, since a package must not depend on its builder's umask.
  const makeFolder = (folder: string): string => {
    if (!existsSync(folder)) {
      makeFolder(dirname(folder));
      try {
        mkdirSync(folder);
        madeFolders.push(folder);
        chmodSync(folder, 0o755);
      } catch (error) {
        // Another install may have come first.
        if (errorCode(error) !== "EEXIST") throw error;
      }
    }
    return realpathSync(folder);
  };
  const prepare = (path: string, item: Item): void => {
    const folder = makeFolder(dirname(path));
    if (lstatSync(path, { throwIfNoEntry: false })?.isDirectory()) throw refusal(path, "it is a folder");
    const partial = join(folder, `${partialPrefix}${process.pid}-${randomUUID()}`);
    partials.set(path, partial);
    const write = (): void => {
      writeFileSync(partial, bytesOf(item, from));
      chmodSync(partial, 0o644);
    };
    if (item.kind !== "link") return write();
    // Between real folders, since `..` in a link starts from where the link really lies.
    const original = join(makeFolder(dirname(join(destdir, item.original))), basename(item.original));
    // Two names of one file, where one folder is a link to the other.
    if (original === join(folder, basename(path))) return write();
    linkOrCopy(relative(folder, original), partial, write);
  };

  for (const [place, item] of items) {
    const path = join(destdir, place);
    try {
      prepare(path, item);
    } catch (error) {
      for (const partial of partials.values()) rmSync(partial, { force: true });
      for (const folder of madeFolders.reverse()) removeIfEmpty(folder);
      throw error instanceof InputError ? error : refusal(path, errorMessage(error));
    }
  }
  for (const [path, partial] of partials) renameSync(partial, path);
  return [...partials.keys()].sort().map((path) => ({ path, link: linkTarget(path) }));
}
