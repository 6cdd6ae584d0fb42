// The values of the bundled OpenCL libraries, as they are delivered.
import { expect, test } from "vitest";
import { translator } from "../support/llvm.ts";
import { tested } from "../support/values.ts";
import { bundledWith } from "./bundled.ts";

const bundled = (...args: string[]) => tested([...bundledWith(), "--llvm-spirv", translator, ...args]);
const filters = (...patterns: string[]) => patterns.flatMap((pattern) => ["--filter", pattern]);

// The second tier takes the edge cases and few samples of two targets, which between them have all the portable code.
// Of amdgcn it takes only the vectors of three, which are made of the narrower overloads.
const sampled = (target: string) => ["--samples", "1000", ...(target === "amdgcn" ? filters("*3*") : [])];
const isFull = Boolean(process.env.CLCFORGE_FULL_MATRIX);
const runs = isFull
  ? ["spirv", "spirv64", "clspv", "clspv64", "amdgcn", "nvptx64"].flatMap((target) => [
      [target, "flush"],
      [target, "keep"],
    ])
  : [
      ["spirv64", "flush"],
      ["amdgcn", "flush"],
    ];

test.each(runs)(
  "no builtin of %s fails under --subnormals %s, and each that has a bound runs",
  async (target, subnormals) => {
    const { exitCode, counts, signatures, libraries } = await bundled(
      ...["-t", target, "--subnormals", subnormals, ...(isFull ? [] : sampled(target))],
    );
    expect(signatures.filter(({ verdict }) => verdict === "fail")).toEqual([]);
    expect(
      signatures.filter(({ verdict, reason }) => verdict === "not run" && !reason.includes("sets no bound")),
    ).toEqual([]);
    // These two give no value.
    expect(["prefetch", "wait_group_events"]).toEqual(expect.arrayContaining(Object.keys(libraries[0].untested)));
    expect(exitCode).toBe(0);
    expect(counts.pass).toBeGreaterThan(isFull || target === "spirv64" ? 2700 : 1500);
  },
);

test("the software fma and the rounding to half hold on millions of inputs", async () => {
  const stores = ["rte", "rtz", "rtp", "rtn"].flatMap((mode) =>
    ["float", "double"].map((type) => `vstore_half_${mode}(${type}, uint, __global half*)`),
  );
  const { counts, signatures } = await bundled(
    ...["-t", "clspv", "--subnormals", "keep", "--samples", "3000000"],
    ...filters("fma(float, float, float)", ...stores),
  );
  expect(counts).toMatchObject({ pass: 9, fail: 0, delegated: 0, notRun: 0 });
  expect(Math.min(...signatures.map(({ judged }) => judged))).toBeGreaterThan(3e6);
});
