// Finds, for an unresolved symbol, the builtin that shows best why it matters.
import { bodiesOf, type Library } from "../formats/library.ts";
import { isExport, type ModuleSymbol } from "../formats/module.ts";
import type { NameTest } from "./patterns.ts";

export interface Needers {
  /** The nearest builtin that reaches the symbol. */
  builtin?: string;
  /** What refers to it directly. */
  user?: string;
}

export function neederFinder(library: Library, isHelper: NameTest): (name: string) => Needers {
  // An internal name means something only in its own module; any other links across an archive's members.
  const keyOf = (symbol: ModuleSymbol): ModuleSymbol | string =>
    symbol.defined && !isExport(symbol) ? symbol : symbol.name;
  const users = new Map<ModuleSymbol | string, ModuleSymbol[]>();
  for (const [user, { uses }] of bodiesOf(library)) {
    for (const key of [...uses].map(keyOf)) {
      if (!users.get(key)?.push(user)) users.set(key, [user]);
    }
  }
  const isBuiltin = (symbol: ModuleSymbol): boolean => isExport(symbol) && !isHelper(symbol.name);

  return (name) => {
    const direct = users.get(name) ?? [];
    const user = shortestName(direct);
    const seen = new Set(direct);
    for (let level = direct; level.length > 0;) {
      const builtin = shortestName(level.filter(isBuiltin));
      if (builtin) return { builtin, user };
      level = level.flatMap((each) => users.get(keyOf(each)) ?? []).filter((next) => !seen.has(next) && seen.add(next));
    }
    return { user };
  };
}

// Of several overloads, the shortest name is the scalar one.
function shortestName(symbols: readonly ModuleSymbol[]): string | undefined {
  return symbols.map(({ name }) => name).sort((a, b) => a.length - b.length)[0];
}
