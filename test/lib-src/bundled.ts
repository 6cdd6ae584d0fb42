// Builds the bundled library with the real command, and reads the results with LLVM's own tools.
import { execFileSync } from "node:child_process";
import { built } from "../support/cli.ts";
import { llvmPrefix, llvmTool } from "../support/llvm.ts";

const { CLCFORGE_TEST_CACHE: shared } = process.env;

/** Several files need the same targets, so they share the compiles if the run has a cache for that. */
export const bundledWith = (prefix = llvmPrefix) => [
  "--bundled",
  "--llvm",
  prefix,
  ...(shared ? ["--cache-dir", shared] : []),
];

/** Gives the output folder. */
export async function buildBundled(targets: string[], args: string[] = [], prefix = llvmPrefix): Promise<string> {
  return (await built([...bundledWith(prefix), "-t", targets.join(), ...args])).out;
}

export const output = (program: string, args: string[]) =>
  execFileSync(program, args, { encoding: "utf8", maxBuffer: Infinity });

export function symbols(file: string, kind: "defined" | "undefined", prefix?: string) {
  return output(llvmTool("llvm-nm", prefix), [`--${kind}-only`, "--just-symbol-name", file])
    .split("\n")
    .filter(Boolean);
}

export const disassemble = (file: string, prefix?: string) => output(llvmTool("llvm-dis", prefix), [file, "-o", "-"]);
