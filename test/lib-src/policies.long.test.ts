import { join } from "node:path";
import { test } from "vitest";
import { definitions } from "../support/ir.ts";
import { expectPolicy, policies } from "../support/policies.ts";
import { buildBundled } from "./bundled.ts";

// The second tier builds one builtin of each kind, since five whole builds take over a minute.
const some = process.env.CLCFORGE_FULL_MATRIX
  ? []
  : ["sin", "fma", "erf", "vstore_half", "convert_int_sat"].flatMap((family) => ["--only", family]);

test.each(policies)("--inlining %s shows in the bundled library", async (policy) => {
  const out = await buildBundled(["clspv"], ["--inlining", policy, ...some]);
  expectPolicy(await definitions(join(out, "clspv.bc")), policy);
});
