// Which of the specification's overloads a library has, and the short form in which a release's are recorded.
import { demangle, familyOf, isMangled } from "../formats/demangle.ts";
import type { LibraryFile } from "../formats/library.ts";
import { matcher } from "../opencl/patterns.ts";
import { type Overload, requiredOverloads } from "../opencl/overloads.ts";

const neverGeneric = /^(atomic|async|prefetch)/;

export class Coverage {
  /** Each exported family's parameter lists, spelt as the required ones are. */
  readonly #exported = new Map<string, Set<string>>();
  readonly #types = new Set<string>();
  /** OpenCL C 2.0 takes generic pointers, in place of one overload for each address space. */
  #namesSpaces = false;

  constructor({ exports, modules }: LibraryFile) {
    const stack = /(?:^|-)A([1-9]\d*)/.exec(modules[0]?.dataLayout ?? "")?.[1];
    const own = stack ? `addrspace(${stack}) ` : "";
    for (const { name } of exports.filter((symbol) => isMangled(symbol.name))) {
      const family = familyOf(name);
      const parameters = demangle(name)
        .slice(family.length + 1, -1)
        .replace(/\b(const|volatile) /g, "")
        .replace(/(?<=^|, )(__\w+ |addrspace\(\d+\) |)(?=\w+\*)/g, (space) => spaceName(space, own));
      this.#exported.set(family, (this.#exported.get(family) ?? new Set<string>()).add(parameters));
    }
    for (const family of this.#exported.keys()) {
      for (const { parameters, needs } of requiredOverloads(family).filter((each) => this.#spells(family, each))) {
        for (const type of needs) this.#types.add(type);
        this.#namesSpaces ||= parameters.includes("__global") && !neverGeneric.test(family);
      }
    }
  }

  exports(family: string): boolean {
    return this.#exported.has(family);
  }

  /** A library without any overload for an optional type is taken to be for a device without that type. */
  owes({ needs }: Pick<Overload, "needs">): boolean {
    return needs.every((type) => this.#types.has(type));
  }

  has(family: string, overload: Overload): boolean {
    if (this.#spells(family, overload)) return true;
    if (this.#namesSpaces || neverGeneric.test(family)) return false;
    // A generic pointer is read as one of these, by its number on the target.
    return ["__constant", "__private"].some((space) =>
      this.#spells(family, { ...overload, parameters: overload.parameters.replace(/__\w+/, space) }),
    );
  }

  #spells(family: string, { parameters }: Overload): boolean {
    const lists = this.#exported.get(family);
    return ["uint", "ulong"].some((size) => lists?.has(parameters.replaceAll("size_t", size)));
  }
}

// A name does not tell the constant address space from the generic one: their numbers differ by target.
function spaceName(space: string, own: string): string {
  if (space === own) return "__private ";
  return /^__(global|local|private) /.test(space) ? space : "__constant ";
}

/** Which of the required overloads a released library had. */
export interface CoverageRecord {
  /** The optional types for which it had none. */
  readonly without: readonly string[];
  /**
   * Its families, by what else they lacked: `everything`, `nothing`, or the overloads with any of some traits, which
   * ` | ` parts. `*` stands for any text, and the first match counts.
   */
  readonly lacking: Readonly<Record<string, string>>;
}

/** From the widest to the narrowest. */
export function traitsOf({ parameters, needs }: Overload): string[] {
  const spaces = parameters.match(/__\w+/g) ?? [];
  const width = /\d+/.exec(parameters)?.[0];
  const sizes = width ? ["vectors", `width ${width}`] : ["scalars"];
  return ["everything", ...needs, ...spaces, ...sizes, `(${parameters.replace(/\d+/g, "N")})`, `(${parameters})`];
}

/** The overloads of a family that the recorded library had. */
export function recordReader({ without, lacking }: CoverageRecord): (family: string) => Overload[] {
  const groups = Object.entries(lacking).map(([traits, families]) => ({
    lacked: new Set([...without, ...traits.split(" | ")]),
    holds: matcher(families.split(" ")),
  }));
  return (family) => {
    const lacked = groups.find(({ holds }) => holds(family))?.lacked;
    return lacked ? requiredOverloads(family).filter((each) => !traitsOf(each).some((trait) => lacked.has(trait))) : [];
  };
}
