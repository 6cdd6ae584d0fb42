// A tree's build logic: the files whose effect a release's description states, held against their digests.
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

/** What a source list does besides naming files and their flags plainly, which a description reads by itself. */
function logicOfList(calls: readonly CMakeCall[], plainCalls: readonly string[]): string[][] {
  const isLiteral = (word: string, index: number): boolean =>
    !/[$\\]|^SHELL:/.test(word.replace(index === 0 ? /^\$\{\w+\}$/ : /^\$\{CMAKE_CURRENT_(SOURCE|LIST)_DIR\}/, ""));
  const logic = calls.map((call) =>
    plainCalls.includes(call.name) && call.args.every(({ text }, index) => isLiteral(text, index)) ? [] : wordsOf(call),
  );
  return logic.filter((words, index) => words.length > 0 || logic[index - 1]?.length !== 0);
}

/** Each release asks for the same files, and parsing one takes a while. */
const digestOfLogicFile = memoize((view: Tree["view"], path: string) => logicDigest(view.text(path), path), {
  cacheKey: ([view, path]) => path + view.digest(path),
});

export function digestIn(tree: Tree, name: string, { plainCalls = [] }: Partial<Release> = {}): string {
  const { view } = tree;
  const path = tree.real(`src/${name}`);
  try {
    if (picomatch.scan(name).isGlob) {
      const callsOf = (file: string): CMakeCall[] => parseCMakeCalls(view.text(tree.real(file)), file);
      return shortDigest(tree.glob(`src/${name}`).map((file) => [file, logicOfList(callsOf(file), plainCalls)]));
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
  if (hasLogicOf(tree, release)) return {};
  const modules = tree.filesUnder("src", { skipsBuilds: true }).filter((path) => path.endsWith(".cmake"));
  const names = [...Object.keys(release.logic), ...modules.map((path) => path.slice("src/".length))];
  const digests = names.map((name) => [name, digestIn(tree, name, release)] as const);
  return Object.fromEntries(digests.filter(([name, digest]) => digest !== release.logic[name]));
}
