// Reads the table of what is right, and lays a description's own rules over it.
import { parse } from "jsonc-parser";
import { readFileSync } from "node:fs";
import { InputError } from "../../support/errors.ts";
import { packageRoot } from "../../support/package-root.ts";
import { suggestion } from "../../support/suggest.ts";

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
  readonly signedZero?: boolean;
  readonly modulus?: number;
}

export interface Rule extends ResultRule {
  readonly like?: string;
  readonly takes?: readonly string[];
  readonly returns?: string;
  readonly for?: "floats" | "integers" | "numbers" | "bits";
  readonly stores?: ResultRule;
  readonly flushes?: boolean;
  /** It is exact, yet intricate enough to get as many samples as an approximation. */
  readonly thorough?: boolean;
}

export type Rules = Readonly<Record<string, Rule>>;

interface Table {
  /** By `name(parameters)`, expressions that others may call. */
  readonly definitions: Readonly<Record<string, string>>;
  readonly functions: Rules;
}

export const table = parse(readFileSync(`${packageRoot}/cli/values/rules/table.jsonc`, "utf8")) as Table;

function settled(name: string, rule: Rule): Rule {
  if (rule.like === undefined) return rule;
  if (!Object.hasOwn(table.functions, rule.like))
    throw new InputError(
      `values: '${name}' is like '${rule.like}', which is no builtin${suggestion(rule.like, Object.keys(table.functions))}`,
    );
  return { ...settled(rule.like, table.functions[rule.like]!), ...rule };
}

/** An own rule for a builtin changes only the keys that it has. */
export function rulesWith(own: Rules = {}): ReadonlyMap<string, Rule> {
  const rules = new Map(Object.entries(table.functions).map(([name, rule]) => [name, settled(name, rule)]));
  for (const [name, rule] of Object.entries(own)) {
    const merged = { ...(rules.get(name) ?? { for: "numbers" as const, thorough: true }), ...settled(name, rule) };
    if (merged.reference === undefined)
      throw new InputError(`values: '${name}' needs a 'reference', or a builtin that it is 'like'`);
    rules.set(name, merged);
  }
  return rules;
}
