// The manual's reference of commands and options.
import { groups } from "d3-array";
import {
  asSentence,
  type CommandOutline,
  type Entry,
  everyCommand,
  exitStatuses,
  flagsOf,
  type Outline,
  type SharedFlag,
  sharedFlagsOf,
} from "./outline.ts";

const cell = (text: string): string => text.replace(/[|*_<]/g, "\\$&");
const code = (text: string): string => `\`${text.replaceAll("|", "\\|")}\``;

function table(heading: string, entries: readonly Entry[]): string[] {
  const rows = entries.map(({ term, description }) => `| ${code(term)} | ${cell(asSentence(description))} |`);
  return rows.length > 0 ? [[`| ${heading} | Meaning |`, "|---|---|", ...rows].join("\n")] : [];
}

function sectionOf(command: CommandOutline, allShared: readonly SharedFlag[]): string[] {
  const { own, shared } = flagsOf(command, allShared);
  const names = shared.map((flag) => code(flag.names.at(-1)!)).join(", ");
  return [
    `## ${command.path.join(" ")}`,
    asSentence(command.description),
    ["```", command.usage, ...(command.notes ? ["", command.notes] : []), "```"].join("\n"),
    ...table("Argument", command.arguments),
    ...table("Option", own),
    `It takes these [shared options](#shared-options): ${names}.`,
  ];
}

export function markdownReference(outline: Outline): string {
  const [commands, shared] = [everyCommand(outline).slice(1), sharedFlagsOf(outline)];
  const links = outline.subcommands.map(
    ({ path: [name], description }) => `| [\`${name}\`](#${name}) | ${cell(asSentence(description))} |`,
  );
  const statuses = Object.entries(exitStatuses).map(([term, description]) => ({ term, description }));
  return `${[
    "<!-- `npm run reference` writes this page from the definitions in cli/commands/ and cli/options/table.ts. -->",
    "# Commands and options",
    ["| Command | What it does |", "|---|---|", ...links].join("\n"),
    "Every command prints its result on standard output, and its progress and diagnostics on standard error.",
    ...table("Exit status", statuses),
    ...commands.flatMap((command) => sectionOf(command, shared)),
    "## Shared options",
    ...groups(shared, ({ heading }) => heading).flatMap(([heading, flags]) => table(heading, flags)),
  ].join("\n\n")}\n`;
}
