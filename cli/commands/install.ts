import type { Command } from "commander";
import { install } from "../index.ts";
import { withProgress } from "../progress/reporter.ts";
import { apiOptions, type Flags, printJson, repeated, withPlanning, withRunning } from "./options.ts";

interface InstallFlags extends Flags {
  readonly prefix?: string;
  readonly datadir?: string;
  readonly includedir?: string;
  readonly layout?: string[];
  readonly from?: string;
}

const examples = `
Layouts: upstream (the default), mesa, mesa-fork, clspv-flat, clspv-spir, clspv-unknown, clspv-vulkan, clang, embed,
and the project's own.

Examples:
  DESTDIR=stage clcforge install path/to/libclc --prefix /usr
  clcforge install --from build --prefix /usr/local --layout mesa`;

export function addInstall(program: Command, signal: AbortSignal): void {
  const command = program
    .command("install")
    .description("build libraries and install them; honours DESTDIR")
    .optionsGroup("Installing:")
    .option("--prefix <dir>", "where to install; required")
    .option("--datadir <dir>", "absolute, or under the prefix (default: share)")
    .option("--includedir <dir>", "absolute, or under the prefix (default: include)")
    .option("--layout <name>", "which files go where; may be repeated", repeated)
    .option("--from <dir>", "install this earlier build, with no need of its tree or tools");
  withPlanning(withRunning(command))
    .addHelpText("after", examples)
    .action(async (source: string | undefined, { layout, prefix, ...flags }: InstallFlags) => {
      // Not left to commander, which would say so before it names a misspelt option.
      if (prefix === undefined) return command.error("error: required option '--prefix <dir>' not specified");
      const options = { ...apiOptions(source, flags, signal), prefix, layouts: layout };
      const result = await withProgress(flags, (onEvent) => install({ ...options, onEvent }));
      if (flags.json) printJson(result);
      else process.stdout.write(result.files.map(({ path }) => `${path}\n`).join(""));
    });
}
