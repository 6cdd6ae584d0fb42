import type { Command } from "commander";
import { rollup } from "d3-array";
import { InputError, kit, test, type TestedLibrary, type TestOptions, type TestResult } from "../index.ts";
import { decidingOptions, flagsFor } from "../options/command-line.ts";
import { withStagedProgress } from "../progress/show-progress.ts";
import { table } from "../progress/table.ts";
import { shellLine } from "../support/shell-quote.ts";
import { sizeText } from "../support/size.ts";
import { addFlags, type Parsed, printJson } from "./options.ts";
import { onceOrWatching } from "./watching.ts";

const examples = `
Examples:
  clcforge test /usr/lib/clc/amdgcn--amdhsa.bc --filter erfc --filter 'convert_*'
  clcforge test path/to/libclc -t clspv --baseline known.json
  clcforge test build/spirv64-mesa3d-.spv --on mesa --filter '*(float)'
  clcforge test new.bc --against old.bc --report values.html
  clcforge test nvptx64--.bc --on cuda --exhaustive --filter '*(float)'`;

/** The words of a `run` command, up to the call, that reach the same library in the same place. */
function runCommand(options: TestOptions, { target }: TestedLibrary, { place, settings }: TestResult): string[] {
  const flags = flagsFor("run", {
    ...decidingOptions(options),
    targets: target && [target],
    accept: options.accept,
    subnormals: settings.subnormals === "keep" ? "keep" : undefined,
    on: place.name === "host" ? undefined : place.name,
    device: options.device,
  });
  return ["clcforge", "run", ...(options.source === undefined ? [] : [options.source]), ...flags];
}

function tallied(reasons: readonly string[], verdict: string): string[] {
  const counts = rollup(
    reasons,
    ({ length }) => length,
    (reason) => reason,
  );
  return [...counts].sort((a, b) => b[1] - a[1]).map(([reason, count]) => `${count} ${verdict}${reason}\n`);
}

function describe(library: TestedLibrary, command: readonly string[]): string {
  const { name, signatures, counts, changes, regressions } = library;
  const worse = regressions && new Set(regressions);
  const failures = signatures
    .filter(({ signature }) => worse?.has(signature) ?? true)
    .flatMap(({ signature, faults }) =>
      // A vector's other kinds of fault mostly repeat those of the scalar.
      faults
        .slice(0, faults[0]?.lane === undefined || worse ? undefined : 1)
        .map((fault) => `FAIL ${signature} ${fault.text}; ${shellLine(command)} '${fault.call}'\n`),
    );
  const helpers = new Set(
    signatures.flatMap(({ verdict, delegatedTo = [] }) => (verdict === "delegated" ? delegatedTo : [])),
  );
  const moves = changes?.filter(({ change }) => change === "better" || change === "worse") ?? [];
  const changed = (["better", "worse", "added", "removed"] as const).map(
    (kind) => `${changes?.filter(({ change }) => change === kind).length} ${kind}`,
  );
  return [
    ...failures,
    ...tallied(
      signatures.flatMap(({ reason }) => reason ?? []),
      "not run: ",
    ),
    helpers.size > 0 ? `${counts.delegated} delegated: to ${[...helpers].sort().join(", ")}\n` : "",
    table(moves.map(({ change, signature, before, after }) => [change, signature, `${before} -> ${after}`])),
    changes ? `against the other library: ${changed.join(", ")}\n` : "",
    `${name}: ${counts.pass} passed, ${counts.fail} failed, ${counts.delegated} delegated, ${counts.notRun} not run${worse ? `; ${worse.size} new or worse than the baseline` : ""}\n`,
  ].join("");
}

function conclude({ ok, counts }: TestResult): void {
  if (counts.pass + counts.fail + counts.delegated === 0)
    throw new InputError("nothing could be run; see the reasons, or choose other builtins with --filter");
  if (!ok) process.exitCode = 1;
}

async function makeKit({ options, flags }: Parsed<TestOptions>, folder: string): Promise<void> {
  const { on = "host" } = options;
  if (on === "host") throw new InputError("a kit is for a device; add --on cuda, --on opencl or --on mesa");
  const result = await withStagedProgress(flags, (onEvent) => kit({ ...options, on, kit: folder, onEvent }));
  if (flags.json) return printJson(result);
  process.stdout.write(
    `${folder}: a kit of ${sizeText(result.bytes)} that runs ${result.signatures} of ${result.signatures + result.notRun} signatures\n` +
      "Copy it to the machine with the device and run './run RESULTS' there. Then repeat this command with '--results RESULTS' in place of --kit.\n",
  );
}

async function testOnce({ options, flags }: Parsed<TestOptions>): Promise<void> {
  if (flags.kit !== undefined) return makeKit({ options, flags }, flags.kit);
  const result = await withStagedProgress(flags, (onEvent) => test({ ...options, onEvent }));
  if (flags.json) printJson(result);
  else {
    if (result.place.name !== "host") process.stdout.write(`On ${result.place.device}:\n`);
    for (const library of result.libraries)
      process.stdout.write(describe(library, runCommand(options, library, result)));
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
