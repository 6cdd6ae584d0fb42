import { expect, test } from "vitest";
import { llvmPrefix } from "../support/llvm.ts";
import { playHistories } from "./histories.ts";
import { prefixWith } from "./toolchains.ts";

test("after each step of a history, the library equals a cold build's", async () => {
  const otherCompiler = prefixWith({ clang: 'exec "$REAL" "$@" -fwrapv' });
  const figures = await playHistories([llvmPrefix, otherCompiler], { seed: 8, numRuns: 6, everyChange: true });
  expect(figures.batching).toBeGreaterThan(10);
});
