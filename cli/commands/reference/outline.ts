// All that `--help` knows of the commands, as plain data. The completions and the references are written from it.
import { type Command, Help, type Option } from "commander";
import { groups } from "d3-array";
import { shippedLayouts } from "../../support/shipped-layouts.ts";

export interface Entry {
  /** As `--help` shows it, such as `-t, --target <name>`. */
  readonly term: string;
  readonly description: string;
  readonly choices?: readonly string[];
}

export interface Flag extends Entry {
  /** Such as `-t` and `--target`. */
  readonly names: readonly string[];
  readonly takesValue: boolean;
  readonly heading: string;
}

export interface CommandOutline {
  /** The words after `clcforge`, such as `cache` and `prune`. */
  readonly path: readonly string[];
  readonly usage: string;
  readonly description: string;
  readonly arguments: readonly Entry[];
  readonly flags: readonly Flag[];
  /** What `--help` prints last: notes and examples. */
  readonly notes: string;
  readonly subcommands: readonly CommandOutline[];
}

export interface Outline extends CommandOutline {
  readonly version: string;
}

export const exitStatuses = {
  0: "The command has done its work.",
  1: "A tool, a check or a value failed, or diff found a difference.",
  2: "The command line, a description, an input file or the toolchain is at fault.",
  130: "The command was interrupted. Finished work is kept.",
};

const help = new Help();

function notesOf(command: Command): string {
  let text = "";
  const output = command.configureOutput();
  command.configureOutput({ writeOut: (part) => (text += part) }).outputHelp();
  command.configureOutput(output);
  return text.slice(command.helpInformation().length).trim();
}

/** What the shells complete for a flag that also takes the names of a user's description. */
function usualValues(flag: string | undefined): string[] | undefined {
  if (flag === "--target") return ["amdgcn", "clspv", "clspv64", "nvptx64", "spirv", "spirv64"];
  return flag === "--layout" || flag === "--for" ? [...shippedLayouts().keys()] : undefined;
}

function flagOf(option: Option): Flag {
  return {
    term: option.flags,
    description: help.optionDescription(option),
    choices: option.argChoices ?? usualValues(option.long),
    names: [option.short ?? [], option.long ?? []].flat(),
    takesValue: option.required,
    heading: (option.helpGroupHeading ?? "Options:").replace(/:$/, ""),
  };
}

function commandOutline(command: Command, path: readonly string[]): CommandOutline {
  return {
    path,
    usage: help.commandUsage(command),
    description: command.description(),
    arguments: command.registeredArguments.map((argument) => ({
      term: argument.name(),
      description: help.argumentDescription(argument),
      choices: argument.argChoices,
    })),
    flags: help.visibleOptions(command).map(flagOf),
    notes: notesOf(command),
    subcommands: command.commands.map((each) => commandOutline(each, [...path, each.name()])),
  };
}

export const outlineOf = (program: Command): Outline => ({
  ...commandOutline(program, []),
  version: program.version()!,
});

/** A command, and then all below it. */
export const everyCommand = (outline: CommandOutline): CommandOutline[] => [
  outline,
  ...outline.subcommands.flatMap(everyCommand),
];

/** A flag that at least this many commands take in the same sense is explained once, for all of them. */
const leastSharers = 2;

export interface SharedFlag extends Flag {
  readonly commands: readonly string[];
}

export function sharedFlagsOf(outline: Outline): SharedFlag[] {
  const uses = everyCommand(outline).flatMap(({ flags, path }) => flags.map((flag) => ({ flag, path })));
  return groups(uses, ({ flag }) => flag.term + flag.description)
    .filter(([, alike]) => alike.length >= leastSharers)
    .map(([, alike]) => ({ ...alike[0]!.flag, commands: alike.map(({ path }) => path.join(" ")) }));
}

/** Splits a command's flags into those that are among the `shared` ones, and its own. */
export function flagsOf(
  { flags, path }: CommandOutline,
  shared: readonly SharedFlag[],
): Record<"own" | "shared", Flag[]> {
  const isShared = ({ term }: Flag): boolean =>
    shared.some((flag) => flag.term === term && flag.commands.includes(path.join(" ")));
  return { own: flags.filter((flag) => !isShared(flag)), shared: flags.filter(isShared) };
}

/** `--help` has phrases, and a reference has sentences. */
export const asSentence = (phrase: string): string =>
  phrase.replace(/^[a-z]+(?= [^,]|$)/, (word) => word[0]!.toUpperCase() + word.slice(1)).replace(/\.?$/, ".");
