// Libraries to test the values of, and the command that does it.
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { jsonOf, type RunOptions } from "./cli.ts";
import { llvmTool } from "./llvm.ts";
import { scratch } from "./scratch.ts";

const prelude = `#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#define B __attribute__((overloadable))
`;

/** Compiles OpenCL C, in which `B` marks a builtin, and gives the bitcode's path. */
export function libraryOf(source: string, { triple = "spir64--", name = "library.bc", flags = [] as string[] } = {}) {
  const cwd = scratch({ "library.cl": prelude + source });
  const target = triple ? [`--target=${triple}`, "-nogpulib"] : [];
  const all = [...target, "-O1", "-cl-std=CL1.2", "-fno-builtin", "-w", ...flags, "-c", "-emit-llvm"];
  execFileSync(llvmTool("clang"), [...all, "library.cl", "-o", name], { cwd });
  return join(cwd, name);
}

/** `clcforge test --json`, which must give a result. `signatures` are those of all its libraries. */
export async function tested(args: string[], options?: RunOptions) {
  const { exitCode, stdout, stderr } = await jsonOf("test", args, options);
  if (!stdout) throw new Error(`clcforge test ${args.join(" ")} exited with ${exitCode}:\n${stderr}`);
  const result = JSON.parse(stdout);
  const signatures = result.libraries.flatMap((library) => library.signatures);
  const of = (text: string) => signatures.find(({ signature }) => signature === text);
  return { ...result, exitCode, stdout, signatures, of };
}
