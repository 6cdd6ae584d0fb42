// The real LLVM that tests use. A missing tool fails the test that needs it.
import { execFileSync } from "node:child_process";
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";

function installedPrefix() {
  const prefixes = readdirSync("/usr/lib")
    .filter((name) => /^llvm-\d+$/.test(name))
    .map((name) => ({ prefix: join("/usr/lib", name), major: Number(name.slice(5)) }))
    .filter(({ prefix, major }) => existsSync(join(prefix, "bin/clang")) && existsSync(`/usr/bin/llvm-spirv-${major}`))
    .sort((a, b) => b.major - a.major);
  if (!prefixes[0]) throw new Error("no LLVM with llvm-spirv is installed; run `npm start` once");
  return prefixes[0].prefix;
}

/** The prefix of the toolchain for tests that work with any version. */
export const llvmPrefix = process.env.CLCFORGE_TEST_LLVM ?? installedPrefix();

export const llvmTool = (name: string, prefix = llvmPrefix) => join(prefix, "bin", name);

export const llvmMajor = Number(
  /version (\d+)/.exec(execFileSync(llvmTool("clang"), ["--version"], { encoding: "utf8" }))![1],
);

export const translator = process.env.CLCFORGE_TEST_TRANSLATOR ?? `/usr/bin/llvm-spirv-${llvmMajor}`;
