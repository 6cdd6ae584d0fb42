import type { Command } from "commander";
import { init } from "../index.ts";
import { addFlags, printJson } from "./options.ts";

const examples = `
Example:
  clcforge init my-builtins && clcforge build my-builtins`;

export function addInit(program: Command): void {
  const command = program
    .command("init")
    .description("write a small project that builds")
    .argument("[folder]", "where to write it", ".");
  const parsed = addFlags<object>(command, "init");
  command.addHelpText("after", examples).action(async (folder: string) => {
    const { flags } = parsed();
    const files = await init(folder);
    if (flags.json) printJson({ files });
    else process.stdout.write(files.map((file) => `${file}\n`).join(""));
  });
}
