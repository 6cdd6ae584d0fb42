import standard from "../../targets/families.json" with { type: "json" };

/** The builtins that Mesa takes from its library. It turns the SPIR-V instruction of each into a call. */
export const familiesTakenByMesa: readonly string[] = standard.families.mesa.checks.exports;
