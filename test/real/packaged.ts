// What the tests of the packaged clcforge share.
import { cpSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { expect } from "vitest";
import { repository } from "../support/cli.ts";
import { debianPackage, realCache } from "../support/real.ts";
import { scratch } from "../support/scratch.ts";
import { releaseArgs } from "../support/upstream.ts";

// Under `npm run`, npm's variables would point the inner npm at this checkout.
const cleanEnv = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^npm_(?!config_(registry|cache|userconfig))/.test(name)),
);
export const run = (cwd: string, command: string[], env = {}) =>
  execa(command[0], command.slice(1), { cwd, env: { ...cleanEnv, ...env }, extendEnv: false });

/** The working files, as a fresh clone would have them. */
export async function checkOut(folder: string) {
  const { stdout } = await run(repository, ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]);
  for (const name of stdout.split("\0").filter((name) => name && existsSync(join(repository, name))))
    cpSync(join(repository, name), join(folder, name));
}

export async function expectToBuild(command: string[]) {
  const cwd = scratch();
  await run(cwd, [...command, "build", "--bundled", "-t", "clspv", "-o", "bundled", ...realCache()]);
  await run(cwd, [...command, "install", ...releaseArgs(22), "-t", "spirv64", "--prefix", "usr", ...realCache()]);
  expect(readFileSync(join(cwd, "bundled/clspv.bc")).subarray(0, 2).toString()).toBe("BC");
  expect(readFileSync(join(cwd, "usr/share/clc/spirv64-mesa3d-.spv")).readUInt32LE()).toBe(0x07230203);
  const described = await run(cwd, [...command, "describe", ...releaseArgs(22), "-t", "clspv", ...realCache()]);
  expect(JSON.parse(described.stdout).extends).toBe("libclc-22");
  const tested = await run(cwd, [...command, "test", "bundled/clspv.bc", "--filter", "fma(float, *", ...realCache()]);
  expect(tested.stdout).toContain("1 passed, 0 failed");
  const own = await run(cwd, [
    ...command,
    "test",
    "--bundled",
    "-t",
    "clspv",
    "--filter",
    "sin(float)",
    ...realCache(),
  ]);
  expect(own.stdout).toContain("1 passed, 0 failed");
  // The vendors' rules are a file of their own.
  const ocml = join(debianPackage("rocm-device-libs"), "usr/lib/x86_64-linux-gnu/amdgcn/bitcode/ocml.bc");
  const vendors = await run(cwd, [...command, "test", ocml, "--filter", "sin(float)", ...realCache()]);
  expect(vendors.stdout).toContain("1 passed, 0 failed");
}
