// Reads the table of what is right, and lays a description's own rules over it.
import { readFileSync } from "node:fs";
import { parse } from "jsonc-parser";
import { InputError } from "../../support/errors.ts";
import { packageRoot } from "../../support/package-root.ts";
import { suggestion } from "../../support/suggest.ts";
import { workItemRules } from "./work-item.ts";

/** One number, or those of half, float and double. */
export type ByType = number | readonly [number, number, number];

/** project/values-schema.ts explains the keys that a description may have too. */
export interface ResultRule {
  readonly reference?: string;
  readonly alternative?: string;
  /** An alternative where subnormals may be flushed. Where it is NaN there is none. */
  readonly ifFlushing?: string;
  readonly defined?: string;
  readonly exact?: string;
  readonly tolerance?: string;
  /** Under `any` only special values are judged, and under `unspecified` nothing is. */
  readonly ulp?: ByType | "any" | "unspecified";
  readonly ulpPerLane?: ByType;
  readonly ifFused?: { readonly ulp?: ByType; readonly ulpPerLane?: ByType };
  readonly bounded?: string;
  readonly unbounded?: readonly string[];
  readonly signedZero?: boolean;
  /** A NaN must be a quiet one. */
  readonly quiet?: boolean;
  readonly modulus?: number;
}

export interface Rule extends ResultRule {
  readonly like?: string;
  readonly takes?: readonly string[];
  readonly returns?: string;
  readonly for?: "floats" | "integers" | "numbers" | "bits";
  /** The rule for the overloads that `for` leaves out. */
  readonly otherwise?: Rule;
  readonly shape?: "atomic" | "copy" | "workItem";
  /** How many of the last parameters are numbers of bits. */
  readonly counts?: number;
  readonly stores?: ResultRule;
  readonly storesSecond?: ResultRule;
  readonly flushes?: boolean;
  /** A negative subnormal argument stays negative when it is flushed. */
  readonly flushKeepsSign?: boolean;
  /** It is exact, yet intricate enough to get as many samples as an approximation. */
  readonly thorough?: boolean;
  readonly usual?: readonly (readonly [number, number])[];
  /** The bits that the reference needs, if that is more than the judge has anyway. */
  readonly precision?: number;
  /** For a name that a pattern has made up: the family that it spells out. */
  readonly spells?: string;
}

export type Rules = Readonly<Record<string, Rule>>;

interface Table {
  /** By `name(parameters)`, expressions that others may call. */
  readonly definitions: Readonly<Record<string, string>>;
  readonly passedBySuite: Readonly<Record<"anything" | "nanArgument" | "zeroExcept", readonly string[]>>;
  readonly functions: Rules;
}

/** The files of this folder that hold data. A step that reads them must have them in its key. */
export const ruleFiles = ["table", "vendors"].map((name) => `${packageRoot}/cli/values/rules/${name}.jsonc`) as [
  string,
  string,
];

export const table = parse(readFileSync(ruleFiles[0], "utf8")) as Table;

function settled(name: string, rule: Rule): Rule {
  if (rule.like === undefined) return rule;
  if (!Object.hasOwn(table.functions, rule.like))
    throw new InputError(
      `values: '${name}' is like '${rule.like}', which is no builtin${suggestion(rule.like, Object.keys(table.functions))}`,
    );
  return { ...settled(rule.like, table.functions[rule.like]!), ...rule };
}

/** An own rule for a builtin changes only the keys that it has. Later layers lie over earlier ones. */
export function rulesWith(...layers: readonly Rules[]): ReadonlyMap<string, Rule> {
  const standard = Object.entries({ ...table.functions, ...workItemRules });
  const rules = new Map(standard.map(([name, rule]) => [name, settled(name, rule)]));
  for (const [name, written] of layers.flatMap((layer) => Object.entries(layer))) {
    const known: Rule = rules.get(name) ?? { for: "numbers", thorough: true };
    const own = settled(name, written);
    const stores = own.stores ? { ...known.stores, ...own.stores } : known.stores;
    const merged = { ...known, ...own, stores };
    if (merged.reference === undefined)
      throw new InputError(`values: '${name}' needs a 'reference', or a builtin that it is 'like'`);
    rules.set(name, merged);
  }
  return rules;
}
