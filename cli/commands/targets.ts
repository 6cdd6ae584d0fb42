import type { Command } from "commander";
import { listTargets, type TargetList } from "../index.ts";
import { table } from "../progress/table.ts";
import { apiOptions, type Flags, printJson, withPlanning } from "./options.ts";

const examples = `
Examples:
  clcforge targets path/to/libclc
  echo "matrix=$(clcforge targets path/to/libclc --matrix)" >> "$GITHUB_OUTPUT"`;

/** One job for each target. Those that it brings along are built in that job. */
function matrixOf({ release, llvm, targets }: TargetList): unknown {
  return { include: targets.filter(({ implied }) => !implied).map(({ name }) => ({ release, llvm, target: name })) };
}

export function addTargets(program: Command, signal: AbortSignal): void {
  withPlanning(program.command("targets"))
    .description("list a project's targets and their files")
    .option("--matrix", "print a GitHub Actions matrix, on one line")
    .addHelpText("after", examples)
    .action(async (source: string | undefined, { matrix, ...flags }: Flags & { matrix?: boolean }) => {
      const target = flags.target ?? (matrix ? ["all"] : undefined);
      const list = await listTargets(apiOptions(source, { ...flags, target }, signal));
      if (matrix) return void process.stdout.write(`${JSON.stringify(matrixOf(list))}\n`);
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
