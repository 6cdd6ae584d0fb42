// Finds, for an unresolved symbol, the builtin that shows best why it matters.
import { type LibraryFile } from "../formats/library.ts";
import { isExport, type ModuleSymbol } from "../formats/module.ts";
import { CallGraph } from "./call-graph.ts";
import type { NameTest } from "../opencl/patterns.ts";

export interface Needers {
  /** The nearest builtin that reaches the symbol. */
  builtin?: string;
  /** What refers to it directly, on the way to that builtin. */
  user?: string;
}

export function neederFinder(library: LibraryFile, isHelper: NameTest): (name: string) => Needers {
  const graph = new CallGraph(library);
  const imports = new Map(library.imports.map((symbol) => [symbol.name, symbol]));
  const isBuiltin = (symbol: ModuleSymbol): boolean => isExport(symbol) && !isHelper(symbol.name);

  return (name) => {
    const direct = graph.usersOf(imports.get(name)!);
    // For each symbol reached, the direct user that the way to it begins with.
    const ways = new Map(direct.map((user) => [user, user]));
    for (let level = direct; level.length > 0;) {
      const builtin = plainest(level.filter(isBuiltin));
      if (builtin) return { builtin: builtin.name, user: ways.get(builtin)!.name };
      level = level.flatMap((each) =>
        graph.usersOf(each).filter((next) => !ways.has(next) && ways.set(next, ways.get(each)!)),
      );
    }
    return { user: plainest(direct)?.name };
  };
}

// Of several overloads, the one with the shortest name is the scalar one.
function plainest(symbols: readonly ModuleSymbol[]): ModuleSymbol | undefined {
  return symbols.toSorted((a, b) => a.name.length - b.name.length)[0];
}
