// `diff` between our builds of libclc 19 and Debian's.
import { join } from "node:path";
import { expect, test } from "vitest";
import { built, clcforge } from "../support/cli.ts";
import { debianPackage, llvm, realCache, tree } from "../support/real.ts";

async function againstDebian(target: string, ...args: string[]) {
  const { out } = await built([tree("libclc-19"), "-t", target, "--llvm", llvm(19), ...realCache(), ...args]);
  const debian = join(debianPackage("libclc-19"), "usr/lib/clc");
  return clcforge(["diff", join(out, `${target}.bc`), join(debian, `${target}.bc`), "--llvm", llvm(19)]);
}

test("finds nothing for amdgcn", async () => {
  expect(await againstDebian("amdgcn--amdhsa")).toMatchObject({ exitCode: 0, stdout: "The libraries are equal." });
});

test("explains nvptx by the PTX version alone", async () => {
  // What clang chooses by itself on a machine with CUDA. Debian's builders have none.
  const { exitCode, stdout } = await againstDebian("nvptx64--nvidiacl", "--clang-arg=--cuda-feature=+ptx85");
  expect(stdout).toMatch(/^The libraries differ:\n {2}exports with changed attributes: \d{4}\n\n/);
  expect(stdout).toMatch(/ and \d{4} more\n {4}- "target-features"="\+ptx85"\n {4}\+ "target-features"="\+ptx42"$/);
  expect(exitCode).toBe(1);
});
