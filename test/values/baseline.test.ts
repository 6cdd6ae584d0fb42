// `test --baseline` fails on every regression, and on nothing else.
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { clcforge } from "../support/cli.ts";
import { llvmPrefix } from "../support/llvm.ts";
import { scratch } from "../support/scratch.ts";
import { libraryOf, tested } from "../support/values.ts";

const llvm = ["--llvm", llvmPrefix];

const builtins = {
  degrees: "B float degrees(float x) { return x * 0x1.ca5ep+5f; }",
  radians: "B float radians(float x) { return x > 1e30f ? NAN : x * 0x1.1df46ap-6f; }",
  abs: "B uint abs(uint x) { return x; }",
};
const libraryWith = (changes = {}) => libraryOf(Object.values({ ...builtins, ...changes }).join("\n"));
const saved = (text: string) => join(scratch({ known: text }), "known");

let known: string;
beforeAll(async () => {
  const { stdout } = await tested([libraryWith(), ...llvm, "--samples", "5000", "--seed", "3"]);
  known = saved(`\uFEFF${stdout.replaceAll("\n", "\r\n")}`);
});

test("the known faults pass, with the baseline's own settings", async () => {
  const { exitCode, settings, counts } = await tested([libraryWith(), ...llvm, "--baseline", known]);
  expect([exitCode, settings.samples, settings.seed, counts.fail]).toEqual([0, 5000, 3, 2]);
});

test("a mended builtin passes", async () => {
  const library = libraryWith({ degrees: "B float degrees(float x) { return x * 0x1.ca5dc2p+5f; }" });
  expect((await tested([library, ...llvm, "--baseline", known])).exitCode).toBe(0);
});

test.each([
  ["a new failure", { abs: "B uint abs(uint x) { return x & 0x7fffffff; }" }, "abs(uint)", /did not fail before/],
  [
    "a larger error",
    { degrees: builtins.degrees.replace("ca5ep", "ca5fp") },
    "degrees(float)",
    /larger error|now wrong/,
  ],
  [
    "one more wrong input among many",
    { radians: builtins.radians.replace("x > 1e30f", "x > 1e30f || x == 1") },
    "radians(float)",
    /values? that (was|were) right (is|are) now wrong/,
  ],
  ["a builtin that has gone", { abs: "" }, "abs(uint)", /it is gone/],
  [
    "a builtin that no longer runs",
    { abs: 'B uint abs(uint x) { __asm__ volatile("odd"); return x; }' },
    "abs(uint)",
    /no longer run/,
  ],
])("%s fails the run", async (_, changes, signature, reason) => {
  const { exitCode, libraries } = await tested([libraryWith(changes), ...llvm, "--baseline", known]);
  expect([exitCode, libraries[0].regressed]).toEqual([1, [{ signature, reason: expect.stringMatching(reason) }]]);
});

test("other settings than the baseline's are refused", async () => {
  expect(await clcforge(["test", libraryWith(), ...llvm, "--baseline", known, "--seed", "7"])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining("--seed cannot change what the baseline"),
  });
});

test("a baseline of the first release opens, and still tells old faults from new ones", async () => {
  const baseline = ["--baseline", join(import.meta.dirname, "first-baseline.json")];
  const same = await clcforge(["test", libraryWith(), ...llvm, ...baseline]);
  expect([same.exitCode, same.stderr]).toEqual([0, expect.stringMatching(/record it again/)]);
  const worse = await tested([libraryWith({ abs: "B uint abs(uint x) { return 1; }" }), ...llvm, ...baseline]);
  expect([worse.exitCode, worse.libraries[0].regressions]).toEqual([1, ["abs(uint)"]]);
});

// A baseline names its wrong values by their numbers, so it must not be compared with other inputs.
test("the inputs change only with their revision", async () => {
  const library = libraryOf(`B uint4 hadd(uint4 x, uint4 y) { return (x + y) / 2; } ${builtins.degrees}`);
  const { settings, signatures } = await tested([library, ...llvm, "--samples", "5000"]);
  expect([settings.inputs, ...signatures.map(({ judged, wrong }) => [judged, wrong])]).toMatchInlineSnapshot(`
    [
      2,
      [
        13514,
        13042,
      ],
      [
        13816,
        6763,
      ],
    ]
  `);
});
