// Installed libclc as its consumers meet it, and the exported Ninja file on a real tree.
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { built, clcforge } from "../support/cli.ts";
import { definitions } from "../support/ir.ts";
import { llvm, realCache } from "../support/real.ts";
import { scratch } from "../support/scratch.ts";
import { releaseArgs } from "../support/upstream.ts";

/** The build folder is gone by the time it returns. */
async function installed(release: number, args: string[], prefix = scratch()) {
  const out = scratch();
  const command = ["install", ...releaseArgs(release), ...realCache(), "-o", out, "--prefix", prefix, ...args];
  const { exitCode, stderr } = await clcforge(command);
  expect(exitCode, stderr).toBe(0);
  rmSync(out, { recursive: true });
  return prefix;
}

async function pkgConfig(prefix: string, question: string) {
  const env = { PKG_CONFIG_LIBDIR: join(prefix, "share/pkgconfig") };
  return (await execa("pkg-config", [question, "libclc"], { env })).stdout.trim();
}

test("23's SPIR-V has libclc.pc and the names that Mesa opens, beside its own", async () => {
  const layouts = ["--layout", "upstream", "--layout", "mesa", "--strict", "-t", "spirv,spirv64"];
  const folder = await pkgConfig(await installed(23, layouts, join(scratch(), "my prefix")), "--variable=libexecdir");
  for (const [old, triple] of [
    ["spirv-mesa3d-.spv", "spirv32-unknown-unknown"],
    ["spirv64-mesa3d-.spv", "spirv64-unknown-unknown"],
  ]) {
    const bytes = readFileSync(join(folder, old));
    expect(bytes.readUInt32LE(0)).toBe(0x07230203);
    expect(bytes.equals(readFileSync(join(folder, triple, "libclc.spv")))).toBe(true);
  }
});

const kernel = "kernel void wave(global float *x) { x[get_local_id(0)] = tanh(x[0]); }\n";

async function expectLinked(release: number, source: string, flags: string[]) {
  const args = ["-x", "cl", "-O2", "-S", "-o", "-", "-"];
  const { stdout } = await execa(join(llvm(release), "bin/clang"), [...flags, ...args], { input: source });
  expect(stdout).toContain("wave:");
  expect(stdout).toContain("s_endpgm");
  expect(stdout).not.toMatch(/tanh|get_local_id/);
}

test("clang compiles a kernel with 19's installed headers and an alias of its amdgcn library", async () => {
  const prefix = await installed(19, ["-t", "amdgcn--"]);
  const library = join(await pkgConfig(prefix, "--variable=libexecdir"), "verde-amdgcn--.bc");
  await expectLinked(19, `#include <clc/clc.h>\n${kernel}`, [
    ...["--target=amdgcn--", "-mcpu=verde", "-nogpulib", "-cl-no-stdinc", await pkgConfig(prefix, "--cflags")],
    ...["-Xclang", "-mlink-builtin-bitcode", "-Xclang", library],
  ]);
});

// Two more amdgcn libraries are too much for every run.
const resourceCases = [
  [22, ["--target=amdgcn-amd-amdhsa", "-nogpulib", "--libclc-lib=amdgcn-amd-amdhsa"]],
  [23, ["--target=amdgcn-amd-amdhsa-llvm"]],
] as const;
for (const [release, flags] of process.env.CLCFORGE_FULL_MATRIX ? resourceCases : []) {
  test(`clang ${release} finds the library in its resource folder`, async () => {
    const prefix = await installed(release, ["-t", "amdgcn", "--layout", "clang"]);
    const folders = [`-resource-dir=${prefix}/lib/clang/${release}`, `-I${llvm(release)}/lib/clang/${release}/include`];
    await expectLinked(release, kernel, [...flags, "-mcpu=gfx900", ...folders]);
  });
}

test("the exported Ninja file gives a build's library", async () => {
  const [request, out] = [[...releaseArgs(19), ...realCache(), "-t", "spirv64"], scratch()];
  await clcforge(["plan", ...request, "--format", "ninja", "-o", out]);
  await execa("ninja", ["-C", out, "-j2"]);
  const { outputs } = await built(request);
  expect(readFileSync(join(out, "spirv64-mesa3d-.spv")).equals(readFileSync(outputs[0].path))).toBe(true);
  expect((await execa("ninja", ["-C", out])).stdout).toContain("no work to do");
});

test("clspv sees the marker of a library that clang 16 built", async () => {
  const [args, prefix] = [["--bundled", "--llvm", llvm(16), ...realCache()], scratch()];
  const { stderr, exitCode } = await clcforge([
    "install",
    ...args,
    "--layout=clspv-flat",
    "--strict",
    "--prefix",
    prefix,
  ]);
  expect(exitCode, stderr).toBe(0);
  expect(stderr).toContain("added clspv's marker as metadata");
  const builtins = (await definitions(join(prefix, "share/clc/clspv--.bc"), llvm(23))).filter(
    ({ isMarked }) => isMarked,
  );
  expect(builtins.length).toBeGreaterThan(100);
  expect(builtins.filter(({ line }) => !line.includes("!clspv_libclc_builtin"))).toEqual([]);
});
