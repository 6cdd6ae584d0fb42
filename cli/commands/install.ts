import type { Command } from "commander";
import { install, type InstallOptions } from "../index.ts";
import { withProgress } from "../progress/show-progress.ts";
import { addFlags, printJson, sourceHelp } from "./options.ts";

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
    .argument("[source]", sourceHelp);
  const parsed = addFlags<InstallOptions>(command, "install");
  command.addHelpText("after", examples).action(async (source: string | undefined) => {
    const { options, flags } = parsed();
    const result = await withProgress(flags, (onEvent) => install({ ...options, source, signal, onEvent }));
    if (flags.json) printJson(result);
    else process.stdout.write(result.files.map(({ path }) => `${path}\n`).join(""));
  });
}
