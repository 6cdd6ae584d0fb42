// The builtins that Mesa takes from its library. A kernel may call each, whether or not the library has it.
import { familiesTakenByMesa } from "../../../checks/mesa-families.ts";
import { mangle } from "../../../formats/mangle.ts";
import { requiredOverloads } from "../../../opencl/overloads.ts";
import { typeNamed } from "../../../opencl/types.ts";
import { Functions } from "../../rules/functions.ts";
import type { Signature } from "../../rules/signature.ts";
import type { Rule, Rules } from "../../rules/table.ts";

/** Mesa turns the first into a call of the second. */
export const asyncCopies = ["async_work_group_copy", "async_work_group_strided_copy"];

function overloadsOf(family: string): string[][] {
  return requiredOverloads(family).map(({ parameters }) => parameters.replaceAll("size_t", "ulong").split(", "));
}

/** A copy is tested as a function that gives back its argument: each work-item's element goes through it. */
function copySignatures(family: string): Signature[] {
  const rule: Rule = { for: "bits", reference: "x" };
  return overloadsOf(family).flatMap(([destination, source, ...rest]) => {
    const type = typeNamed(/(\w+)\*/.exec(source!)![1]!)!;
    // SPIR-V's integers have no sign, so a signed copy is the unsigned one.
    if (type.kind === "signed") return [];
    const parameters = [destination!, source!.replace(" ", " const "), ...rest];
    return {
      symbol: mangle(family, parameters),
      text: `${family}(${parameters.join(", ")})`,
      family,
      ruleName: family,
      rule,
      parameters,
      arguments: [{ type, role: "value" }],
      results: [{ type, role: "value", rule }],
      passing: [],
    };
  });
}

/** `rules` are a description's own. */
export function functionsTakenByMesa(rules?: Rules): Functions {
  const symbols = familiesTakenByMesa
    .filter((family) => !asyncCopies.includes(family))
    .flatMap((family) =>
      overloadsOf(family)
        // Mesa has its own fma of doubles, and never looks for the library's.
        .filter(([first]) => family !== "fma" || !first!.startsWith("double"))
        .map((parameters) => mangle(family, parameters)),
    );
  return new Functions(symbols, { functions: rules }, 64, asyncCopies.flatMap(copySignatures));
}
