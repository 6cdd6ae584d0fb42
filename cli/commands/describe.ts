import type { Command } from "commander";
import { describe, type DescribeOptions } from "../index.ts";
import { addFlags, messagePrinter, sourceHelp } from "./options.ts";

const examples = `
It runs the tree's CMake code, as a build with that CMake would.

Examples:
  clcforge describe path/to/patched-libclc -o clcforge.json
  clcforge describe path/to/libclc --resolved -t clspv`;

export function addDescribe(program: Command, signal: AbortSignal): void {
  const command = program
    .command("describe")
    .description("write a description from a tree's own CMake")
    .argument("[source]", sourceHelp);
  const parsed = addFlags<DescribeOptions>(command, "describe");
  command.addHelpText("after", examples).action(async (source: string | undefined) => {
    const { options, flags } = parsed();
    const { text, path } = await describe({ ...options, source, signal, onEvent: messagePrinter() });
    process.stdout.write(path === undefined || flags.json ? text : `${path}\n`);
  });
}
