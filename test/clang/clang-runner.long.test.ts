import fc from "fast-check";
import { execFileSync } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { BatchMarks } from "../../cli/clang/batch-marks.ts";
import { profileOf } from "../../cli/clang/compile-profile.ts";
import { splitPreamble } from "../../cli/clang/preamble.ts";
import { isUnmarked, ObjectTraces } from "../../cli/clang/shared-context.ts";
import { prefixWith } from "../faults/toolchains.ts";
import { llvmMajor, llvmPrefix, llvmTool } from "../support/llvm.ts";
import { builtin, projectWith } from "../support/project.ts";
import { compareRunners } from "../support/runners.ts";
import { scratch, writeFiles } from "../support/scratch.ts";

const fillers = Object.fromEntries(
  [..."abcdefgh"].map((name, index) => [`lib/${name}.cl`, builtin(name, `x * ${index} + STEP`)]),
);
const settings = {
  sources: { folders: [], files: ["lib/*.cl"] },
  triple: "amdgcn-amd-amdhsa",
  flags: { clang: { add: ["-nogpulib"] } },
};
const twice = (source: (name: string) => string) => ({ "lib/x.cl": source("x"), "lib/y.cl": source("y") });
const projectOf = (files: Record<string, string>, more = {}) =>
  projectWith({ ...settings, ...more }, { "lib/SOURCES": "", ...fillers, ...files });
const compareIn = (source: string, mayFail = false) => compareRunners({ source, llvm: llvmPrefix, jobs: 1 }, mayFail);
const compare = (files: Record<string, string>, more = {}) => compareIn(projectOf(files, more));
const withFlags = (...flags: string[]) => ({ flags: { clang: { add: ["-nogpulib", ...flags] } } });
/** The largest source goes first in a batch. */
const first = `// ${"The largest goes first. ".repeat(40)}\n`;

test("plain sources share a precompiled header and one process", async () => {
  const header = `#pragma once
    #pragma OPENCL EXTENSION cl_khr_fp64 : enable
    typedef enum { STEP = 1 } step; // No pragma here.
    struct pair { struct { int a; } inner; };
    extern constant int table[4];
    __attribute__((overloadable, const)) int elsewhere(global int *, float);`;
  expect(await compare({ "include/lib.h": header })).toEqual({
    objects: 8,
    different: [],
    processes: 1,
    precompiled: 1,
  });
});

test("sources whose own headers show a struct are kept out of a batch, and not compiled twice", async () => {
  const readBack = vi.spyOn(BatchMarks.prototype, "areUnmarked");
  const files = {
    "include/pair.h": '#define BODY "pair.inc"\n#include BODY\n',
    "include/pair.inc": "typedef struct s { int a[9]; } s;\n",
    ...twice((name) => `#include <lib.h>\n#include <pair.h>\nint ${name}(global s *p, int i) { return p[i].a[i]; }\n`),
  };
  expect(await compare(files)).toMatchObject({ different: [], processes: 3 });
  expect(readBack.mock.settledResults.flatMap(({ value }) => value)).not.toContain(false);
  readBack.mockRestore();
});

test.each([
  ["a pragma that the preprocessor acts on", '#define STEP 2\n#pragma push_macro("STEP")\n#undef STEP\n'],
  ["a pragma in two parts", "#pra\\\ngma /* */ weak x\n"],
  ["a pragma from a macro", "#define DO(x) _Pra ## gma(#x)\nDO(GCC visibility push(hidden))\n"],
  ["a pragma from a macro that prints nothing", '_Pragma("push_macro(\\"STEP\\")")\n'],
  ["a pragma after what only looks like a comment", '#if 0\nit\'s /*\n#endif\n#pragma push_macro("x")\n// */\n'],
  ["an end to one of clang's own macros", '#pragma clang diagnostic ignored "-Weverything"\n#undef __LINE__\n'],
  ["a question about its source", "#if __INCLUDE_LEVEL__ == 1\n#endif\n"],
  ["a count of its own", "enum { FIRST = __COUNTER__ };\n"],
  ["an unknown attribute", '__attribute__((section("fast"))) int x(int);\n'],
  ["a definition", "static inline int helper(void) { return 1; }\n"],
  ["a variable", "constant int table[] = {1};\n"],
  ["a warning", "#warning here\n"],
])("a header with %s is not precompiled", async (_, text) => {
  const files = {
    "include/lib.h": `${text}#define STEP 1\n`,
    "lib/x.cl": `#include <lib.h>\nint x(int i) { return i; }\n`,
  };
  expect(await compare(files)).toMatchObject({ different: [], precompiled: 0 });
});

