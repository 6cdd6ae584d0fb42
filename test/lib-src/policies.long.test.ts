import { join } from "node:path";
import { test } from "vitest";
import { built } from "../support/cli.ts";
import { definitions } from "../support/ir.ts";
import { llvmPrefix } from "../support/llvm.ts";
import { expectPolicy, policies } from "../support/policies.ts";

test.each(policies)("--inlining %s shows in the bundled library", async (policy) => {
  const { out } = await built(["--bundled", "--llvm", llvmPrefix, "-t", "clspv", "--inlining", policy]);
  expectPolicy(await definitions(join(out, "clspv.bc")), policy);
});
