// Plants faults in libclc 19 one at a time, and counts how many of the harmful ones `test` catches.
import fc from "fast-check";
import { expect, test } from "vitest";
import { exactKinds, plantInExact } from "./mutations/exact.ts";
import { plantInMath } from "./mutations/math.ts";
import { seed, setting } from "./settings.ts";

const wanted = setting("MUTATIONS", 100);

const planters = {
  math: plantInMath,
  ...Object.fromEntries(exactKinds.map((kind) => [kind, (rolls: number[]) => plantInExact(kind, rolls)])),
};

test(`at least 98% of ${wanted} harmful faults are caught`, async () => {
  const share = Math.ceil(wanted / Object.keys(planters).length);
  const whole = fc.noBias(fc.nat());
  const totals = { caught: 0, missed: 0 };
  for (const [kind, plant] of Object.entries(planters)) {
    const fates = { caught: 0, missed: 0, harmless: 0 };
    for (const rolls of fc.sample(fc.tuple(whole, whole, whole, whole), { seed, numRuns: 40 * share })) {
      const planted = await plant(rolls);
      if (!planted) continue;
      fates[planted.fate]++;
      console.log(`${planted.fate}: ${planted.change}`);
      if (fates.caught + fates.missed === share) break;
    }
    console.log(kind, fates);
    expect(fates.caught + fates.missed, kind).toBe(share);
    totals.caught += fates.caught;
    totals.missed += fates.missed;
  }
  expect(totals.caught / (totals.caught + totals.missed)).toBeGreaterThanOrEqual(0.98);
});
