// Mesa inlines every call, and turns some OpenCL.std instructions into calls of its library. So a library whose `exp2`
// uses the instruction `exp2` calls itself there, and Mesa crashes or hangs.
import { demangle, familyOf } from "../formats/demangle.ts";
import { bodiesOf, type LibraryFile } from "../formats/library.ts";
import type { ModuleSymbol } from "../formats/module.ts";
import { instructionCalls } from "../formats/spirv-calls.ts";
import { familiesTakenByMesa } from "./mesa-families.ts";

/** What a function calls. The value says whether only an instruction stands for the call. */
type Callees = Map<ModuleSymbol, boolean>;

function callGraph(library: LibraryFile): Map<ModuleSymbol, Callees> {
  const byName = new Map(library.exports.map((symbol) => [symbol.name, symbol]));
  const [{ bytes, symbolsById }] = library.modules as [LibraryFile["modules"][number]];
  const graph = new Map<ModuleSymbol, Callees>();
  for (const [symbol, { uses }] of bodiesOf(library))
    graph.set(symbol, new Map([...uses].filter(({ kind }) => kind === "function").map((used) => [used, false])));
  for (const [id, names] of instructionCalls(bytes, familiesTakenByMesa)) {
    const callees = graph.get(symbolsById!.get(id)!);
    for (const callee of [...names].flatMap((name) => byName.get(name) ?? []))
      if (!callees?.has(callee)) callees?.set(callee, true);
  }
  return graph;
}

/** Takes away each function from which no cycle can be reached, the leaves first. In a sound library that is all. */
function dropAcyclic(graph: Map<ModuleSymbol, Callees>): void {
  for (let size = -1; size !== graph.size;) {
    size = graph.size;
    for (const [symbol, callees] of graph)
      if (![...callees.keys()].some((each) => graph.has(each))) graph.delete(symbol);
  }
}

/** The shortest way of calls from a function back to itself, which is its last entry. */
function cycleThrough(start: ModuleSymbol, graph: ReadonlyMap<ModuleSymbol, Callees>): ModuleSymbol[] | undefined {
  const ways = new Map<ModuleSymbol, ModuleSymbol[]>([[start, []]]);
  for (const [symbol, way] of ways) {
    for (const callee of graph.get(symbol)?.keys() ?? []) {
      if (callee === start) return [...way, callee];
      if (!ways.has(callee)) ways.set(callee, [...way, callee]);
    }
  }
  return undefined;
}

/** One fault for each cycle, named after an export on it if there is one. */
export function callCycles(library: LibraryFile): { symbol: string; message: string }[] {
  if (library.format !== "spirv") return [];
  const graph = callGraph(library);
  dropAcyclic(graph);
  const exported = library.exports.filter((symbol) => graph.has(symbol));
  // Builtins come before helpers, and of several overloads the scalar one has the shortest name.
  const isHelper = ({ name }: ModuleSymbol): number => Number(familyOf(name).startsWith("__"));
  const plainestFirst = exported.toSorted((a, b) => isHelper(a) - isHelper(b) || a.name.length - b.name.length);
  const reported = new Set<ModuleSymbol>();
  return [...plainestFirst, ...graph.keys()].flatMap((start) => {
    const cycle = reported.has(start) ? undefined : cycleThrough(start, graph);
    if (!cycle) return [];
    for (const symbol of cycle) reported.add(symbol);
    const steps = cycle.map((callee, index) =>
      graph.get(cycle[index - 1] ?? start)!.get(callee)
        ? `the instruction ${familyOf(callee.name)}, which becomes a call of '${demangle(callee.name)}'`
        : `'${demangle(callee.name)}'`,
    );
    return {
      symbol: start.name,
      message: `'${demangle(start.name)}' calls itself in a cycle, through ${steps.join(", then ")}`,
    };
  });
}
