// The value tests on Debian's builds of libclc: known wrong values are found, and mpmath agrees with every failure.
import { join } from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { clcforge } from "../support/cli.ts";
import { debianPackage, llvm, llvmSpirv, realCache, tree } from "../support/real.ts";
import { scratch } from "../support/scratch.ts";
import { tested } from "../support/values.ts";

const library = (release: number, name: string) => [
  ...[join(debianPackage(`libclc-${release}`), "usr/lib/clc", name), "--llvm", llvm(release)],
  ...realCache(),
];
const [amdgcn19, amdgcn22] = [library(19, "amdgcn--amdhsa.bc"), library(22, "amdgcn-amd-amdhsa.bc")];
const filters = (...patterns: string[]) => patterns.flatMap((pattern) => ["--filter", pattern]);

async function expectConfirmed(input: string) {
  const { stdout } = await execa("/usr/bin/python3", [join(import.meta.dirname, "confirm-values.py")], { input });
  const { confirmed, doubts } = JSON.parse(stdout);
  expect(doubts).toEqual([]);
  expect(confirmed).toBeGreaterThan(0);
}

test("19's known wrong values are found, and those of subnormals only when they must be kept", async () => {
  const always = {
    "erfc(float)": "accuracy",
    "tgamma(float)": "accuracy",
    "copysign(half, half)": "accuracy",
    "sinpi(float)": "zero",
  };
  const ifKept = { "fmod(float, float)": "subnormal", "exp(float)": "subnormal" };
  const chosen = [...amdgcn19, ...filters(...Object.keys({ ...always, ...ifKept }))];
  const [flush, keep] = [await tested(chosen), await tested([...chosen, "--subnormals", "keep"])];
  const kinds = (result, signature: string) => result.of(signature).faults.map(({ kind }) => kind);
  for (const [signature, kind] of Object.entries(always)) expect(kinds(flush, signature), signature).toContain(kind);
  for (const [signature, kind] of Object.entries(ifKept))
    expect([kinds(flush, signature), kinds(keep, signature)], signature).toEqual([[], expect.arrayContaining([kind])]);
  await expectConfirmed(flush.stdout);
  await expectConfirmed(keep.stdout);
});

test("22 has mended erfc", async () => {
  const { stdout, exitCode } = await clcforge([
    "test",
    ...amdgcn22,
    "--against",
    amdgcn19[0]!,
    ...filters("erfc(float)"),
  ]);
  expect([exitCode, stdout]).toEqual([0, expect.stringMatching(/^better +erfc\(float\) +fail \(6\d.* ulp\) -> pass/m)]);
});

test("a SPIR-V library runs on what the host supplies for its imports", async () => {
  const { of } = await tested([...library(15, "spirv64-mesa3d-.spv"), ...filters("acos(float4)", "sinpi(float)")]);
  expect([of("acos(float4)").verdict, of("sinpi(float)").faults]).toMatchObject(["pass", [{ kind: "zero" }]]);
});

test.runIf(process.env.CLCFORGE_FULL_MATRIX)("23's clspv library needs a fused mad", async () => {
  const chosen = filters("tgamma(float)", "atan2pi(half, half)", "atan2(half, half)");
  const source = [tree("libclc-23"), "-t", "clspv", "--llvm", llvm(23), ...realCache()];
  const { signatures } = await tested([...source, ...chosen]);
  expect(signatures.map(({ faults }) => faults.some(({ text }) => text.includes("needs a fused mad")))).toEqual([
    true,
    true,
    true,
  ]);
});

const whole = { "19's nvptx64": library(19, "nvptx64--.bc"), "19's amdgcn": amdgcn19, "22's amdgcn": amdgcn22 };

test.runIf(process.env.CLCFORGE_FULL_MATRIX).each(Object.entries(whole))(
  "nine in ten signatures of %s get a verdict of their own",
  async (_, args) => {
    const { counts, signatures, stdout } = await tested(args);
    expect((counts.pass + counts.fail) / signatures.length).toBeGreaterThan(0.9);
    await expectConfirmed(stdout);
  },
);

test("a source's SPIR-V is read back by the translator that --llvm-spirv names, though the compiler is newer", async () => {
  const spirv = { routes: ["backend"], extensions: { SPV_KHR_fma: true } };
  const target = { triple: "spirv64-unknown-unknown", sources: { files: ["a.cl"] }, steps: ["spirv"], spirv };
  const source = scratch({
    "clcforge.json": JSON.stringify({ version: 1, targets: { a: target } }),
    "a.cl": "__attribute__((overloadable)) float fdim(float x, float y) { return __builtin_fmaf(x, y, x); }\n",
  });
  const args = [source, "--llvm", llvm(23), "--llvm-spirv", llvmSpirv(22), "--samples", "100", "-v", ...realCache()];
  const { stdout, stderr } = await clcforge(["test", ...args]);
  expect([stdout, stderr]).toEqual([
    expect.stringContaining("1 failed"),
    expect.stringContaining(`${llvmSpirv(22)} -r`),
  ]);
});
