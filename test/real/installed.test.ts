// The package as npm makes and installs it, away from this checkout.
import { join } from "node:path";
import { test } from "vitest";
import { scratch } from "../support/scratch.ts";
import { checkOut, expectToBuild, run } from "./packaged.ts";

test("installs globally from a git URL", async () => {
  const [clone, prefix] = [scratch(), scratch()];
  await checkOut(clone);
  const identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"];
  for (const args of [["init"], ["add", "."], [...identity, "commit", "-m", "test"]])
    await run(clone, ["git", ...args]);
  await run(scratch(), ["npm", "install", "--global", "--prefix", prefix, `git+file://${clone}`]);
  await expectToBuild([join(prefix, "bin/clcforge")]);
});
