// Mesa's OpenCL driver runs kernels on the CPU against our SPIR-V build of libclc 19.
// Needs Debian 12's mesa-opencl-icd and ocl-icd-opencl-dev, and user namespaces.
import { join } from "node:path";
import { execa } from "execa";
import { beforeAll, expect, test } from "vitest";
import { built } from "../support/cli.ts";
import { llvmTool } from "../support/llvm.ts";
import { llvm, llvmSpirv, tree } from "../support/real.ts";
import { scratch } from "../support/scratch.ts";

// The errors that the OpenCL C specification allows in single precision, in units in the last place.
// prettier-ignore
const allowed = {
  sin: 4, cos: 4, tan: 5, asin: 4, acosh: 4, atan: 5, tanh: 5, exp: 3, expm1: 3, log: 3, log1p: 2, erf: 16, cbrt: 2,
  pow: 16, atan2: 6, hypot: 4, fmod: 0,
};
const host = join(scratch(), "host");

beforeAll(async () => {
  await execa(llvmTool("clang"), [join(import.meta.dirname, "mesa-host.c"), "-o", host, "-lOpenCL", "-lm"]);
});

// Mesa has the library's path compiled in, so ours is mounted over it, for this one process.
function runAgainst(library: string) {
  const script = 'mount --bind "$1" /usr/lib/clc/spirv64-mesa3d-.spv && exec "$2"';
  const env = {
    OCL_ICD_VENDORS: "/etc/OpenCL/vendors/rusticl.icd",
    RUSTICL_ENABLE: "llvmpipe",
    LP_CL: "1",
    MESA_SHADER_CACHE_DISABLE: "true",
  };
  return execa("unshare", ["--map-root-user", "--mount", "sh", "-c", script, "sh", library, host], {
    env,
    reject: false,
  });
}

test("results agree with the host's math library", async () => {
  const { outputs } = await built([
    tree("libclc-19"),
    "-t",
    "spirv64",
    "--llvm",
    llvm(19),
    "--llvm-spirv",
    llvmSpirv(19),
  ]);
  const { exitCode, stdout, stderr } = await runAgainst(outputs[0].path);
  expect(exitCode, stderr).toBe(0);
  const errors = Object.fromEntries(stdout.split("\n").map((line) => line.split(" ")));
  expect(Object.keys(errors)).toEqual(Object.keys(allowed));
  for (const [name, limit] of Object.entries(allowed)) expect(Number(errors[name]), name).toBeLessThanOrEqual(limit);
});

test("with an empty file in its place there is no device, so it is our library that Mesa reads", async () => {
  const { stderr } = await runAgainst(join(scratch({ "empty.spv": "" }), "empty.spv"));
  expect(stderr).toContain("finding a device failed");
});
