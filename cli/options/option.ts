// What is known of one option. table.ts lists them all.

/**
 * The kind of an option's value. The command line has a parser for each kind (commands/value-parsers.ts), and the API a
 * schema (api/option-schemas.ts). A list of words is a choice among them.
 */
export type ValueKind =
  | "switch"
  | "text"
  | "texts"
  | "name"
  | "names"
  | "textOrNumber"
  | "count"
  | "whole"
  | "seconds"
  | "bytes"
  | "policy"
  | "findings"
  | "variables"
  | "cmakeVariables"
  | "tools"
  | "properties"
  | "signal"
  | "function"
  | readonly [string, ...string[]];

export interface Option {
  readonly kind: ValueKind;
  /** As commander takes it, such as `-t, --target <name>`. Without it, the command line has no flag for the option. */
  readonly flag?: string;
  readonly help?: string;
  /** The heading under which `--help` lists it. */
  readonly heading?: string;
  /**
   * What the option decides, if that rules it out somewhere. One that decides the `build` is refused beside a finished
   * library. One that decides the `tools` is refused only where no tool runs, as in `install --from`.
   */
  readonly decides?: "build" | "tools";
  /** The command line uses it up to choose what it prints or does, and the API does not have it. */
  readonly isCommandLineOnly?: true;
  readonly isRequired?: true;
  /** The keys of the options that cannot be given with it. */
  readonly conflicts?: readonly string[];
}

/** By the key that each has in the API. */
export type Options = Readonly<Record<string, Option>>;

/** `--target` for `-t, --target <name>`. */
export function longFlagOf({ flag }: Option): string | undefined {
  return flag && /--[\w-]+/.exec(flag)![0];
}

/** `-t` for `-t, --target <name>`. */
export function shortestFlagOf({ flag }: Option): string | undefined {
  return flag && /^-[\w-]+/.exec(flag)![0];
}
