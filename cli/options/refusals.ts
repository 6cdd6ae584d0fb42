// Refuses options that are unknown, or that could have no effect. Keep its imports light: every command loads it.
import { InputError } from "../support/errors.ts";
import { suggestion } from "../support/suggest.ts";
import { longFlagOf, type Option, shortestFlagOf } from "./option.ts";
import { apiOptionsOf, buildOptions, type CommandName } from "./table.ts";

const camelCase = (flag: string): string =>
  flag.slice(2).replace(/-(\w)/g, (_, letter: string) => letter.toUpperCase());

export function refuseUnknownKeys(command: CommandName, given: unknown): void {
  if (typeof given !== "object" || given === null || Array.isArray(given))
    throw new InputError("expected an object of options");
  const known = apiOptionsOf(command);
  for (const [key, value] of Object.entries(given)) {
    if (value === undefined || Object.hasOwn(known, key)) continue;
    // A program may well use the command line's name, such as `set` for `variables`.
    const byFlag = Object.keys(known).find((each) => camelCase(longFlagOf(known[each]!) ?? "") === key);
    throw new InputError(`unknown option '${key}'${suggestion(byFlag ?? key, Object.keys(known))}`);
  }
}

function isSet(value: unknown): boolean {
  return typeof value === "object" && value !== null ? Object.keys(value).length > 0 : Boolean(value);
}

/** The flag of the first option that is set and decides one of these things, other than those that the command can honour. */
function flagDeciding(
  things: readonly Option["decides"][],
  given: object,
  honoured: readonly string[],
): string | undefined {
  const values = given as Record<string, unknown>;
  const found = Object.entries<Option>(buildOptions).find(
    ([key, { decides }]) => things.includes(decides) && !honoured.includes(key) && isSet(values[key]),
  );
  return found && (shortestFlagOf(found[1]) ?? `a ${found[0]}`);
}

/** For a command that was given a library's file in place of a source tree. */
export function refuseBuildOptions(file: string, given: object, honoured: readonly string[] = []): void {
  const flag = flagDeciding(["build"], given, ["source", ...honoured]);
  if (flag)
    throw new InputError(
      `${flag} is for a source, and '${file}' is taken as a finished library; leave it out, or name the source tree instead`,
    );
}

export function refuseBesideFinishedBuild(given: object): void {
  const flag = flagDeciding(["build", "tools"], given, ["targets"]);
  if (flag) throw new InputError(`--from installs a finished build; leave out ${flag}`);
}
