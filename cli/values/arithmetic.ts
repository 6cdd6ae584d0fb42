// The ways in which a device's arithmetic may differ from IEEE 754's. Each is a trait, and an arithmetic is a set of them:
//
//   unfused      mad rounds its product, and then its sum
//   flush        each operation takes a subnormal operand for zero, and gives zero in place of a subnormal
//   approximate  division multiplies by a reciprocal that is up to 1 ulp off, and square roots are made likewise
import { traitNames } from "../options/table.ts";
import { InputError } from "../support/errors.ts";
import { suggestion } from "../support/suggest.ts";

export type Trait = (typeof traitNames)[number];

/** The traits' bits added up, as in harness/job.h. */
export type TraitSet = number;

/** What a target's devices may do. project/values-schema.ts explains the keys. */
export interface Arithmetic extends Partial<Record<Trait, readonly string[]>> {
  readonly onlyWhereMarked?: boolean;
  readonly saturates?: boolean;
}

const anyDevice = { unfused: ["half", "float", "double"], flush: ["half", "float"], approximate: ["float"] };

export const traitBit = (trait: Trait): TraitSet => 1 << traitNames.indexOf(trait);

export const hasTrait = (set: TraitSet, trait: Trait): boolean => (set & traitBit(trait)) !== 0;

export const traitsIn = (set: TraitSet): Trait[] => traitNames.filter((trait) => hasTrait(set, trait));

/** Reads the value of `--arithmetic`. */
export function traitsNamed(text: string): TraitSet {
  const names = text === "ieee" ? [] : text.split(",").map((name) => name.trim());
  return names.reduce((set, name) => {
    const trait = traitNames.find((each) => each === name);
    if (!trait)
      throw new InputError(`--arithmetic: unknown trait '${name}'${suggestion(name, [...traitNames, "ieee"])}`);
    return set | traitBit(trait);
  }, 0);
}

/** A target that says nothing may meet any arithmetic. A trait that is chosen applies even if the target lacks it. */
export function arithmeticOf(stated: Arithmetic = anyDevice, chosen: TraitSet = 0): Arithmetic {
  const added = traitsIn(chosen).filter((trait) => !stated[trait]?.length);
  return { ...stated, ...Object.fromEntries(added.map((trait) => [trait, anyDevice[trait]])) };
}

/** Every combination of the target's traits. */
export function everyArithmetic(arithmetic: Arithmetic, mayFlush: boolean): TraitSet[] {
  return traitNames
    .filter((trait) => arithmetic[trait]?.length && (mayFlush || trait !== "flush"))
    .reduce((sets, trait) => [...sets, ...sets.map((set) => set | traitBit(trait))], [0]);
}
