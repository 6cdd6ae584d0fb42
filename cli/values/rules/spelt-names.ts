// Gives rules to functions whose names spell out a family and a type, as a C library's do: `__ocml_sin_f32`.
import { readFileSync } from "node:fs";
import { parse } from "jsonc-parser";
import { requiredOverloads } from "../../opencl/overloads.ts";
import { type Rule, ruleFiles, type Rules, rulesWith } from "./table.ts";

/** The `values` key of a description, as far as the rules go. */
export interface StatedRules {
  readonly functions?: Rules;
  /** For each pattern, whose `*` is a family, the type of its functions. */
  readonly names?: Readonly<Record<string, string>>;
  readonly constants?: Readonly<Record<string, number>>;
}

/** By the start of their functions' names. */
const vendors = parse(readFileSync(ruleFiles[1], "utf8")) as Record<string, StatedRules>;

/** The constants that the vendors' libraries import, with their usual values. */
export const vendorConstants = Object.assign({}, ...Object.values(vendors).map(({ constants }) => constants)) as Record<
  string,
  number
>;

/** A vendor's library is told whether its device flushes subnormals, and the tests tell it that none does. */
export const isOfVendor = (symbol: string): boolean => Object.keys(vendors).some((prefix) => symbol.startsWith(prefix));

/** The parameters of the family's first scalar overload that begins with this type. */
function standardParameters(family: string, type: string): string[] | undefined {
  return requiredOverloads(family)
    .map(({ parameters }) => parameters.replace(/__\w+ /g, "").split(", "))
    .find((parameters) => parameters[0] === type && !/\d/.test(parameters.join()));
}

function speltRules(rules: ReadonlyMap<string, Rule>, names: StatedRules["names"] = {}): [string, Rule][] {
  return Object.entries(names).flatMap(([pattern, type]) =>
    [...rules].flatMap(([family, rule]): [string, Rule][] => {
      const takes = rule.takes?.map((each) => each.replace("T", type)) ?? standardParameters(family, type);
      return takes ? [[pattern.split("*").join(family), { ...rule, takes, spells: family }]] : [];
    }),
  );
}

/** The rules for these symbols: the builtins', those of the vendors whose names are among them, and the stated ones. */
export function rulesFor(
  symbols: readonly string[],
  { functions = {}, names }: StatedRules = {},
): ReadonlyMap<string, Rule> {
  const ofVendors = Object.entries(vendors).flatMap(([prefix, vendor]) => {
    if (!symbols.some((symbol) => symbol.startsWith(prefix))) return [];
    const rules = rulesWith(vendor.functions ?? {}, functions);
    // A rule under the whole name comes last, and so wins.
    return [...speltRules(rules, vendor.names), ...[...rules].filter(([name]) => name.startsWith(prefix))];
  });
  const own = rulesWith(functions);
  return new Map([...ofVendors, ...speltRules(own, names), ...own]);
}
