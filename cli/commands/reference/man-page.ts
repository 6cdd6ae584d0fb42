// The man page, in roff.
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

/** A line that begins with a full stop or a quote would be a request, and a plain hyphen would not be copied as one. */
const roff = (text: string): string =>
  text.replaceAll("\\", "\\e").replaceAll("-", "\\-").replaceAll("'", "\\(aq").replace(/^\./gm, "\\&.");

const entry = ({ term, description }: Entry): string => `.TP\n.B ${roff(term)}\n${roff(asSentence(description))}`;

const verbatim = (text: string): string[] => (text ? [`.PP\n.nf\n${roff(text)}\n.fi`] : []);

function sectionOf(command: CommandOutline, allShared: readonly SharedFlag[]): string[] {
  const { own, shared } = flagsOf(command, allShared);
  return [
    `.SS ${roff(command.usage)}`,
    roff(asSentence(command.description)),
    ...[...command.arguments, ...own].map(entry),
    `.PP\nIt takes these shared options: ${roff(shared.map(({ names }) => names.at(-1)).join(", "))}.`,
    ...verbatim(command.notes),
  ];
}

export function manPage(outline: Outline): string {
  const shared = sharedFlagsOf(outline);
  return `${[
    `.TH CLCFORGE 1 "" "clcforge ${outline.version}" "User Commands"`,
    ".SH NAME\nclcforge \\- build, test and install OpenCL builtin libraries",
    `.SH SYNOPSIS\n${roff(outline.usage)}`,
    `.SH DESCRIPTION\n${roff(outline.description)}`,
    ...verbatim(outline.notes),
    ".SH COMMANDS",
    ...everyCommand(outline)
      .slice(1)
      .flatMap((command) => sectionOf(command, shared)),
    ".SH SHARED OPTIONS",
    ...shared.map(entry),
    ".SH EXIT STATUS",
    ...Object.entries(exitStatuses).map(([term, description]) => entry({ term, description })),
    ".SH SEE ALSO\nThe manual begins with README.md, in the folder where clcforge is installed. Its page docs/reference/usage.md lists the environment variables.",
  ].join("\n")}\n`;
}
