// A device's trouble is never a builtin's verdict, and is never cached.
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { clcforge, repository } from "../../support/cli.ts";
import { llvmPrefix, llvmTool } from "../../support/llvm.ts";
import { scratch } from "../../support/scratch.ts";
import { libraryOf, tested } from "../../support/values.ts";

const folder = scratch();
const mood = join(folder, "mood");
// The stand-in has no device unless its own variable reaches it.
const env = { LD_LIBRARY_PATH: folder, STAND_IN_MOOD: mood };
const args = [
  libraryOf("B uint abs(uint x) { return x; }"),
  "--on",
  "opencl",
  "--llvm",
  llvmPrefix,
  "--samples",
  "500",
];

function buildDriver() {
  const source = join(import.meta.dirname, "stand-in-opencl.c");
  const flags = ["-w", "-shared", "-fPIC", `-I${repository}/cli/values/harness/device`];
  execFileSync(llvmTool("clang"), [...flags, source, "-o", "libOpenCL.so.1"], { cwd: folder });
}

beforeAll(buildDriver);

test.each([
  ["full", /memory/],
  ["fussy", /refuses to start a kernel/],
])("a device that is %s ends the run, and blames no builtin", async (name, cause) => {
  writeFileSync(mood, name);
  const { exitCode, stdout, stderr } = await clcforge(["test", ...args], { env });
  expect(stderr).toMatch(cause);
  expect([exitCode === 0, stdout]).toEqual([false, expect.not.stringMatching(/FAIL|passed/)]);
});

test("it passes once the device is well, in the groups that it takes, and is tested again for a rebuilt driver", async () => {
  writeFileSync(mood, "well");
  expect((await tested(args, { env })).counts.pass).toBe(1);
  expect((await tested(args, { env })).actions.run).toBe(0);
  buildDriver();
  expect((await tested(args, { env })).actions.run).toBeGreaterThan(0);
});
