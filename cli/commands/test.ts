import type { Command } from "commander";
import { InputError, kit, test, type TestOptions, type TestResult } from "../index.ts";
import { withStagedProgress } from "../progress/show-progress.ts";
import { deviceKindOf, printKit } from "./kit.ts";
import { addFlags, type Parsed, printJson } from "./options.ts";
import { libraryText } from "./test-text.ts";
import { onceOrWatching } from "./watching.ts";

const examples = `
Examples:
  clcforge test /usr/lib/clc/amdgcn--amdhsa.bc --filter erfc --filter 'convert_*'
  clcforge test path/to/libclc -t clspv --baseline known.json
  clcforge test build/spirv64-mesa3d-.spv --on mesa --filter '*(float)'
  clcforge test new.bc --against old.bc --report values.html
  clcforge test nvptx64--.bc --on cuda --exhaustive --filter '*(float)'`;

function conclude({ ok, counts, libraries }: TestResult): void {
  if (counts.pass + counts.fail === 0 && !libraries.some(({ regressions }) => regressions?.length))
    throw new InputError("no builtin passed or failed; see the reasons, or choose other builtins with --filter");
  if (!ok) process.exitCode = 1;
}

async function makeKit({ options, flags }: Parsed<TestOptions>, folder: string): Promise<void> {
  const on = deviceKindOf(options);
  const result = await withStagedProgress(flags, (onEvent) => kit({ ...options, on, kit: folder, onEvent }));
  printKit(result, flags.json, "repeat this command with '--results RESULTS' in place of --kit");
}

async function testOnce({ options, flags }: Parsed<TestOptions>): Promise<void> {
  if (flags.kit !== undefined) return makeKit({ options, flags }, flags.kit);
  const result = await withStagedProgress(flags, (onEvent) => test({ ...options, onEvent }));
  if (flags.json) printJson(result);
  else {
    if (result.place.name !== "host") process.stdout.write(`On ${result.place.device}:\n`);
    for (const library of result.libraries) process.stdout.write(libraryText(library, result, flags.verbose ?? false));
  }
  conclude(result);
}

export function addTest(program: Command, signal: AbortSignal): void {
  const command = program
    .command("test")
    .description("run a library's builtins on this machine or a device, and judge their values")
    .argument("[library|source]", "a .bc or .spv file, or a tree to build first");
  const parsed = addFlags<TestOptions>(command, "test");
  command.addHelpText("after", examples).action((source: string | undefined) => {
    const { options, flags } = parsed();
    return onceOrWatching(flags.watch, signal, (signal) =>
      testOnce({ options: { ...options, source, signal }, flags }),
    );
  });
}
