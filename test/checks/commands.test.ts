// verify, inspect, diff and the checks of a build, through the built command on a small project.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { compile } from "../formats/samples.ts";
import { built, clcforge } from "../support/cli.ts";
import { llvmMajor, llvmPrefix } from "../support/llvm.ts";
import { scratch, writeFiles } from "../support/scratch.ts";

const header = "#define OVERLOAD __attribute__((overloadable))\nOVERLOAD float __clc_log(float);\n";
const builtin = (text: string) => `#include "lib.h"\n${text}\n`;
const llvm = ["--llvm", llvmPrefix];

function project(files: Record<string, string> = {}, checks = {}) {
  const common = {
    sources: { folders: ["lib"] },
    inliningMacro: { name: "DEF" },
    checks: { helpers: ["__clc_*"], mangled: true, ...checks },
  };
  const targets = {
    clspv: { extends: "clspv", triple: "spir--", ...common },
    spirv: { extends: "spirv", triple: "spir64--", ...common },
  };
  return scratch({
    "clcforge.json": JSON.stringify({ version: 1, extends: "families", targets }),
    "lib/SOURCES": "acos.cl\nlog.cl\n",
    "lib/lib.h": header,
    "lib/acos.cl": builtin("DEF OVERLOAD float acos(float x) { return __clc_log(x); }"),
    "lib/log.cl": builtin("DEF OVERLOAD float __clc_log(float x) { return x * x; }"),
    ...files,
  });
}

const misspelt = { "lib/log.cl": builtin("DEF OVERLOAD float __clc_lgo(float x) { return x * x; }") };
const build = (source: string, ...args: string[]) =>
  clcforge(["build", source, "-o", join(source, "out"), ...llvm, ...args]);
const verify = (source: string, ...args: string[]) =>
  clcforge(["verify", source, "-o", join(source, "out"), ...llvm, ...args]);

describe("a build", () => {
  test("checks each library once, and verify agrees", async () => {
    const source = project();
    expect((await build(source)).stderr).toMatch(/clspv: check$/m);
    expect((await built([source, ...llvm])).actions.run).toBe(0);
    expect(await verify(source)).toMatchObject({ exitCode: 0, stdout: expect.stringMatching(/bc': ok\n.*spv': ok$/) });
  });

  test.each([
    ["clspv", misspelt, "nothing defines '__clc_log(float)', and 'acos(float)' needs it"],
    ["spirv", misspelt, "nothing defines '__clc_log(float)', and 'acos(float)' needs it"],
    [
      "clspv",
      { "lib/acos.cl": builtin("OVERLOAD float acos(float x) { return x; }") },
      "'acos(float)' lacks the marker clspv_libclc_builtin",
    ],
    ["clspv", { "lib/acos.cl": builtin("DEF float acos(float x) { return x; }") }, "'acos' is not overloadable"],
  ])("of %s with fault %# fails, names the source and delivers nothing", async (target, files, message) => {
    const source = project(files);
    const { exitCode, stderr } = await build(source, "-t", target);
    expect(stderr).toContain(`${message} (${source}/lib/acos.cl)`);
    expect(exitCode).toBe(1);
    expect(["clspv.bc", "spirv.spv"].filter((name) => existsSync(join(source, "out", name)))).toEqual([]);
  });

  test("with --no-verify delivers a faulty library, which verify then finds", async () => {
    const source = project(misspelt);
    expect((await build(source, "-t", "clspv", "--no-verify")).exitCode).toBe(0);
    const { exitCode, stdout } = await verify(source, "--json");
    expect(exitCode).toBe(1);
    expect(JSON.parse(stdout)).toMatchObject({
      ok: false,
      absent: [join(source, "out/spirv.spv")],
      libraries: [{ findings: [{ check: "unresolved", symbol: "_Z9__clc_logf", neededBy: "_Z4acosf", known: false }] }],
    });
    expect(await verify(source, "-t", "spirv")).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining("there is no"),
    });
  });

  test("warns of a known defect every time and delivers, while verify fails", async () => {
    const source = project(misspelt, { knownDefects: { unresolved: ["__clc_log(float)"] } });
    for (let round = 0; round < 3; round++) {
      const { exitCode, stderr } = await build(source, "-t", "clspv");
      expect(stderr).toMatch(/^warning: 'clspv.bc': nothing defines '__clc_log\(float\)'.*known defect/m);
      expect(exitCode).toBe(0);
    }
    expect(await verify(source, "-t", "clspv")).toMatchObject({
      exitCode: 1,
      stdout: expect.stringContaining("known defect"),
    });
  });

  test("checks again when the expectations change", async () => {
    const source = project(misspelt, { imports: ["__clc_log"] });
    expect((await build(source, "-t", "clspv")).exitCode).toBe(0);
    writeFiles(source, { "clcforge.json": readFileSync(join(project(), "clcforge.json")) });
    expect((await build(source, "-t", "clspv")).exitCode).toBe(1);
  });

  test("holds the library to the policy that --inlining asks for", async () => {
    const source = project();
    expect((await build(source, "-t", "clspv", "--inlining", "always")).exitCode).toBe(0);
    expect((await verify(source, "--inlining", "always")).exitCode).toBe(0);
    expect((await verify(source)).stdout).toContain("'acos(float)' is not noinline");
  });

  test("names a function that is defined twice, and both files", async () => {
    const again = builtin("DEF OVERLOAD float acos(float x) { return 0; }");
    const source = project({ "lib/SOURCES": "acos.cl\nlog.cl\nagain.cl\n", "lib/again.cl": again });
    const { exitCode, stderr } = await build(source, "-t", "clspv");
    expect(stderr).toContain(`'acos(float)' is defined in '${source}/lib/acos.cl' and '${source}/lib/again.cl'`);
    expect(exitCode).toBe(1);
  });

  test("warns of a new source that no list names, but not of one that is included", async () => {
    const log = builtin('#include "part.cl"');
    const source = project({ "lib/log.cl": log, "lib/part.cl": "DEF OVERLOAD float __clc_log(float x) { return x; }" });
    for (let round = 0; round < 2; round++)
      expect((await build(source, "-t", "clspv")).stderr).not.toContain("warning");
    writeFiles(source, { "lib/math/new.cl": "" });
    const { exitCode, stderr } = await build(source, "-t", "clspv");
    expect(stderr).toContain(
      `warning: no list names '${source}/lib/math/new.cl', so it is not built; add it to '${source}/lib/SOURCES'`,
    );
    expect(exitCode).toBe(0);
  });
});

