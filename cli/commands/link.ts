import type { Command } from "commander";
import { link, type LinkOptions } from "../index.ts";
import { addFlags, messagePrinter, printJson } from "./options.ts";

const example = `
Example:
  clcforge link kernel.cl --library ocml.bc build/amdgcn-controls.bc -o kernel.bc --clang-arg -mcpu=gfx900`;

export function addLink(program: Command, signal: AbortSignal): void {
  const command = program
    .command("link")
    .description("link a kernel with the builtins and control constants that it needs, and optimise it")
    .argument("<kernel>", "a .cl source or bitcode");
  const parsed = addFlags<LinkOptions>(command, "link");
  command.addHelpText("after", example).action(async (kernel: string) => {
    const { options, flags } = parsed();
    const result = await link({ ...options, kernel, signal, onEvent: messagePrinter() });
    if (flags.json) return printJson(result);
    const unresolved = result.unresolved.map(({ demangled }) => `unresolved: ${demangled}\n`);
    process.stdout.write(`${options.output}\n${unresolved.join("")}`);
  });
}