test.each([
  [
    "a struct of the same name",
    {
      "include/lib.h": "#define STEP 1\ntypedef struct s { int a[9]; } s;\n",
      ...twice((name) => `#include <lib.h>\nint ${name}(global s *p, int i) { return p[i].a[i]; }\n`),
    },
  ],
  [
    "a scope of synchronisation",
    {
      "include/lib.h": '#define STEP 1\n#define FENCE __builtin_amdgcn_fence(5, "workgroup")\n',
      "lib/x.cl": `#include <lib.h>\n${first}void x(void) { FENCE; }\n`,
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
  [
    "another source included",
    {
      "include/lib.h": "#undef STEP\n#define STEP 1\n",
      "lib/x.cl": '#include <lib.h>\n#undef STEP\n#define STEP 5\n#define a x\n#include "a.cl"\n',
    },
  ],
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
  [
    "inline assembly",
    {
      "include/nop.h": 'void x(void) { __asm__ volatile("s_nop 0"); }\n',
      "lib/x.cl": `#include <lib.h>\n${first}#include <nop.h>\n`,
    },
  ],
  [
    "a kind of metadata",
    { "lib/x.cl": `#include <lib.h>\n${first}kernel __attribute__((reqd_work_group_size(1, 1, 1))) void x(void) {}\n` },
  ],
  [
    "the same kinds of metadata in another order",
    {
      "lib/x.cl": `#include <lib.h>\n${first}kernel __attribute__((reqd_work_group_size(1, 1, 1))) void x(void) {}\n`,
      "lib/y.cl": "#include <lib.h>\nkernel void y(void) {}\n",
    },
  ],
  [
    "an attribute's metadata",
    {
      "lib/x.cl": `#include <lib.h>\n${first}__attribute__((${llvmMajor >= 19 ? "clspv_libclc_builtin" : "noinline"})) int x(void) { return 1; }\n`,
    },
  ],
  ["a semicolon in its name", { "lib/x;y.cl": builtin("x") }],
  ["a warning in a header", { "include/odd.h": "#warning here\n", "lib/x.cl": `${builtin("x")}#include <odd.h>\n` }],
  ["a warning", { "lib/x.cl": `${builtin("x")}#warning here\n` }],
])("a source with %s gets the plain command's bytes, diagnostics and headers", async (_, files) => {
  expect((await compare(files)).different).toEqual([]);
});

test("a source that reads a header's own name runs alone", async () => {
  const files = {
    "include/name.h": "constant char *name(void) { return __FILE__; }\n",
    "lib/x.cl": "#include <lib.h>\n#include <name.h>\n",
    "lib/y.cl": '#include <lib.h>\n#include "../include/name.h"\n',
  };
  expect(await compare(files)).toMatchObject({ different: [], processes: 3 });
});

test.each([
  ["debug information", ["-g"]],
  ["a flag that names the header", ["-DNAME=__FILE__"]],
  ["another language", ["-x", "c"]],
  ["an option of LLVM's own", ["-mllvm", "-inline-threshold=5"]],
])("a compile with %s runs alone", async (_, flags) => {
  expect(await compare({}, withFlags(...flags))).toMatchObject({ different: [], processes: 8, precompiled: 0 });
});

test("a compile whose front end may not be called directly has no fast route", () => {
  const compile = (direct: boolean) => ({
    resolvedArgs: ["-cc1", "-emit-llvm-bc", "-x", "cl", "src/a.cl"],
    includes: { source: "src/a.cl" },
    frontend: { direct },
  });
  expect(profileOf(compile(true))).toBeDefined();
  expect(profileOf(compile(false))).toBeUndefined();
});

// Only some versions of clang put a kind of metadata into the context for every function, or for an attribute.
test.each([
  ["a function that has it", "define void @f() !mark !0 { ret void, !mark !0 }", false, true],
  ["only an instruction that has it", "define void @f() { ret void, !mark !0 }", false, false],
  ["no function, where every function brings it", "@v = global i32 0, !mark !0", true, false],
])("an object with an extra kind of metadata and %s", async (_, text, isBare, expected) => {
  const traces = (ir: string) => new ObjectTraces(execFileSync(llvmTool("llvm-as"), { input: `${ir}\n!0 = !{}` }));
  // LLVM adds a kind of its own when it reads an instruction's metadata, so the baseline needs some too.
  const [plain, marked] = ["{ ret void }", "!mark !0 { ret void, !mark !0 }"].map((rest) =>
    traces(`define void @f() ${rest}`),
  );
  const baseline = async (attribute?: string) => (attribute || isBare ? marked : plain);
  expect(await isUnmarked(traces(text), { previous: marked, baseline, ordersConstantUses: false })).toBe(expected);
});

test("a warning that names no source is not lost", async () => {
  expect((await compare({}, { ...withFlags("-Wno-such-warning"), precompile: [] })).different).toEqual([]);
});

test("one source's error fails no other", async () => {
  expect((await compareIn(projectOf({ "lib/x.cl": builtin("x", "?") }), true)).different).toEqual([]);
});

test("a wrapper for clang gets every compile as it is", async () => {
  const llvm = prefixWith({ clang: 'case $1 in -cc1) exec "$REAL" "$@" -DOTHER ;; esac\nexec "$REAL" "$@"' });
  const source = projectOf({ "include/lib.h": "#ifdef OTHER\n#define STEP 2\n#else\n#define STEP 1\n#endif\n" });
  expect((await compareRunners({ source, llvm, jobs: 1 })).different).toEqual([]);
});

test("SOURCE_DATE_EPOCH reaches a source that reads the clock", async () => {
  vi.stubEnv("SOURCE_DATE_EPOCH", "1000000000");
  const files = {
    "lib/x.cl": `#include <lib.h>\nconstant char day[] = ${llvmMajor >= 16 ? "__DATE__" : "__TIMESTAMP__"};\n`,
  };
  expect((await compare(files).finally(vi.unstubAllEnvs)).different).toEqual([]);
});

test.each([
  ["beside the tree", (folder: string) => `../${folder.split("/").at(-1)}`, 1],
  ["by way of more `..` than there are folders", (folder: string) => `${"../".repeat(20)}${folder.slice(1)}`, 8],
])("an include folder %s keeps its meaning", async (_, spell, processes) => {
  const vendor = scratch({ "lib.h": "#define STEP 7\n" });
  expect(await compare({}, { includes: [spell(vendor), "include"], precompile: [] })).toMatchObject({
    different: [],
    processes,
  });
});

test("a header that is a link seeks its own includes beside the link", async () => {
  const source = projectOf({
    "include/one/same.h": '#include "term.h"\n',
    "include/one/term.h": "#define TERM 1\n",
    "include/two/term.h": "#define TERM 2\n",
    "lib/x.cl": `${builtin("x")}#include <one/same.h>\nint x2(void) { return TERM; }\n`,
    "lib/y.cl": `${builtin("y")}#include <two/same.h>\nint y2(void) { return TERM; }\n`,
  });
  symlinkSync("../one/same.h", join(source, "include/two/same.h"));
  expect((await compareIn(source)).different).toEqual([]);
});

test("sources behind a link that leaves the tree keep their meaning, and get no object beside them", async () => {
  const source = projectOf({}, { sources: { folders: [], files: ["outer/*.cl"] }, precompile: [] });
  const outer = join(scratch({ "near.h": "#define NEAR 1\n" }), "outer");
  mkdirSync(outer);
  writeFiles(outer, { "x.cl": `#include "../near.h"\n${builtin("x", "NEAR")}`, "y.cl": builtin("y") });
  writeFiles(source, { "near.h": "#define NEAR 2\n" });
  symlinkSync(outer, join(source, "outer"));
  expect((await compareIn(source)).different).toEqual([]);
  expect(readdirSync(outer)).toEqual(["x.cl", "y.cl"]);
});

test("a file with the name of a source's object is neither hidden nor overwritten", async () => {
  const mine = "#define MINE 4\n";
  const source = projectOf({
    "lib/a.bc": mine,
    "lib/a.cl": first + builtin("a"),
    "lib/x.cl": `${builtin("x")}#include "a.bc"\n`,
  });
  expect(await compareIn(source)).toMatchObject({ different: [], processes: 2 });
  expect(readFileSync(`${source}/lib/a.bc`, "utf8")).toBe(mine);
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
