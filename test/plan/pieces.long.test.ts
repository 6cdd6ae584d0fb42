import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { definitions, disassemble } from "../support/ir.ts";
import { buildOf, builtin, projectWith } from "../support/project.ts";
import { seededCache, writeFiles } from "../support/scratch.ts";

// a and b need each other, c needs a and the inner layer, and d stands alone.
const files = {
  "include/lib.h": "int a(int), a2(int), b(int), b2(int), inner(int);\n",
  "lib/SOURCES": "a.cl\nb.cl\nc.cl\nd.cl\n",
  "lib/a.cl": builtin("a", "b(x) + 1") + builtin("a2", "b2(x) + 10"),
  "lib/b.cl": builtin("b", "a2(x) + 100") + builtin("b2", "1000"),
  "lib/c.cl": builtin("c", "a(x) + inner(x)"),
  "lib/d.cl": builtin("d", "7"),
  "inner.cl": builtin("inner", "10000"),
};
const settings = {
  layers: { inner: { sources: { files: ["inner.cl"] } } },
  steps: [
    { run: ["llvm-link", "--internalize", "--only-needed", "-o", "{output}", "{input}", "{layer:inner}"] },
    "opt",
  ],
};

async function outline(out: string) {
  const found = await definitions(join(out, "one.bc"));
  return found.map(({ line, attributes }) => line.replace(/ [#!]\d+/g, "") + attributes).sort();
}

test.each(["always", "clspv"])("pieces have the whole library's exports and attributes under %s", async (inlining) => {
  const folder = projectWith({ ...settings, inlining }, files);
  const [whole, pieces] = [await buildOf(folder), await buildOf(folder, "--incremental")];
  expect(await outline(pieces.out)).toEqual(await outline(whole.out));
  expect(await outline(pieces.out)).toHaveLength(6);
});

test("an edit redoes the pieces that it reaches, and ends as a cold build does", async () => {
  const folder = projectWith({ ...settings, inlining: "always" }, files);
  const optimised = async () => {
    const { out, stderr } = await buildOf(folder, "--incremental", "--explain");
    return { out, pieces: Array.from(stderr.matchAll(/one: opt \S*\/lib\/(\w+)/g), (match) => match[1]).sort() };
  };
  expect(await disassemble(join((await buildOf(folder, "--incremental")).out, "one.bc"))).toContain("ret i32 11111");
  writeFiles(folder, { "inner.cl": builtin("inner", "20000") });
  expect((await optimised()).pieces).toEqual(["c"]);
  writeFiles(folder, { "lib/b.cl": files["lib/b.cl"].replace("1000;", "3000;") });
  const { out, pieces } = await optimised();
  expect(pieces).toEqual(["a", "b", "c"]);
  expect(await disassemble(join(out, "one.bc"))).toContain("ret i32 23111");
  const cold = await buildOf(folder, "--incremental", "--cache-dir", seededCache());
  expect(readFileSync(join(out, "one.bc"))).toEqual(readFileSync(join(cold.out, "one.bc")));
});

const counter = "static global int state;\nint inner(int x) { return state += x; }\n";
const inLayer = { "lib/d.cl": builtin("d", "inner(x)") };
test.each([
  [
    "a static variable",
    { "lib/b.cl": `${files["lib/b.cl"].replace("1000;", "state++;").replace("\n", "\nstatic global int state;\n")}` },
  ],
  ["a layer's static variable", { ...inLayer, "inner.cl": counter }],
  ["a layer's exported variable", { ...inLayer, "inner.cl": counter.replace("static ", "") }],
  [
    "a constant's address",
    { ...inLayer, "inner.cl": "static constant int state = 1;\nint inner(int x) { return (long)&state; }\n" },
  ],
])("%s that several sources reach stays one", async (_, more) => {
  const folder = projectWith({ ...settings, flags: { clang: { add: ["-cl-std=CL2.0"] } } }, { ...files, ...more });
  const { out } = await buildOf(folder, "--incremental");
  expect((await disassemble(join(out, "one.bc"))).match(/^@state\b/gm)).toHaveLength(1);
});

test("a layer's constant table is no reason to optimise whole", async () => {
  const inner = "constant int table[] = {3, 1, 4};\nint inner(int x) { return table[x]; }\n";
  const { stderr } = await buildOf(projectWith(settings, { ...files, ...inLayer, "inner.cl": inner }), "--incremental");
  expect(stderr).not.toContain("optimised whole");
});

test("a large source is cut up, and each of its functions is in the library once", async () => {
  const many = Array.from({ length: 1500 }, (_, index) => `int f${index}(int x) { return x * ${index} + f0(x); }\n`);
  const large = `int inner(int);\nint f0(int x) { return inner(x); }\n${many.slice(1).join("")}`;
  const folder = projectWith({ ...settings, inlining: "default" }, { ...files, "lib/d.cl": large });
  const [whole, pieces] = [await buildOf(folder), await buildOf(folder, "--incremental", "--explain")];
  expect(pieces.stderr).toMatch(/one: opt \S*\/lib\/d\.cl from f\d+/);
  expect(await outline(pieces.out)).toEqual(await outline(whole.out));
});

test("a layer's function that the library overrides is not inlined into a piece", async () => {
  const inner = builtin("d", "1") + builtin("inner", "d(x) * 1000").replace("DEF", "int d(int);\nDEF");
  const layers = { inner: { ...settings.layers.inner, flags: ["-Xclang", "-disable-llvm-passes"] } };
  const folder = projectWith({ ...settings, layers, inlining: "always" }, { ...files, "inner.cl": inner });
  for (const args of [["--incremental"], ["--only", "c"]])
    expect(await disassemble(join((await buildOf(folder, ...args)).out, "one.bc"))).toContain("ret i32 8111");
});
