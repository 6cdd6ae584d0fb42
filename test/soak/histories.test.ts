import { test } from "vitest";
import { playHistories } from "../faults/histories.ts";
import { coldBuilds } from "../faults/project.ts";
import { llvmPrefix } from "../support/llvm.ts";
import { required } from "../support/real.ts";
import { seed, setting } from "./settings.ts";

test("after each step of a history, the library equals a cold build's", async () => {
  const numRuns = setting("RUNS", 1000);
  let played = 0;
  await playHistories([llvmPrefix, required("CLCFORGE_SOAK_OTHER_LLVM")], {
    seed,
    numRuns,
    onHistory: ({ builds, compiling, batching }) => {
      if (++played % 50 > 0 && played < numRuns) return;
      console.log(
        `${played} histories: ${builds} steps, ${coldBuilds()} states; ${compiling} compiled, ${batching} in batches`,
      );
    },
  });
});
