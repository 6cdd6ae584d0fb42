// What a tree's CMake has looked at while it was configured, each under a name that says how to look again:
//
//   vendor/CMakeLists.txt   a file's contents
//   exists:../vendor        whether there is a file or a folder
//   glob:extra/*.cl         the names that file(GLOB) finds; globRecurse: is the same for GLOB_RECURSE
//   env:VENDOR_FLAGS        a variable of the environment
//   lists                   the names and contents of all SOURCES files in the tree
//
// Paths are relative to the tree, or absolute. A digest of each stands in the cache, and in a kept description.
import { basename, dirname, join, relative, resolve } from "node:path";
import picomatch from "picomatch";
import type { FileView } from "../disk/file-view.ts";
import { isWithin } from "../disk/paths.ts";
import { digestOf } from "../support/digest.ts";
import { absent, digestOfLogic, type LogicDigests } from "./logic.ts";
import type { Tree } from "./tree.ts";

export type InputKind = "contents" | "exists" | "glob" | "globRecurse";

export const allLists = "lists";
export const isSourceList = (path: string): boolean => /(^|\/)SOURCES[^/]*$/.test(path);

/** A path beside the tree is named from the tree too, so that a description holds in every checkout. */
export function inputName({ mounts }: Tree, kind: InputKind, path: string): string {
  const root = mounts.src!;
  const isNear = isWithin(root, path) || (dirname(root) !== "/" && isWithin(dirname(root), path));
  if (isWithin(root, path) && isSourceList(path) && !kind.startsWith("glob")) return allLists;
  const name = isNear ? relative(root, path) || "." : path;
  return kind === "contents" && name !== allLists && !name.includes(":") ? name : `${kind}:${name}`;
}

/** The paths that CMake's glob finds. Its patterns have only `*`, `?` and brackets, and match hidden files too. */
function globbed(view: FileView, pattern: string, isRecursive: boolean): string[] {
  if (!/[*?[]/.test(pattern) && !isRecursive) return view.isFile(pattern) || view.isFolder(pattern) ? [pattern] : [];
  const matches = picomatch(basename(pattern), { dot: true, nobrace: true, noext: true, nonegate: true });
  const under = (folder: string): string[] =>
    [...view.list(folder)].flatMap((name) => {
      const path = join(folder, name);
      // CMake does not follow a link to a folder either.
      const enters = isRecursive && view.isFolder(path) && view.realPath(path) === join(view.realPath(folder), name);
      return enters ? under(path) : matches(name) ? path : [];
    });
  return globbed(view, dirname(pattern), false).flatMap((folder) => under(folder));
}

const shortDigest = (value: unknown): string => digestOf(JSON.stringify(value)).slice(0, 16);

export function digestOfInput(tree: Tree, name: string): string {
  const { view } = tree;
  if (name === allLists) {
    const lists = tree.filesUnder("src", { skipsBuilds: true }).filter(isSourceList);
    return shortDigest(lists.map((path) => [path, view.bytes(tree.real(path)).toString().split(/\s+/)]));
  }
  const [, kind = "contents", subject] = /^(?:(contents|exists|glob|globRecurse|env):)?(.*)$/s.exec(name)!;
  if (kind === "env") {
    // No stamp shows that a variable has changed.
    view.distrust();
    return process.env[subject!] === undefined ? absent : shortDigest(process.env[subject!]);
  }
  const path = resolve(tree.mounts.src!, subject!);
  if (kind === "exists") return view.isFolder(path) ? "folder" : view.isFile(path) ? "file" : absent;
  if (kind === "contents") return view.isFile(path) ? digestOfLogic(view, path) : absent;
  return shortDigest(globbed(view, path, kind === "globRecurse").map((found) => relative(tree.mounts.src!, found)));
}

export function digestsOfInputs(tree: Tree, names: Iterable<string>): LogicDigests {
  return Object.fromEntries([...names].sort().map((name) => [name, digestOfInput(tree, name)]));
}

/** Those that no longer have their digest, each with the one that it has now. */
export function changedInputs(tree: Tree, inputs: LogicDigests): LogicDigests {
  const now = Object.entries(digestsOfInputs(tree, Object.keys(inputs)));
  return Object.fromEntries(now.filter(([name, digest]) => digest !== inputs[name]));
}
