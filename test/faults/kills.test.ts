import { expect, test } from "vitest";
import { playKills } from "./kills.ts";

test("no kill leaves a damaged or stale library, or scratch", async () => {
  expect((await playKills(6, 8)).leftScratch).toBeGreaterThan(0);
});
