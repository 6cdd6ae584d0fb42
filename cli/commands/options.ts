// Gives a command its flags from the table of options, and reads them back under the API's names.
import { type Command, Option as Flag } from "commander";
import type { BuildEvent } from "../index.ts";
import type { Option, Options } from "../options/option.ts";
import { type CommandName, commandOptions } from "../options/table.ts";
import { Messages } from "../progress/messages.ts";
import { valueParsers } from "./value-parsers.ts";

/** The options that only the command line has. */
export interface OwnFlags {
  readonly json?: boolean;
  readonly verbose?: boolean;
  readonly trace?: string;
  readonly watch?: boolean;
  readonly matrix?: boolean;
  readonly kit?: string;
  /** The API has this one too. */
  readonly explain?: boolean;
}

export interface Parsed<ApiOptions> {
  readonly options: ApiOptions;
  readonly flags: OwnFlags;
}

export const sourceHelp = "a libclc tree, an llvm-project checkout, or a folder with a clcforge.json";

function flagOf({ flag, help, kind, heading = "Options:" }: Option): Flag {
  const made = new Flag(flag!, help).helpGroup(heading);
  if (typeof kind !== "string") return made.choices(kind);
  const parser = valueParsers[kind];
  return parser ? made.argParser(parser as (text: string, earlier: unknown) => unknown) : made;
}

/** Adds a command's flags. Gives the function that reads their values, once the command line has been parsed. */
export function addFlags<ApiOptions>(command: Command, name: CommandName): () => Parsed<ApiOptions> {
  const table: Options = commandOptions[name].options;
  const withFlag = Object.entries(table).filter(([, { flag }]) => flag !== undefined);
  const added = new Map(withFlag.map(([key, option]) => [key, flagOf(option)]));
  for (const [key, flag] of added) {
    const conflicts = table[key]!.conflicts ?? [];
    command.addOption(flag.conflicts(conflicts.map((other) => added.get(other)!.attributeName())));
  }
  return () => {
    const options: Record<string, unknown> = {};
    const flags: Record<string, unknown> = { explain: command.getOptionValue("explain") };
    for (const [key, flag] of added) {
      const value: unknown = command.getOptionValue(flag.attributeName());
      // This is not left to commander, which would say so before it names a misspelt option.
      if (value === undefined && table[key]!.isRequired)
        command.error(`error: required option '${flag.flags}' not specified`);
      (table[key]!.isCommandLineOnly ? flags : options)[key] = value;
    }
    return { options: options as ApiOptions, flags };
  };
}

/** Shows the notes and warnings of a command that has no progress to draw. */
export function messagePrinter(): (event: BuildEvent) => void {
  const messages = new Messages();
  return (event) => process.stderr.write(messages.for(event));
}

export function printJson(value: unknown): void {
  process.stdout.write(`${JSON.stringify(value, null, 2)}\n`);
}
