// Follows the differences between two libraries upward, to the exports that reach them, and says what they do to sizes.
import { CallGraph } from "../checks/call-graph.ts";
import { demangle } from "../formats/demangle.ts";
import type { LibraryFile } from "../formats/library.ts";
import type { ModuleSymbol } from "../formats/module.ts";

/** Sizes are counted in instructions. */
export interface SizeChange {
  before: number;
  after: number;
}

/** An export of both libraries that needs a changed symbol other than itself. */
export interface AffectedExport {
  name: string;
  signature: string;
  /** The signatures of those symbols, the nearest first. */
  through: string[];
  /** The size of the export together with every function that it calls. */
  size: SizeChange;
}

export class Effects {
  readonly #libraries: readonly [LibraryFile, LibraryFile];
  #made: readonly [CallGraph, CallGraph] | undefined;

  constructor(a: LibraryFile, b: LibraryFile) {
    this.#libraries = [a, b];
  }

  /** Made on first use, since it reads all the code. */
  get graphs(): readonly [CallGraph, CallGraph] {
    return (this.#made ??= [new CallGraph(this.#libraries[0]), new CallGraph(this.#libraries[1])]);
  }

  sizeOf(before: Iterable<ModuleSymbol>, after: Iterable<ModuleSymbol>): SizeChange {
    return { before: this.graphs[0].instructionsIn(before), after: this.graphs[1].instructionsIn(after) };
  }

  /** `changed` gives the signature of each changed symbol of the second library. */
  affectedBy(changed: ReadonlyMap<ModuleSymbol, string>): AffectedExport[] {
    const above = new Set(changed.keys());
    for (const symbol of above) for (const user of this.graphs[1].usersOf(symbol)) above.add(user);
    const earlier = new Map(this.#libraries[0].exports.map((symbol) => [symbol.name, symbol]));
    return this.#libraries[1].exports.flatMap((symbol) => {
      const { name } = symbol;
      if (!above.has(symbol) || !earlier.has(name)) return [];
      const reached = this.graphs[1].reachedFrom(symbol);
      const through = [...reached].slice(1).flatMap((each) => changed.get(each) ?? []);
      const size = this.sizeOf(this.graphs[0].reachedFrom(earlier.get(name)!), reached);
      return through.length > 0 ? { name, signature: demangle(name), through, size } : [];
    });
  }
}
