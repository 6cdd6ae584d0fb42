// What `doctor` would install for the bundled library on a machine with no LLVM, which is never the tests' own machine.
import { join } from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import { examine } from "../../cli/api/doctor/readiness.ts";
import { writeScript } from "../faults/toolchains.ts";
import { scratch } from "../support/scratch.ts";

vi.mock("../../cli/toolchain/discover.ts", async (original) => ({
  ...(await original<object>()),
  findLlvm: async () => [],
}));
afterEach(() => void vi.unstubAllEnvs());

async function llvmPackagesFrom(catalogue: string[], options = {}) {
  const bin = scratch();
  writeScript(join(bin, "apt-get"), "exit 1");
  writeScript(join(bin, "apt-cache"), `printf '%s - a package\\n' ${catalogue.join(" ")}`);
  vi.stubEnv("PATH", bin);
  const { commands } = (await examine({ bundled: true, cacheDir: scratch(), ...options })).report;
  return commands.flat().filter((word) => /^(clang|llvm)/.test(word));
}

const debian12 = ["clang-14", "clang-15", "clang-16", "clang-19", "clang-22", "llvm-spirv-14", "llvm-spirv-15"];
const with23 = [...debian12, "clang-23"];

test.each([
  ["the newest LLVM that has a translator", debian12, {}, ["clang-15", "llvm-15", "llvm-spirv-15"]],
  ["an LLVM whose back end serves, alone", with23, {}, ["clang-23", "llvm-23"]],
  ["a translator that is asked for", with23, { spirvRoute: "translator" }, ["clang-15", "llvm-15", "llvm-spirv-15"]],
  ["the newest LLVM if no target is SPIR-V", debian12, { targets: ["clspv"] }, ["clang-22", "llvm-22"]],
])("a machine with no LLVM gets %s", async (_, catalogue, options, packages) => {
  expect(await llvmPackagesFrom(catalogue, options)).toEqual(packages);
});
