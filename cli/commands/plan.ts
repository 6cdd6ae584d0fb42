import type { Command } from "commander";
import { type ExportOptions, plan } from "../index.ts";
import { addFlags, messagePrinter, sourceHelp } from "./options.ts";

const examples = `
The commands run in the output folder, where the plan is saved too. With -o, its path is printed in place of its text.

Examples:
  clcforge plan path/to/libclc -t clspv --format ninja -o out && ninja -C out
  clcforge plan path/to/libclc -t amdgcn --format compile-commands > compile_commands.json`;

export function addPlan(program: Command, signal: AbortSignal): void {
  const command = program
    .command("plan")
    .description("export a build's commands, and run none of them")
    .argument("[source]", sourceHelp);
  const parsed = addFlags<ExportOptions>(command, "plan");
  command.setOptionValueWithSource("format", "json", "default");
  command.addHelpText("after", examples).action(async (source: string | undefined) => {
    const { options, flags } = parsed();
    const { path, text } = await plan({ ...options, source, signal, onEvent: messagePrinter() });
    process.stdout.write(options.outputDir === undefined || flags.json ? text : `${path}\n`);
  });
}
