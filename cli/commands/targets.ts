import type { Command } from "commander";
import { listTargets, type PlanningOptions, type TargetInfo, type TargetList } from "../index.ts";
import { table } from "../progress/table.ts";
import { addFlags, messagePrinter, printJson, sourceHelp } from "./options.ts";

const examples = `
Examples:
  clcforge targets path/to/libclc
  echo "matrix=$(clcforge targets path/to/libclc --matrix)" >> "$GITHUB_OUTPUT"`;

/** One job for each target. Those that it brings along are built in that job. */
function matrixOf({ release, llvm, targets }: TargetList): unknown {
  return { include: targets.filter(({ implied }) => !implied).map(({ name }) => ({ release, llvm, target: name })) };
}

function rowOf({ name, shortNames, triple = "", files, aliases, listed }: TargetInfo): string[] {
  const notes = [
    ...(aliases.length > 0 ? [`${aliases.length} ${aliases.length === 1 ? "alias" : "aliases"}`] : []),
    ...(listed ? [] : ["not in all"]),
  ];
  return [name, shortNames.join(", "), triple, files.join(", ") + (notes.length > 0 ? ` (${notes.join("; ")})` : "")];
}

export function addTargets(program: Command, signal: AbortSignal): void {
  const command = program
    .command("targets")
    .description("list a project's targets and their files")
    .argument("[source]", sourceHelp);
  const parsed = addFlags<PlanningOptions>(command, "targets");
  command.addHelpText("after", examples).action(async (source: string | undefined) => {
    const { options, flags } = parsed();
    const targets = options.targets ?? (flags.matrix ? ["all"] : undefined);
    const list = await listTargets({ ...options, targets, source, signal, onEvent: messagePrinter() });
    if (flags.matrix) process.stdout.write(`${JSON.stringify(matrixOf(list))}\n`);
    else if (flags.json) printJson(list);
    else process.stdout.write(table([["TARGET", "SHORT NAME", "TRIPLE", "FILES"], ...list.targets.map(rowOf)]));
  });
}
