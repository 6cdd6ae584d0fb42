import type { Command } from "commander";
import { type Verification, verify, type VerifyOptions } from "../index.ts";
import { addFlags, messagePrinter, printJson } from "./options.ts";

const examples = `
Examples:
  clcforge verify path/to/libclc -t spirv64
  clcforge verify path/to/libclc -o /usr/lib/clc
  clcforge verify /usr/lib/clc/spirv64-mesa3d-.spv --layout mesa`;

function print({ libraries }: Verification): void {
  for (const { path, lines, warningLines, notes } of libraries) {
    process.stdout.write(`${lines.length > 0 ? lines.join("\n") : `'${path}': ok`}\n`);
    for (const line of warningLines) process.stderr.write(`clcforge: warning: ${line}\n`);
    for (const note of notes) process.stderr.write(`clcforge: '${path}': ${note}\n`);
  }
}

export function addVerify(program: Command, signal: AbortSignal): void {
  const command = program
    .command("verify")
    .description("check built libraries against what their targets promise")
    .argument("[source]", "a source tree, whose libraries lie in -o; or one .bc, .spv or .a file");
  const parsed = addFlags<VerifyOptions>(command, "verify");
  command.addHelpText("after", examples).action(async (source: string | undefined) => {
    const { options, flags } = parsed();
    const result = await verify({ ...options, source, signal, onEvent: messagePrinter() });
    if (flags.json) printJson(result);
    else print(result);
    if (!result.ok) process.exitCode = 1;
  });
}