const source = `#define OVERLOAD __attribute__((overloadable))
  OVERLOAD float fabs(float);
  OVERLOAD __attribute__((noinline)) float sin(float x) { return fabs(x); }
  OVERLOAD float sin(int x) { return x; }
  OVERLOAD float cos(float x) { return x + 1; }`;
const libraryOf = (text: string) => compile(text, "spir64--", ["-O1"]);
const cwd = scratch({
  "a.bc": libraryOf(source),
  "b.bc": libraryOf(source.replace("x + 1", "x + 2").replace("sin(int", "tan(int")),
  "cut.bc": libraryOf(source).subarray(0, 1000),
  "text.bc": "not a library\n",
});

describe("inspect", () => {
  test("sums a library up", async () => {
    const { stdout } = await clcforge(["inspect", "a.bc"], { cwd });
    expect(stdout).toMatch(
      new RegExp(`^Target: +spir64-unknown-unknown, 64-bit pointers\nProducer: +LLVM ${llvmMajor}\\.`, "m"),
    );
    expect(stdout).toContain("Exports: 3 in 2 families\n  cos, sin (2)\n");
    expect(stdout).toMatch(/^Imports: 1,.*\n {2}fabs$/m);
    expect(stdout).toMatch(/^ {2}1 {2}noinline$/m);
  });

  test("lists what a filter selects", async () => {
    expect((await clcforge(["inspect", "a.bc", "--filter", "c*"], { cwd })).stdout).toMatch(/cos\(float\) +_Z3cosf/);
    const summary = JSON.parse((await clcforge(["inspect", "a.bc", "--filter", "sin", "--json"], { cwd })).stdout);
    expect(summary).toMatchObject({
      imports: [],
      families: [{ family: "sin", exports: [{ signature: "sin(float)" }, { signature: "sin(int)" }] }],
    });
  });
});

describe("diff", () => {
  test("exits with 0 for equal libraries", async () => {
    expect(await clcforge(["diff", "a.bc", "a.bc"], { cwd })).toMatchObject({
      exitCode: 0,
      stdout: "The libraries are equal.",
    });
  });

  test("exits with 1 and gives a summary, then the differences", async () => {
    const { exitCode, stdout } = await clcforge(["diff", "a.bc", "b.bc"], { cwd });
    expect(stdout).toMatch(
      /^The libraries differ:\n {2}exports added: 1\n {2}exports removed: 1\n {2}exports with changed body: 1\n/,
    );
    expect(stdout).toMatch(/cos\(float\), from line \d+\n {4}- .*1\.0.*\n {4}\+ .*2\.0/);
    expect(exitCode).toBe(1);
    const { symbols } = JSON.parse((await clcforge(["diff", "a.bc", "b.bc", "--json"], { cwd })).stdout);
    expect(symbols).toContainEqual({ name: "_Z3tani", signature: "tan(int)", role: "export", change: "added" });
  });
});

test.each([
  ["cut.bc", "the bitcode is truncated"],
  ["text.bc", "it is not LLVM bitcode, SPIR-V or an archive of them"],
  ["none.bc", "there is no such file"],
  [".", "it is a folder"],
])("%s gets one line with the cause", async (file, cause) => {
  for (const args of [
    ["inspect", file],
    ["diff", "a.bc", file],
  ]) {
    expect(await clcforge(args, { cwd })).toMatchObject({
      exitCode: 2,
      stdout: "",
      stderr: `clcforge: cannot read '${file}': ${cause}`,
    });
  }
});

test("verify refuses a truncated library in one line", async () => {
  const folder = project({ "out/clspv.bc": "" });
  writeFileSync(join(folder, "out/clspv.bc"), readFileSync(join(cwd, "cut.bc")));
  expect(await verify(folder)).toMatchObject({
    exitCode: 2,
    stderr: `clcforge: cannot read '${folder}/out/clspv.bc': the bitcode is truncated`,
  });
});
