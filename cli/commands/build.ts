import { relative } from "node:path";
import type { Command } from "commander";
import { build, BuildFailedError, type BuildOptions, type BuildResult } from "../index.ts";
import { remoteLine } from "../progress/remote-counts.ts";
import { withProgress } from "../progress/show-progress.ts";
import { addFlags, type Parsed, printJson, sourceHelp } from "./options.ts";
import { onceOrWatching } from "./watching.ts";

const examples = `
Examples:
  clcforge build path/to/libclc -t clspv -t clspv64 -t spirv -t amdgcn
  clcforge build path/to/llvm-project -t amdgcn --inlining never -o out
  clcforge build --bundled`;

async function printResult(
  result: BuildResult,
  json: boolean | undefined,
  failures?: BuildFailedError["failures"],
): Promise<void> {
  if (json) return printJson({ ...result, failures });
  const shown = (path: string): string => (path.startsWith(`${process.cwd()}/`) ? relative(".", path) : path);
  process.stdout.write(result.outputs.map(({ path }) => `${shown(path)}\n`).join(""));
  for (const { path, comparison } of result.changes ?? []) {
    const { describeComparison } = await import("../progress/comparison.ts");
    process.stdout.write(`\n${shown(path)}, against the library that it replaces:\n${describeComparison(comparison)}`);
  }
  if (failures) return;
  const remote = result.remote ? ` (${remoteLine(result.remote)})` : "";
  process.stderr.write(`clcforge: ${result.actions.run} actions run, ${result.actions.cached} cached${remote}\n`);
}

async function buildOnce({ options, flags }: Parsed<BuildOptions>): Promise<void> {
  try {
    await printResult(await withProgress(flags, (onEvent) => build({ ...options, onEvent })), flags.json);
  } catch (error) {
    if (error instanceof BuildFailedError) await printResult(error.result, flags.json, error.failures);
    throw error;
  }
}

export function addBuild(program: Command, signal: AbortSignal): void {
  const command = program.command("build").description("build libraries").argument("[source]", sourceHelp);
  const parsed = addFlags<BuildOptions>(command, "build");
  command.addHelpText("after", examples).action((source: string | undefined) => {
    const { options, flags } = parsed();
    return onceOrWatching(flags.watch, signal, (signal) =>
      buildOnce({ options: { ...options, source, signal }, flags }),
    );
  });
}
