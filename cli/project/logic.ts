// A tree's build logic: the files whose effect a release's description states, held against their digests.
import { posix } from "node:path";
import memoize from "memoize";
import picomatch from "picomatch";
import { digestOf } from "../support/digest.ts";
import { InputError } from "../support/errors.ts";
import { type CMakeCall, parseCMakeCalls } from "./cmake-calls.ts";
import type { Release } from "./schema.ts";
import type { Tree } from "./tree.ts";

/** By path in the tree, or by glob. */
export type LogicDigests = Readonly<Record<string, string>>;

export const absent = "absent";

/** Source code of a program that the tree builds and runs, which its CMake cannot tell us about. */
export const isProgram = (name: string): boolean => /\.(c|cpp)$/.test(name);

export const isCMakeCode = (path: string): boolean => /(\.cmake|\/CMakeLists\.txt)$/.test(path);
const wordsOf = ({ name, args }: CMakeCall): string[] => [name, ...args.map(({ text }) => text)];
const shortDigest = (value: unknown): string => digestOf(JSON.stringify(value)).slice(0, 16);

/** Of CMake code it covers the calls and their arguments, so comments, layout and line endings make no difference. */
export function logicDigest(text: string, file: string): string {
  const unix = text.replaceAll("\r\n", "\n");
  return shortDigest(isCMakeCode(file) ? parseCMakeCalls(unix, file).map(wordsOf) : unix.trim().split(/\s*\n/));
}

/**
 * Whether clcforge's own reading of this call in a source list is sure to give what CMake does. `target` is the variable
 * that the list's first call adds its sources to.
 */
function isPlainCall({ args }: CMakeCall, list: string, target: string | undefined): boolean {
  const [first = "", ...rest] = args.map(({ text }) => text);
  const isLiteral = (word: string): boolean => !/[$\\]|^SHELL:|^\//.test(word);
  // An option can reach a source of another layer only by a path that goes up.
  if (!rest.includes("FILES"))
    return !first.includes(";") && [first, ...rest].every((word) => isLiteral(word) && !word.includes(".."));
  const at = rest.indexOf("BASE_DIR");
  const base = at < 0 ? "." : rest[at + 1]!.replace(/^\$\{CMAKE_CURRENT_(SOURCE|LIST)_DIR\}/, ".");
  const files = rest.filter((_, index) => at < 0 || (index !== at && index !== at + 1));
  const layer = list.split("/", 2).join("/");
  const staysInLayer = (file: string): boolean => posix.join(posix.dirname(list), base, file).startsWith(`${layer}/`);
  const hasOwnBase = at < 0 || base !== rest[at + 1];
  return first === target && hasOwnBase && [base, ...files].every(isLiteral) && files.every(staysInLayer);
}

/** What a source list does besides naming files and their flags plainly, which a description reads by itself. */
function logicOfList(list: string, calls: readonly CMakeCall[], plainCalls: readonly string[]): string[][] {
  const own = calls.filter(({ name }) => plainCalls.includes(name));
  const target = own.map(({ args }) => args[0]?.text ?? "").find((word) => /^\$\{\w+\}$/.test(word));
  const logic = calls.map((call) => (own.includes(call) && isPlainCall(call, list, target) ? [] : wordsOf(call)));
  return logic.filter((words, index) => words.length > 0 || logic[index - 1]?.length !== 0);
}

/** Each release asks for the same files, and parsing one takes a while. */
const digestOfLogicFile = memoize((view: Tree["view"], path: string) => logicDigest(view.text(path), path), {
  cacheKey: ([view, path]) => path + view.digest(path),
});

/** The digest of one file that CMake has read, of whatever kind. */
export function digestOfLogic(view: Tree["view"], path: string): string {
  try {
    if (isCMakeCode(path)) return digestOfLogicFile(view, path);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
  }
  return view.digest(path).slice(0, 16);
}

export function digestIn(tree: Tree, name: string, { plainCalls = [] }: Partial<Release> = {}): string {
  const { view } = tree;
  const path = tree.real(`src/${name}`);
  try {
    if (picomatch.scan(name).isGlob) {
      const callsOf = (file: string): CMakeCall[] => parseCMakeCalls(view.text(tree.real(file)), file);
      return shortDigest(tree.glob(`src/${name}`).map((file) => [file, logicOfList(file, callsOf(file), plainCalls)]));
    }
    if (!view.isFile(path)) return absent;
    return digestOfLogicFile(view, path);
  } catch (error) {
    // CMake has the last word on a file that we cannot read, so it is only a changed one.
    if (error instanceof InputError) return view.isFile(path) ? view.digest(path).slice(0, 16) : "unreadable";
    throw error;
  }
}

export function hasLogicOf(tree: Tree, release: Release): boolean {
  return Object.entries(release.logic).every(([name, digest]) => digestIn(tree, name, release) === digest);
}

/** What the tree has in place of the release's logic. Changed logic may include CMake files of its own. */
export function changedLogic(tree: Tree, release: Release): LogicDigests {
  // A new module in the tree's own folder of them would take the place of one of CMake's or LLVM's.
  const searched = hasLogicOf(tree, release) ? "src/cmake" : "src";
  const modules = tree.filesUnder(searched, { skipsBuilds: true }).filter((path) => path.endsWith(".cmake"));
  const names = [...Object.keys(release.logic), ...modules.map((path) => path.slice("src/".length))];
  const digests = names.map((name) => [name, digestIn(tree, name, release)] as const);
  return Object.fromEntries(digests.filter(([name, digest]) => digest !== release.logic[name]));
}
