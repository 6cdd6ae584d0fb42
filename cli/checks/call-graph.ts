// Which of a library's symbols refer to which, across the members of an archive.
import { rollup } from "d3-array";
import { bodiesOf, type LibraryFile } from "../formats/library.ts";
import type { Body, ModuleSymbol } from "../formats/module.ts";

export class CallGraph {
  readonly #bodies: ReadonlyMap<ModuleSymbol, Body>;
  /** For each name that members share, the one symbol that stands for it. */
  readonly #linked: ReadonlyMap<string, ModuleSymbol>;
  readonly #users: ReadonlyMap<ModuleSymbol, ModuleSymbol[]>;

  constructor(library: LibraryFile) {
    this.#bodies = bodiesOf(library);
    this.#linked = new Map([...library.imports, ...library.exports.toReversed()].map((each) => [each.name, each]));
    const uses = [...this.#bodies.keys()].flatMap((user) => this.#usedBy(user).map((used) => ({ user, used })));
    this.#users = rollup(
      uses,
      (alike) => alike.map(({ user }) => user),
      ({ used }) => used,
    );
  }

  usersOf(symbol: ModuleSymbol): readonly ModuleSymbol[] {
    return this.#users.get(symbol) ?? [];
  }

  /** The symbol itself and all that it needs, the nearest first. */
  reachedFrom(symbol: ModuleSymbol): Set<ModuleSymbol> {
    const reached = new Set([symbol]);
    for (const each of reached) for (const used of this.#usedBy(each)) reached.add(used);
    return reached;
  }

  instructionsIn(symbols: Iterable<ModuleSymbol>): number {
    return [...symbols].reduce((sum, symbol) => sum + (this.#bodies.get(symbol)?.instructions ?? 0), 0);
  }

  #usedBy(user: ModuleSymbol): ModuleSymbol[] {
    const uses = [...(this.#bodies.get(user)?.uses ?? [])];
    return uses.map((used) => (used.defined ? used : (this.#linked.get(used.name) ?? used)));
  }
}
