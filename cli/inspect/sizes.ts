// Ranks a library's functions and families by their number of instructions, for `inspect --sizes`.
import { groups, sum } from "d3-array";
import { CallGraph } from "../checks/call-graph.ts";
import { demangle, familyOf } from "../formats/demangle.ts";
import type { LibraryFile } from "../formats/library.ts";
import { listedNames } from "../formats/listing.ts";
import { isExport } from "../formats/module.ts";
import type { NameTest } from "../opencl/patterns.ts";

export interface FunctionSize {
  name: string;
  signature: string;
  exported: boolean;
  instructions: number;
  /** The instructions of this function and of all that it calls, which is what a kernel takes from the library for it. */
  withCallees: number;
}

/** Each list has the largest first. */
export interface Sizes {
  instructions: number;
  functions: FunctionSize[];
  families: { family: string; functions: number; instructions: number }[];
}

export function sizesOf(library: LibraryFile, matches: NameTest): Sizes {
  const graph = new CallGraph(library);
  const functions = library.modules
    .flatMap((module) => [...listedNames(module)])
    .filter(([{ kind, defined }, name]) => kind === "function" && defined && matches(name))
    .map(([symbol, name]) => ({
      name,
      signature: demangle(name),
      exported: isExport(symbol),
      instructions: graph.instructionsIn([symbol]),
      withCallees: graph.instructionsIn(graph.reachedFrom(symbol)),
    }));
  const families = groups(functions, ({ name }) => familyOf(name)).map(([family, members]) => ({
    family,
    functions: members.length,
    instructions: sum(members, ({ instructions }) => instructions),
  }));
  const largestFirst = (a: { instructions: number }, b: { instructions: number }): number =>
    b.instructions - a.instructions;
  return {
    instructions: sum(functions, ({ instructions }) => instructions),
    functions: functions.sort(largestFirst),
    families: families.sort(largestFirst),
  };
}
