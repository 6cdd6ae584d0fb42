import type { Command } from "commander";
import { listTargets } from "../index.ts";
import { table } from "../progress/table.ts";
import { apiOptions, type Flags, printJson, withPlanning } from "./options.ts";

export function addTargets(program: Command, signal: AbortSignal): void {
  withPlanning(program.command("targets"))
    .description("list a project's targets; needs no toolchain")
    .addHelpText("after", "\nExample:\n  clcforge targets path/to/libclc")
    .action(async (source: string | undefined, flags: Flags) => {
      const list = await listTargets(apiOptions(source, flags, signal));
      if (flags.json) return printJson(list);
      const rows = list.targets.map(({ name, shortNames, triple = "", files, aliases, listed }) => {
        const notes = [...(aliases.length > 0 ? [`${aliases.length} aliases`] : []), ...(listed ? [] : ["not in all"])];
        return [
          name,
          shortNames.join(", "),
          triple,
          files.join(", ") + (notes.length > 0 ? ` (${notes.join("; ")})` : ""),
        ];
      });
      process.stdout.write(table([["TARGET", "SHORT NAME", "TRIPLE", "FILES"], ...rows]));
    });
}
