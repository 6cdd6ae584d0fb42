// What the code of some functions reaches in a set of objects, function by function.
import type { Definition, Outline } from "../../formats/outline.ts";

/** A definition in its object. */
export interface Placed {
  readonly definition: Definition;
  readonly object: string;
  /** The object's own that it uses, other than exports. */
  readonly locals: Placed[];
  readonly names: readonly string[];
}

/** All that some names need of a set of objects. */
export interface Closure {
  /** In link order. */
  readonly objects: readonly string[];
  readonly reached: ReadonlySet<Placed>;
  /** The names that the set does not define. */
  readonly open: ReadonlySet<string>;
}

/** A library's objects, once they are built. */
export interface Parts {
  readonly own: ObjectSet;
  readonly layers: ReadonlyMap<string, ObjectSet>;
  /** For each mend that supplies missing functions, the objects that it may take them from. */
  readonly supplies: readonly ObjectSet[];
}

export type ReadObjects = (paths: readonly string[]) => Promise<ObjectSet>;

export const namesOf = (list: Iterable<Placed>): string[] =>
  [...list].flatMap(({ definition }) => (definition.isExport ? definition.name : []));

/** Objects that are linked together, by staged path, in link order. */
export class ObjectSet {
  readonly objects = new Map<string, readonly Placed[]>();
  /** Of which there must be one copy: exports and imports by their names. */
  readonly unique = new Set<Placed | string>();
  /** A weak name may have several. */
  readonly #owners = new Map<string, Placed[]>();

  constructor(outlines: ReadonlyMap<string, Outline>) {
    for (const [object, { definitions, unique }] of outlines) {
      const placed = definitions.map((definition): Placed => ({
        definition,
        object,
        locals: [],
        names: definition.uses.filter((used) => typeof used === "string"),
      }));
      for (const each of placed) {
        const { name, isExport, uses } = each.definition;
        for (const used of uses) if (typeof used === "number") each.locals.push(placed[used]!);
        if (isExport) this.#owners.set(name, [...this.definitionsOf(name), each]);
      }
      for (const symbol of unique) this.unique.add(typeof symbol === "number" ? placed[symbol]! : symbol);
      this.objects.set(object, placed);
    }
  }

  get exports(): string[] {
    return [...this.#owners.keys()];
  }

  definitionsOf(name: string): readonly Placed[] {
    return this.#owners.get(name) ?? [];
  }

  /** For a link of whole objects, which chooses among a name's definitions as it would with all of them. */
  closure(names: Iterable<string>): Closure {
    const [objects, reached, open] = [new Set<string>(), new Set<Placed>(), new Set<string>()];
    const want = (name: string): void => {
      if (!this.#owners.has(name)) open.add(name);
      for (const owner of this.definitionsOf(name)) reached.add(owner);
    };
    for (const name of names) want(name);
    for (const { object, locals, names } of reached) {
      // Lists such as llvm.used come with the object, though nothing names them.
      const lists = objects.has(object)
        ? []
        : this.objects.get(object)!.filter(({ definition }) => definition.linkage === "appending");
      objects.add(object);
      for (const used of [...locals, ...lists]) reached.add(used);
      names.forEach(want);
    }
    return { objects: [...this.objects.keys()].filter((path) => objects.has(path)), reached, open };
  }

  /**
   * The objects to offer to `llvm-link --only-needed`, in order, to define these names in a module that holds the
   * `linked` ones. It looks at each once, so where objects need each other one comes again, and `doubled` has the
   * definitions of which that makes a second copy.
   */
  sequence(names: Iterable<string>, linked: readonly string[] = []): { objects: string[]; doubled: Placed[] } {
    const objects: string[] = [];
    const doubled: Placed[] = [];
    const taken = new Set<Placed>();
    const pending = new Map<string, Set<Placed>>();
    const want = (name: string): void => {
      const [owner] = this.definitionsOf(name);
      if (owner && !linked.includes(owner.object) && !taken.has(owner))
        pending.set(owner.object, (pending.get(owner.object) ?? new Set<Placed>()).add(owner));
    };
    for (const name of names) want(name);
    for (const [object, wanted] of pending) {
      objects.push(object);
      // The set grows while it is walked, by what the object itself defines.
      for (const placed of wanted) {
        if (taken.has(placed)) doubled.push(placed);
        taken.add(placed);
        for (const local of placed.locals) wanted.add(local);
        placed.names.forEach(want);
      }
      pending.delete(object);
    }
    return { objects, doubled };
  }
}
