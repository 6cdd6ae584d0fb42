import { test } from "vitest";
import { playKills } from "../faults/kills.ts";
import { seed, setting } from "./settings.ts";

test("no kill leaves a damaged or stale library, or scratch", async () => {
  console.log(await playKills(setting("RUNS", 200), seed));
});
