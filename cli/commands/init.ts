import type { Command } from "commander";
import { init } from "../index.ts";
import { printJson } from "./options.ts";

export function addInit(program: Command): void {
  program
    .command("init")
    .description("write a small project that builds")
    .argument("[folder]", "where to write it", ".")
    .option("--json", "print the result as one JSON object")
    .addHelpText("after", "\nExample:\n  clcforge init my-builtins && clcforge build my-builtins")
    .action(async (folder: string, { json }: { json?: boolean }) => {
      const files = await init(folder);
      if (json) printJson({ files });
      else process.stdout.write(files.map((file) => `${file}\n`).join(""));
    });
}
