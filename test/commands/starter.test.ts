import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "jsonc-parser";
import { expect, test } from "vitest";
import { clcforge } from "../support/cli.ts";
import { llvmPrefix } from "../support/llvm.ts";
import { scratch, writeFiles } from "../support/scratch.ts";

test("the starter names a schema that exists, passes its test, and fails it when its builtin is wrong", async () => {
  const cwd = scratch();
  const read = (name: string) => readFileSync(join(cwd, name), "utf8");
  await clcforge(["init"], { cwd });
  expect(existsSync(new URL(parse(read("clcforge.json")).$schema))).toBe(true);
  const tested = () => clcforge(["test", "-t", "amdgcn", "--samples", "2000", "--llvm", llvmPrefix], { cwd });
  expect(await tested()).toMatchObject({ exitCode: 0, stdout: expect.stringContaining("1 passed, 0 failed") });
  writeFiles(cwd, { "lib/lerp.cl": read("lib/lerp.cl").replace("* amount", "* amount * 1.0001f") });
  expect(await tested()).toMatchObject({
    exitCode: 1,
    stdout: expect.stringContaining("FAIL lerp(float, float, float)"),
  });
});

test("the starter compiles OpenCL's own types and constants, for each of its targets", async () => {
  const cwd = scratch();
  await clcforge(["init"], { cwd });
  writeFiles(cwd, {
    "lib/lerp.cl": "#include <builtin.h>\nBUILTIN uint top(float4 x) { return as_uint(x.x == INFINITY ? 0.0f : x.y); }",
  });
  expect(await clcforge(["build", "--strict", "--llvm", llvmPrefix], { cwd })).toMatchObject({ exitCode: 0 });
});
