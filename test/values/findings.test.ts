// What `test` tells an author: one finding for each bug, and the aids for choosing and tuning.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { clcforge } from "../support/cli.ts";
import { llvmPrefix } from "../support/llvm.ts";
import { scratch } from "../support/scratch.ts";
import { libraryOf, tested } from "../support/values.ts";

const quick = ["--llvm", llvmPrefix, "--samples", "5000"];

const sources = {
  "angles.cl": `B float degrees(float x) { return x * (x > 4 && x < 6 ? 57.0f : 0x1.ca5dc2p+5f); }
    B float2 degrees(float2 x) { return (float2)(degrees(x.x), degrees(x.y)); }
    B float radians(float x) { return x * 0x1.1df46ap-6f; }`,
  "halves.cl": `__attribute__((noinline)) static uint mean(uint x, uint y, uint up) { return (x + y + up) / 2; }
    B uint hadd(uint x, uint y) { return mean(x, y, 0); }
    B uint rhadd(uint x, uint y) { return mean(x, y, 1); }`,
  "others.cl": `B double sign(double x) { return x > 0 ? 1.0 : x < 0 ? -1.0 : 0.0; }
    B float convert_float_rtz(int x) { return x; }
    B uint popcount(uint x) { return x == 1 ? *(volatile global uint *)8 : __builtin_popcount(x); }`,
};

function treeWith(changes = {}, functions = {}) {
  const files = Object.entries({ ...sources, ...changes });
  const target = { triple: "spir64--", sources: { files: ["*.cl"] }, flags: { clang: ["-O1"] }, values: { functions } };
  return scratch({
    ...Object.fromEntries(files.map(([name, text]) => [name, `#define B __attribute__((overloadable))\n${text}`])),
    "clcforge.json": JSON.stringify({ version: 1, targets: { own: target } }),
  });
}

const tree = treeWith();
let findings, text: string;
beforeAll(async () => {
  findings = (await tested([tree, ...quick])).libraries[0].findings;
  text = (await clcforge(["test", tree, ...quick])).stdout;
});

const findingOf = (signature: string) => findings.find(({ signatures }) => signatures.includes(signature));

test("the widths of a builtin, and the builtins of one helper, are one finding each, and a crash comes first", () => {
  const groups = findings.map(({ signatures }) => signatures.toSorted());
  expect([groups[0], groups.at(-1), groups.length]).toEqual([["popcount(uint)"], ["sign(double)"], 5]);
  expect(groups).toContainEqual(["degrees(float)", "degrees(float2)"]);
  expect(groups).toContainEqual(["hadd(uint, uint)", "rhadd(uint, uint)"]);
});

test("a finding says where the wrong inputs lie, and which file holds the code", () => {
  expect(findingOf("degrees(float)")).toMatchObject({
    sources: [expect.stringMatching(/angles\.cl$/)],
    examples: [{ signature: "degrees(float)", ranges: [[expect.stringMatching(/^4\S* to [56]/)]] }],
    failsConformance: true,
  });
});

test("a wrong rounding and a wrong sign of zero are called that", () => {
  expect(text).toMatch(/^FAIL convert_float_rtz\(int\) .* wrongly rounded, and must be rounded towards zero/m);
  expect(text).toMatch(/^FAIL sign\(double\) at -0\.0: .*the zero has the wrong sign$/m);
  expect(findingOf("sign(double)").failsConformance).toBe(false);
});

test("the conformance suite does not fail what only a description's tighter bound does", async () => {
  const { libraries } = await tested([treeWith({}, { radians: { ulp: 0.51 } }), ...quick, "--filter", "radians"]);
  expect(libraries[0].findings).toMatchObject([{ kind: "accuracy", failsConformance: false }]);
});

test("--fail-on chooses what fails the run", async () => {
  const exitOf = async (kinds: string) => (await tested([tree, ...quick, "--fail-on", kinds])).exitCode;
  expect([await exitOf("hang,link"), await exitOf("zero")]).toEqual([0, 1]);
});

test("--for tests only what the consumer takes", async () => {
  const { signatures } = await tested([tree, ...quick, "--for", "mesa"]);
  expect(signatures.map(({ family }) => family)).toEqual(["degrees", "degrees", "radians"]);
});

test("--range aims the samples or a sweep, and a filtered run prints the largest error", async () => {
  const aimed = (...args: string[]) => tested([tree, ...quick, "--filter", "degrees(float)", ...args]);
  expect((await aimed("--range", "-3:4")).counts.pass).toBe(1);
  const { signatures } = await aimed("--range", "5.5:6.5", "--exhaustive");
  expect(signatures).toMatchObject([{ judged: 2 ** 21 + 1, wrong: 2 ** 20 }]);
  const { stdout } = await clcforge(["test", tree, ...quick, "--filter", "radians"]);
  expect(stdout).toMatch(/^pass +radians\(float\) +0\.6\d* ulp +bound 2 /m);
});

test("--with supplies what a library imports", async () => {
  const library = libraryOf("float factor(void); B float degrees(float x) { return x * factor(); }");
  const further = libraryOf("float factor(void) { return 0x1.ca5dc2p+5f; }");
  expect((await tested([library, ...quick])).signatures).toMatchObject([{ faults: [{ kind: "link" }] }]);
  expect((await tested([library, ...quick, "--with", further])).signatures).toMatchObject([{ verdict: "pass" }]);
});

test("--markdown shows only the builtins that differ from another tree's", async () => {
  const mended = treeWith({ "angles.cl": sources["angles.cl"].replace("57.0f", "0x1.ca5dc2p+5f") });
  const file = join(scratch(), "summary.md");
  await clcforge(["test", mended, "--against", tree, ...quick, "--markdown", file]);
  const rows = readFileSync(file, "utf8").match(/^\| `.*/gm);
  expect(rows).toEqual([
    expect.stringMatching(/^\| `degrees\(float\)` \| fail .* \| pass .* \| 2 → 0 of 2 \| \d+ → \d+ \| [\d.]+ \S?s ±/),
  ]);
  expect(readFileSync(file, "utf8")).toMatch(/^- `degrees\(.*\)`: got .*, wanted /m);
});
