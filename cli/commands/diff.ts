import type { Command } from "commander";
import { diff, type DiffOptions } from "../index.ts";
import { describeComparison } from "../progress/comparison.ts";
import { addFlags, printJson } from "./options.ts";

const examples = `
Examples:
  clcforge diff build/amdgcn--amdhsa.bc /usr/lib/clc/amdgcn--amdhsa.bc
  clcforge diff old/clspv--.bc build/clspv--.bc --function 'acos(float)'`;

export function addDiff(program: Command, signal: AbortSignal): void {
  const command = program
    .command("diff")
    .description("compare two libraries; exits with 1 if they differ")
    .argument("<first>", "a .bc, .spv or .a file")
    .argument("<second>", "another");
  const parsed = addFlags<DiffOptions>(command, "diff");
  command.addHelpText("after", examples).action(async (first: string, second: string) => {
    const { options, flags } = parsed();
    const comparison = await diff(first, second, { ...options, signal });
    if (flags.json) printJson(comparison);
    else process.stdout.write(describeComparison(comparison, options.function));
    if (!comparison.equal) process.exitCode = 1;
  });
}
