// `verify` of a library that comes with no description.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { compile, spirvSample } from "../formats/samples.ts";
import { clcforge } from "../support/cli.ts";
import { llvmPrefix } from "../support/llvm.ts";
import { scratch } from "../support/scratch.ts";
import { mesaFamilies, stubsOf } from "../support/stubs.ts";

const overload = "__attribute__((overloadable))";

function fileOf(bytes: Uint8Array) {
  const path = join(scratch(), "library");
  writeFileSync(path, bytes);
  return path;
}

async function verified(bytes: Uint8Array, ...args: string[]) {
  const { stdout, stderr, exitCode } = await clcforge([
    "verify",
    fileOf(bytes),
    "--llvm",
    llvmPrefix,
    "--json",
    ...args,
  ]);
  expect(stdout, stderr).not.toBe("");
  const [{ findings, warnings }] = JSON.parse(stdout).libraries;
  const names = (list) => list.map(({ check, symbol }) => (symbol ? `${check}:${symbol}` : check));
  return { exitCode, findings: names(findings), warnings: names(warnings) };
}

const calling = (callee: string) =>
  `${overload} float ${callee}(float); ${overload} float erf(float x) { return ${callee}(x); }`;

test.each([
  ["SPIR-V", (source: string) => spirvSample(source)],
  ["spir bitcode", (source: string) => compile(source)],
  ["nvptx bitcode", (source: string) => compile(source, "nvptx64--")],
])("a missing helper fails %s, and a standard builtin that its consumer supplies does not", async (_, make) => {
  expect(await verified(make(calling("__clc_lost")))).toMatchObject({
    exitCode: 1,
    findings: ["unresolved:_Z10__clc_lostf"],
  });
  expect(await verified(make(calling("floor")))).toEqual({ exitCode: 0, findings: [], warnings: [] });
});

test("SPIR-V is held to Mesa's rules, and only with --layout to Mesa's list", async () => {
  expect(
    (await verified(spirvSample(calling("exp2") + `${overload} float log2(float x) { return __builtin_log2f(x); }`)))
      .findings,
  ).toEqual(["cycles:_Z4log2f"]);
  expect((await verified(spirvSample(calling("floor")), "--layout", "mesa")).findings).toContain("exports:sin");
  for (const triple of ["spir--", "spir64--"])
    expect((await verified(spirvSample(stubsOf(mesaFamilies), triple), "--layout", "mesa")).exitCode).toBe(0);
});

test("a pinned code object version is shown by verify and inspect", async () => {
  const library = (version: string) =>
    compile(calling("floor"), "amdgcn-amd-amdhsa", ["-nogpulib", "-Xclang", `-mcode-object-version=${version}`]);
  expect(await verified(library("5"))).toEqual({ exitCode: 0, findings: [], warnings: ["codeObject"] });
  expect((await verified(library("5"), "--strict")).exitCode).toBe(1);
  expect((await clcforge(["inspect", fileOf(library("5"))])).stdout).toContain("code object version 5");
  expect((await verified(library("none"))).warnings).toEqual([]);
});

test("every builtin that the back end cannot compile is named, with those that call it", async () => {
  const source = `static __attribute__((noinline)) float helper(float x) { return __builtin_cosf(x); }
    ${overload} float native_log10(float x) { return __builtin_log10f(x); }
    ${overload} float native_exp(float x) { return __builtin_expf(x); }
    ${overload} float fabs(float x) { return __builtin_fabsf(x); }
    ${overload} float native_cos(float x) { return helper(x); }
    ${overload} float native_powr(float x, float y) { return __builtin_powf(x, y); }`;
  const { warnings } = await verified(compile(source, "nvptx64--", ["-O2"]));
  expect(warnings.sort()).toEqual(
    ["_Z10native_cosf", "_Z10native_expf", "_Z11native_powrff", "_Z12native_log10f"].map((name) => `backEnd:${name}`),
  );
});

test("options that only a source has are refused for a file, and --layout for a source", async () => {
  expect((await clcforge(["verify", fileOf(compile(calling("floor"))), "-t", "x"])).stderr).toContain(
    "-t is for a source",
  );
  expect((await clcforge(["verify", "--bundled", "--layout", "mesa"])).stderr).toContain(
    "--layout is for one library's file",
  );
});
