// The imports that the table of references can supply.
import { familyOf } from "../../formats/demangle.ts";
import { boundOf, jobText } from "../job.ts";
import { type Signature, signatureOf } from "../rules/signature.ts";
import { type Rule, rulesWith } from "../rules/table.ts";
import type { RetargetRequest, StandIn } from "./request.ts";

/** libclc also imports builtins under its own prefix, and from NVIDIA's libdevice under C's names. */
function builtinBehind(symbol: string, rules: ReadonlyMap<string, Rule>): [string, Signature | undefined] {
  const family = familyOf(symbol);
  const bare = family.replace(/^__(clc|nv)_/, "");
  const isSingle = !rules.has(bare);
  const name = family.startsWith("__nv_") && isSingle ? bare.replace(/f$/, "") : bare;
  const rule = bare === family ? undefined : rules.get(name);
  if (!rule) return [family, signatureOf(symbol, rules)];
  const takes = /\by\b/.test(rule.reference!) ? undefined : [isSingle ? "float" : "double"];
  return [name, signatureOf(symbol, new Map([[family, { ...rule, takes }]]))];
}

export function standInsFor(imports: readonly { readonly name: string }[]): RetargetRequest["standIns"] {
  const rules = rulesWith();
  const entries = imports.flatMap(({ name }): [string, StandIn][] => {
    const [family, signature] = builtinBehind(name, rules);
    if (!signature || signature.memory) return [];
    const job = jobText({ signature, inputs: { kind: "exhaustive", bits: 0 }, subnormals: "keep" }, "supplied");
    return [[name, { family, job, isExact: family === "sqrt" || boundOf(signature, signature.results[0]!) === 0 }]];
  });
  return Object.fromEntries(entries);
}
