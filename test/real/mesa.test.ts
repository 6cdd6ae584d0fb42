// Libraries in the place of Mesa's own libclc, on Mesa's device for the processor.
import { readFileSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { describe, expect, test } from "vitest";
import { spirvSample } from "../formats/samples.ts";
import { built, clcforge } from "../support/cli.ts";
import { realCache } from "../support/real.ts";
import { scratch } from "../support/scratch.ts";
import { mesaFamilies } from "../support/stubs.ts";
import { releaseArgs } from "../support/upstream.ts";
import { tested } from "../support/values.ts";

const filters = (...patterns: string[]) => patterns.flatMap((pattern) => ["--filter", pattern]);
const inMesa = (library: string, args: string[], env = {}) =>
  tested([library, "--on", "mesa", "--samples", "2000", ...realCache(), ...args], { env });
const kindsOf = ({ faults }) => faults.map(({ kind }) => kind);
const scalarFloats = filters(
  ...["*(float)", "*(float, float)", "*(float, float, float)", "*(float, int)", "*(float, __global *)"],
  ...["*(float, float, __global *)", "mad_sat(int, *)", "async*(* float*, *)"],
);

describe.each(process.env.CLCFORGE_FULL_MATRIX ? [19, 21, 22, 23] : [22, 23])("libclc %i", (release) => {
  const args = () => [...releaseArgs(release), ...realCache(), "-t", "spirv64"];

  test("as installed, answers a call of each family that Mesa takes", async () => {
    const prefix = scratch();
    const installed = await clcforge(["install", ...args(), "--prefix", prefix, "--layout", "mesa", "--strict"]);
    expect(installed.exitCode, installed.stderr).toBe(0);
    const { signatures, of } = await inMesa(join(prefix, "share/clc/spirv64-mesa3d-.spv"), scalarFloats);
    expect(signatures.map(({ family }) => family)).toEqual(expect.arrayContaining([...mesaFamilies]));
    // Every release has wrong values, but each builtin must give some that are right.
    const unanswered = signatures.filter(
      (each) => each.judged <= each.wrong && each.reason !== "the specification sets no bound to hold it to",
    );
    expect(unanswered).toEqual([]);
    expect(signatures.flatMap(kindsOf).filter((kind) => ["crash", "hang", "link"].includes(kind))).toEqual([]);
    expect(["sin(float)", "exp(float)"].map((text) => of(text).verdict)).toEqual(["pass", "pass"]);
    // This Mesa does not fuse mad, without which 23's own tgamma is far off.
    if (release === 23) expect(of("tgamma(float)").verdict).toBe("pass");
  });

  const cause = { 22: "__clc_flush_denormal_if_not_supported", 23: "SPV_KHR_fma" }[release];
  if (!cause) return;
  test("as published, fails in Mesa and is not installed for it", async () => {
    const { out, outputs } = await built([...args(), "--as-published"]);
    const run = await clcforge(["test", outputs[0].path, "--on", "mesa", ...filters("sin(float)"), ...realCache()]);
    expect([run.exitCode, run.stdout + run.stderr]).toEqual([1, expect.stringMatching(/FAIL sin|cannot load/)]);
    const { exitCode, stderr } = await clcforge(["install", "--from", out, "--prefix", scratch(), "--layout", "mesa"]);
    expect([exitCode, stderr]).toEqual([2, expect.stringMatching(new RegExp(`${cause}.*without --as-published`))]);
  });
});

test("the bundled library, as installed, passes", async () => {
  const [prefix, args] = [scratch(), [...releaseArgs(19, "--bundled"), ...realCache(), "-t", "spirv64"]];
  const installed = await clcforge(["install", ...args, "--prefix", prefix, "--layout", "mesa", "--strict"]);
  expect(installed.exitCode, installed.stderr).toBe(0);
  const chosen = process.env.CLCFORGE_FULL_MATRIX ? [] : scalarFloats;
  const { signatures, exitCode } = await inMesa(join(prefix, "share/clc/spirv64-mesa3d-.spv"), chosen);
  expect(signatures.map(({ family }) => family)).toEqual(expect.arrayContaining([...mesaFamilies]));
  expect(signatures.filter(({ verdict }) => verdict === "fail")).toEqual([]);
  expect(exitCode).toBe(0);
});

describe("a library of a few builtins", () => {
  const overload = "__attribute__((overloadable))";
  const step = (body: string) => `${overload} float step(float edge, float x) { return ${body}; }`;
  const [right, planted] = [step("x < edge ? 0.0f : 1.0f"), step("x <= edge ? 0.0f : 1.0f")];
  const fileOf = (source: string) => join(scratch({ "library.spv": spirvSample(source) }), "library.spv");
  const onlyStep = filters("step(float, float)");

  test("it is that file that runs, though another of the same path and time ran before with the shader cache on", async () => {
    const path = fileOf(right);
    const env = { MESA_SHADER_CACHE_DISABLE: "false", MESA_SHADER_CACHE_DIR: scratch() };
    utimesSync(path, 1e9, 1e9);
    expect((await inMesa(path, onlyStep, env)).counts).toMatchObject({ pass: 1, fail: 0 });
    writeFileSync(path, spirvSample(planted));
    utimesSync(path, 1e9, 1e9);
    expect((await inMesa(path, onlyStep, env)).counts).toMatchObject({ pass: 0, fail: 1 });
  });

  test("a builtin that is missing, lacks a helper or hangs fails alone", async () => {
    const source = `${right}
      float __lost(float);
      ${overload} float sin(float x) { return __lost(x); }
      ${overload} float exp2(float x) { return __builtin_exp2f(x); }`;
    const chosen = filters("cos(float)", "sin(float)", "exp2(float)", "step(float, float)", "step(half, half)");
    const { of, exitCode } = await inMesa(fileOf(source), chosen, { CLCFORGE_DEVICE_SECONDS: "5" });
    for (const text of ["cos(float)", "sin(float)", "exp2(float)"])
      expect(kindsOf(of(text)), text).toEqual([expect.stringMatching(/^(link|crash|hang)$/)]);
    expect([of("step(float, float)").verdict, exitCode]).toEqual(["pass", 1]);
  });

  test("a kit holds the library, and run calls it too", async () => {
    const [library, kit] = [fileOf(planted), scratch()];
    await clcforge(["test", library, "--on", "mesa", "--kit", kit, ...onlyStep, ...realCache()]);
    await execa(join(kit, "run"), ["results"], { cwd: kit });
    expect((await tested([library, "--results", join(kit, "results"), ...realCache()])).counts.fail).toBe(1);
    const { stdout } = await clcforge(["run", library, "--on", "mesa", "step(1.0f, 1.0f)", ...realCache()]);
    expect(stdout).toMatch(/= 0 .*right value 1 .*wrong/);
  });

  test("a builtin that is Mesa's own is refused as such", async () => {
    const { exitCode, stderr } = await clcforge(["run", fileOf(right), "--on", "mesa", "fabs(1.0f)", ...realCache()]);
    expect([exitCode, stderr]).toEqual([2, expect.stringContaining("Mesa has its own code for 'fabs'")]);
  });

  test("one that Mesa cannot load fails at once", async () => {
    const bytes = readFileSync(fileOf(right));
    // The bound on the module's ids.
    bytes.writeUInt32LE(2, 12);
    const path = join(scratch({ "library.spv": bytes }), "library.spv");
    const { exitCode, stderr } = await clcforge(["test", path, "--on", "mesa", ...realCache()]);
    expect([exitCode, stderr]).toEqual([1, expect.stringContaining("cannot load 'library.spv'")]);
  });
});
