import { readFileSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { splitPreamble } from "../../cli/clang/preamble.ts";
import { llvmPrefix } from "../support/llvm.ts";
import { builtin, projectWith } from "../support/project.ts";
import { compareRunners } from "../support/runners.ts";

const fillers = Object.fromEntries(
  [..."abcdefgh"].map((name, index) => [`lib/${name}.cl`, builtin(name, `x * ${index} + STEP`)]),
);
const settings = {
  sources: { folders: [], files: ["lib/*.cl"] },
  triple: "amdgcn-amd-amdhsa",
  flags: { clang: { add: ["-nogpulib"] } },
};
const twice = (source: (name: string) => string) => ({ "lib/x.cl": source("x"), "lib/y.cl": source("y") });
const compare = (files: Record<string, string>, more = {}) =>
  compareRunners({
    source: projectWith({ ...settings, ...more }, { "lib/SOURCES": "", ...fillers, ...files }),
    llvm: llvmPrefix,
    jobs: 1,
  });

test("plain sources share a precompiled header and one process", async () => {
  const { objects, different, processes } = await compare({});
  expect({ objects, different, processes }).toEqual({ objects: 8, different: [], processes: 1 });
});

test.each([
  [
    "a struct of the same name",
    twice(
      (name) =>
        `#include <lib.h>\nstruct s { int a[9]; };\nint ${name}(global struct s *p, int i) { return p[i].a[i]; }\n`,
    ),
  ],
  [
    "a scope of synchronisation",
    {
      "lib/x.cl": `#include <lib.h>\n// ${"The largest goes first. ".repeat(9)}\nvoid x(void) { __builtin_amdgcn_fence(5, "workgroup"); }\n`,
    },
  ],
  [
    "the same compound constant",
    twice(
      (name) =>
        `#include <lib.h>\ntypedef int v __attribute__((ext_vector_type(4)));\nv ${name}(int i, int j, global int *p) { *p = (i + ${name === "x" ? "9" : "7"}) ^ 7; v r = {(i + 7) * j, 7, 7, 1}; p[1] = j * 7; return r; }\n`,
    ),
  ],
  ["no function", { "lib/x.cl": "#include <lib.h>\nconstant int x = STEP;\n" }],
  [
    "a macro before the header",
    {
      "include/lib.h": "#ifndef STEP\n#define STEP 1\n#endif\n",
      "lib/x.cl": `#define STEP 9\n${builtin("x", "STEP")}`,
    },
  ],
  ["the header twice", { "lib/x.cl": `#include <lib.h>\n#undef STEP\n${builtin("x", "STEP")}` }],
  ["its line and file name", { "lib/x.cl": `/* a\nb */\n${builtin("x", "__LINE__ + sizeof(__FILE__)")}` }],
  ["another source included", { "lib/x.cl": '#include <lib.h>\n#undef STEP\n#define a x\n#include "a.cl"\n' }],
  [
    "a header that counts",
    { "include/lib.h": "enum { STEP = __COUNTER__ + __INCLUDE_LEVEL__ + sizeof(__BASE_FILE__) };\n" },
  ],
  [
    "a header that its own folder shadows",
    {
      "lib/lib.h": "#define STEP 5\n",
      ...twice((name) => builtin(name, "STEP").replace("<lib.h>", '"lib.h"')),
      "lib/z.cl": builtin("z", "STEP").replace("<lib.h>", '"lib.h"'),
    },
  ],
  ["a warning", { "lib/x.cl": `${builtin("x")}#warning here\n` }],
])("a source with %s gets the plain command's bytes, diagnostics and headers", async (_, files) => {
  expect((await compare(files)).different).toEqual([]);
});

test("so does one with debug information", async () => {
  expect((await compare({}, { flags: { clang: { add: ["-nogpulib", "-g"] } } })).different).toEqual([]);
});

test("an object beside a source is not overwritten", async () => {
  const source = projectWith(settings, { ...fillers, "lib/a.bc": "mine" });
  await compareRunners({ source, llvm: llvmPrefix, jobs: 1 });
  expect(readFileSync(`${source}/lib/a.bc`, "utf8")).toBe("mine");
});

test("a preamble is only what comes before any code, and leaves every position in place", () => {
  const filler = fc.constantFrom("\n", " ", "\r\n", "// #include <a.h>\n", "/* x\n#include <a.h>\n*/");
  const stopper = fc.constantFrom("#define A\n", "int x;\n", "#include <other.h>\n", "// \\\n", "#if 0\n");
  const property = fc.property(fc.array(filler), fc.option(stopper), fc.string(), (fillers, stop, tail) => {
    const before = fillers.join("") + (stop ?? "");
    const preamble = splitPreamble(Buffer.from(`${before}#include <a.h>\n;${tail}`), ["a.h"]);
    expect(preamble?.rest.toString()).toBe(stop ? undefined : `${before}${" ".repeat(14)}\n;${tail}`);
  });
  fc.assert(property, { seed: 1 });
});
