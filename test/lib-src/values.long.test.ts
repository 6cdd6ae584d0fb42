// The values of the bundled OpenCL libraries, as they are delivered.
import { expect, test } from "vitest";
import { llvmPrefix } from "../support/llvm.ts";
import { tested } from "../support/values.ts";
import { overloadsOf } from "./overloads.ts";

const bundled = (...args: string[]) => tested(["--bundled", "--llvm", llvmPrefix, "--subnormals", "keep", ...args]);
const filters = (...patterns: string[]) => patterns.flatMap((pattern) => ["--filter", pattern]);

test("every builtin of clspv runs and is right", async () => {
  const { exitCode, counts, signatures, libraries } = await bundled("-t", "clspv");
  expect(signatures.filter(({ verdict }) => verdict !== "pass").map(({ family, verdict }) => family + verdict)).toEqual(
    Array(6).fill("half_sqrtdelegated"),
  );
  expect([exitCode, counts.pass + counts.delegated, libraries[0].otherExports]).toEqual([
    0,
    overloadsOf("clspv").length,
    0,
  ]);
});

test("so is what the other layers replace", async () => {
  const amdgcn = await bundled("-t", "amdgcn", ...filters("vload*_half*"));
  expect(amdgcn.counts).toEqual({ pass: 60, fail: 0, delegated: 0, notRun: 0 });
  const spirv = await bundled("-t", "spirv64", ...filters("select", "half_exp"));
  expect(spirv.counts).toEqual({ pass: 138, fail: 0, delegated: 0, notRun: 0 });
});

test("the software fma and the rounding to half hold on millions of inputs", async () => {
  const stores = ["rte", "rtz", "rtp", "rtn"].flatMap((mode) =>
    ["float", "double"].map((type) => `vstore_half_${mode}(${type}, uint, __global half*)`),
  );
  const { counts, signatures } = await bundled(
    "-t",
    "clspv",
    "--samples",
    "3000000",
    ...filters("fma(float, float, float)", ...stores),
  );
  expect(counts).toEqual({ pass: 9, fail: 0, delegated: 0, notRun: 0 });
  expect(Math.min(...signatures.map(({ judged }) => judged))).toBeGreaterThan(3e6);
});
