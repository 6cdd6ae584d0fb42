// OpenCL C that defines what a consumer asks of its library, with bodies that compute nothing.
import standard from "../../targets/families.json" with { type: "json" };
import { requiredOverloads } from "../../cli/opencl/overloads.ts";

export const mesaFamilies = standard.families.mesa.checks.exports;
export const clspvFamilies = standard.families["clspv-consumer"].checks.exports;

const vectorTypes = ["char", "uchar", "short", "ushort", "int", "uint", "long", "ulong", "float"]
  .flatMap((type) => [2, 3, 4, 8, 16].map((n) => `typedef ${type} ${type}${n} __attribute__((ext_vector_type(${n})));`))
  .join("\n");
const prelude = `${["char", "short", "int", "long"].map((type) => `typedef unsigned ${type} u${type};`).join("\n")}
typedef __SIZE_TYPE__ size_t;
${vectorTypes}
`;

/** Every overload of these families, but for those of half and double. `attributes` go on each. */
export function stubsOf(families: readonly string[], attributes = "") {
  const definitions = families.flatMap((family) =>
    requiredOverloads(family)
      .filter(({ needs }) => needs.every((type) => type === "long"))
      .map(({ parameters }) => parameters.split(", ").map((type, index) => `${type} p${index}`))
      .map((list) => `${attributes} __attribute__((overloadable)) void ${family}(${list.join(", ")}) {}\n`),
  );
  return prelude + definitions.join("");
}
