// Gives rules to functions whose names spell out a family and a type, as a C library's do: `__ocml_sin_f32`.
import { requiredOverloads } from "../../opencl/overloads.ts";
import type { Rule } from "./table.ts";

/** The parameters of the family's first scalar overload that begins with this type. */
function standardParameters(family: string, type: string): string[] | undefined {
  return requiredOverloads(family)
    .map(({ parameters }) => parameters.replace(/__\w+ /g, "").split(", "))
    .find((parameters) => parameters[0] === type && !/\d/.test(parameters.join()));
}

/** `names` gives the type for each pattern, whose `*` is a family. A rule under the whole name comes first. */
export function withSpeltNames(
  rules: ReadonlyMap<string, Rule>,
  names: Readonly<Record<string, string>> = {},
): ReadonlyMap<string, Rule> {
  const spelt = Object.entries(names).flatMap(([pattern, type]) =>
    [...rules].flatMap(([family, rule]): [string, Rule][] => {
      const takes = rule.takes?.map((each) => each.replace("T", type)) ?? standardParameters(family, type);
      return takes ? [[pattern.split("*").join(family), { ...rule, takes }]] : [];
    }),
  );
  return new Map([...spelt, ...rules]);
}
