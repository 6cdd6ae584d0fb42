// Writes options back as a command line, for a message that tells the user what to run next.
import { type Option, shortestFlagOf } from "./option.ts";
import { type CommandName, commandOptions } from "./table.ts";

function valuesOf({ kind }: Option, value: unknown): string[] {
  if (Array.isArray(value)) return value.map(String);
  if (typeof value !== "object" || value === null) return [String(value)];
  if (kind === "policy") return [(value as { attributes: string }).attributes];
  return Object.entries(value).flatMap(([name, each]) => [each].flat().map((text) => `${name}=${String(text)}`));
}

/** The flags that give a command these options of the API. Options that the command does not have are left out. */
export function flagsFor(command: CommandName, given: object): string[] {
  const values = given as Record<string, unknown>;
  return Object.entries<Option>(commandOptions[command].options).flatMap(([key, option]) => {
    const flag = shortestFlagOf(option);
    const value = values[key];
    if (flag === undefined || value === undefined) return [];
    if (option.kind === "switch") return value === !flag.startsWith("--no-") ? flag : [];
    return valuesOf(option, value).flatMap((text) => [flag, text]);
  });
}

/** Those of the options that decide which library is built, and with which tools. */
export function decidingOptions(given: object): object {
  const known: Readonly<Record<string, Option>> = commandOptions.build.options;
  return Object.fromEntries(Object.entries(given).filter(([key]) => known[key]?.decides !== undefined));
}
