import type { Command } from "commander";
import { run, type RunCall, type RunOptions } from "../index.ts";
import { withStagedProgress } from "../progress/show-progress.ts";
import { addFlags, printJson } from "./options.ts";

const examples = `
Examples:
  clcforge run /usr/lib/clc/amdgcn--amdhsa.bc 'erfc(7.99f)' 'copysign((half)2, (half)-3)'
  clcforge run --bundled -t clspv 'half_exp((float2)(1.0f, 0x1p-3f))'`;

function describe({ call, library, signature, reason, delegatedTo, values }: RunCall, namesLibrary: boolean): string {
  const head = `${call}: ${signature}${namesLibrary ? ` in ${library}` : ""}${delegatedTo ? `, delegated to ${delegatedTo.join(", ")}` : ""}\n`;
  return head + values.map(({ text }) => `  ${text}\n`).join("") + (reason ? `  ${reason}\n` : "");
}

export function addRun(program: Command, signal: AbortSignal): void {
  const command = program
    .command("run")
    .description("call a library's builtins on this machine or a device, and show their values and the right ones")
    .usage("[options] [library|source] <call...>")
    .argument(
      "<call...>",
      "such as 'erfc(7.99f)', after the .bc or .spv file or the tree (default: the current folder)",
    );
  const parsed = addFlags<RunOptions>(command, "run");
  command.addHelpText("after", examples).action(async (words: string[]) => {
    const { options, flags } = parsed();
    const source = options.bundled || /^\w+\s*\(.*\)\s*$/s.test(words[0]!) ? undefined : words.shift();
    const result = await withStagedProgress(flags, (onEvent) => run(words, { ...options, source, signal, onEvent }));
    const { calls } = result;
    const namesLibrary = calls.some(({ library }) => library !== calls[0]!.library);
    if (flags.json) printJson(result);
    else process.stdout.write(calls.map((call) => describe(call, namesLibrary)).join(""));
    if (calls.some(({ verdict }) => verdict === "fail")) process.exitCode = 1;
    else if (calls.some(({ values }) => values.length === 0)) process.exitCode = 2;
  });
}
