// A library's functions, who calls which, and the source file of each where the library was built here.
import memoize from "memoize";
import { CallGraph } from "../../checks/call-graph.ts";
import { type LibraryFile, readLibrary } from "../../formats/library.ts";
import { isExport, type ModuleSymbol } from "../../formats/module.ts";
import type { Code } from "../../values/report/findings.ts";
import type { Candidate } from "./candidates.ts";

/** In the objects no function has been inlined into another file's, so they tell more than the finished library. */
export function codeOf(
  { objects = [] }: Candidate,
  file: LibraryFile,
  isBuiltin: (symbol: string) => boolean,
): Code<ModuleSymbol> {
  const files = objects.map(({ source, bytes }) => readLibrary(bytes, source.replace(/^(src|out)\//, "")));
  const sources = new Map(
    files.flatMap(({ fileName, modules }) => modules[0]!.symbols.map((symbol) => [symbol, fileName] as const)),
  );
  const modules = files.flatMap((each) => each.modules);
  const whole =
    files.length > 0
      ? { ...file, modules, exports: modules.flatMap(({ symbols }) => symbols.filter(isExport)), imports: [] }
      : file;
  const graph = new CallGraph(whole);
  const exports = new Map(whole.exports.toReversed().map((symbol) => [symbol.name, symbol]));
  return {
    partsOf: memoize((name: string) => {
      const own = exports.get(name);
      return own ? [...graph.reachedFrom(own)].filter(({ defined }) => defined) : [];
    }),
    usersOf: memoize((part: ModuleSymbol) => {
      const above = new Set([part]);
      for (const symbol of above) for (const user of graph.usersOf(symbol)) above.add(user);
      return [...above].map(({ name }) => name).filter((name) => isBuiltin(name));
    }),
    nameOf: ({ name }) => name,
    sourceOf: (part) => sources.get(part),
  };
}

/** Gives the instructions of an export and of all that it calls. */
export function sizesIn(file: LibraryFile): (symbol: string) => number | undefined {
  const graph = new CallGraph(file);
  const exports = new Map(file.exports.map((symbol) => [symbol.name, symbol]));
  return (name) => (exports.has(name) ? graph.instructionsIn(graph.reachedFrom(exports.get(name)!)) : undefined);
}
