import type { Command } from "commander";
import { show, type ShownDefinition, type ShowOptions } from "../index.ts";
import { withProgress } from "../progress/show-progress.ts";
import { addFlags, printJson } from "./options.ts";

const examples = `
Examples:
  clcforge show build/clspv--.bc 'acos(float)'
  clcforge show path/to/libclc -t amdgcn 'acos(float)' --asm --cpu gfx1030`;

function describe({ signature, file, origin, text }: ShownDefinition): string {
  const uses = origin?.uses.map((used) => `; uses ${used.signature} from ${used.source}`) ?? [];
  return [`; ${signature} in ${file}`, ...(origin ? [`; from ${origin.source}`] : []), ...uses, text, ""].join("\n");
}

export function addShow(program: Command, signal: AbortSignal): void {
  const command = program
    .command("show")
    .description("print one function's IR or machine code")
    .usage("[options] [library|source] <function>")
    .argument("[library|source]", "a .bc, .spv or .a file, or a source tree to build (default: the current folder)")
    .argument("[function]", "a signature such as 'acos(float)', a builtin's name or a mangled name");
  const parsed = addFlags<ShowOptions>(command, "show");
  command.addHelpText("after", examples).action(async (first: string | undefined, second: string | undefined) => {
    const { options, flags } = parsed();
    // One argument is the function, unless it is plainly a path.
    const isPath = second !== undefined || /\/|\.(bc|spv|a)$/.test(first ?? "");
    const [subject, name = ""] = isPath ? [first, second] : [undefined, first];
    const result = await withProgress(flags, (onEvent) => show(subject, name, { ...options, signal, onEvent }));
    if (flags.json) return printJson(result);
    process.stdout.write(result.definitions.map(describe).join("\n"));
  });
}
