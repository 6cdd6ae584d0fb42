// A release's own CMake gives the commands of clcforge's description, whatever the machine has of LLVM.
import { expect, test } from "vitest";
import { bareLlvm } from "../describe/small-tree.ts";
import { clcforge } from "../support/cli.ts";
import { copyOf, replacing } from "../support/patches.ts";
import { llvm, realCache, tree } from "../support/real.ts";

const releases = process.env.CLCFORGE_FULL_MATRIX ? [15, 16, 17, 18, 19, 21, 22, 23] : [17, 22, 23];

async function described(source: string, prefix: string) {
  const args = ["describe", source, "--llvm", prefix, "-t", "clspv", ...realCache()];
  const { exitCode, stdout, stderr } = await clcforge(args);
  expect(exitCode, stderr).toBe(0);
  return JSON.parse(stdout);
}

test.each(releases)("libclc %i is described alike with LLVM's development files and without", async (release) => {
  const source = tree(`libclc-${release}`);
  const description = await described(source, llvm(release));
  // Nothing differs from the release, and nothing would make a build ask CMake again.
  expect(description).toEqual({ version: 1, extends: `libclc-${release}`, cmake: { inputs: expect.any(Object) } });
  expect(await described(source, bareLlvm(llvm(release)))).toEqual(description);
});

test("a patch that gives LLVM's headers to the compiles is followed", async () => {
  const source = copyOf(17);
  replacing("CMakeLists.txt", "-fno-builtin", "$& -I${LLVM_INCLUDE_DIRS}")(source);
  const { targets } = await described(source, llvm(17));
  expect(JSON.stringify(targets["clspv--"].includes)).toContain(`${llvm(17)}/include`);
});

test("the stand-in refuses a setting of LLVM's that a tree's own language would take", async () => {
  const source = copyOf(17);
  replacing("CMakeLists.txt", /^include_directories.*/m, "$&\nadd_definitions(-DHOST=${LLVM_HOST_TRIPLE})")(source);
  await expect(described(source, bareLlvm(llvm(17)))).rejects.toThrow("reads LLVM_HOST_TRIPLE");
});
