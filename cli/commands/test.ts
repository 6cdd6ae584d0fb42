import { type Command, InvalidArgumentError, Option } from "commander";
import { InputError, kit, test, type TestedLibrary, type TestOptions, type TestResult } from "../index.ts";
import { table } from "../progress/table.ts";
import { shellLine } from "../support/shell-quote.ts";
import { sizeText } from "../support/size.ts";
import { apiOptions, type Flags, printJson, repeated } from "./options.ts";
import { withStagedProgress, withValues } from "./value-options.ts";
import { onceOrWatching, withWatch } from "./watching.ts";

const examples = `
Examples:
  clcforge test /usr/lib/clc/amdgcn--amdhsa.bc --filter erfc --filter 'convert_*'
  clcforge test path/to/libclc -t clspv --baseline known.json
  clcforge test build/spirv64-mesa3d-.spv --on mesa --filter '*(float)'
  clcforge test new.bc --against old.bc --report values.html
  clcforge test nvptx64--.bc --on cuda --exhaustive --filter '*(float)'`;

type TestFlags = Flags & Omit<TestOptions, keyof Flags> & { readonly kit?: string };

function parseWhole(value: string): number {
  if (!/^\d{1,12}$/.test(value)) throw new InvalidArgumentError("expected a whole number");
  return Number(value);
}

/** The words of a `run` command, up to the call, that reach the same library. */
function runCommand(
  source: string | undefined,
  flags: TestFlags,
  { target }: TestedLibrary,
  { place: { name: place }, settings }: TestResult,
): string[] {
  const { config, release, llvm, clang, llvmSpirv, spirvRoute, inlining, set = {} } = flags;
  const single = {
    target,
    config,
    release,
    llvm,
    clang,
    "llvm-spirv": llvmSpirv,
    "spirv-route": spirvRoute,
    subnormals: settings.subnormals === "keep" ? "keep" : undefined,
    on: place === "host" ? undefined : place,
    device: flags.device?.toString(),
  };
  const valued = [
    ...Object.entries({ ...single, inlining: typeof inlining === "object" ? inlining.attributes : inlining }),
    ...Object.entries(set).map(([name, value]) => ["set", `${name}=${value}`]),
    ...Object.entries(flags.define ?? {}).map(([name, value]) => ["define", `${name}=${value}`]),
    ...(flags.accept ?? []).map((value) => ["accept", value]),
    ...(flags.clangArg ?? []).map((value) => ["clang-arg", value]),
    ...(flags.optArg ?? []).map((value) => ["opt-arg", value]),
  ];
  const switches = {
    "as-published": flags.asPublished,
    bundled: flags.bundled,
    "from-cmake": flags.fromCmake,
    incremental: flags.incremental,
    "runtime-subnormal": flags.runtimeSubnormal,
  };
  return [
    ...["clcforge", "run", ...(source === undefined ? [] : [source])],
    ...Object.entries(switches).flatMap(([name, isOn]) => (isOn ? `--${name}` : [])),
    ...valued.flatMap(([name, value]) => (value === undefined ? [] : [name === "target" ? "-t" : `--${name}`, value])),
  ];
}

function tallied(reasons: readonly string[], verdict: string): string[] {
  const counts = new Map<string, number>();
  for (const reason of reasons) counts.set(reason, (counts.get(reason) ?? 0) + 1);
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

async function makeKit(
  source: string | undefined,
  flags: TestFlags,
  folder: string,
  signal: AbortSignal,
): Promise<void> {
  const { on = "host" } = flags;
  if (on === "host") throw new InputError("a kit is for a device; add --on cuda, --on opencl or --on mesa");
  const result = await withStagedProgress(flags, (onEvent) =>
    kit({ ...apiOptions(source, flags, signal), on, kit: folder, onEvent }),
  );
  if (flags.json) return printJson(result);
  process.stdout.write(
    `${folder}: a kit of ${sizeText(result.bytes)} that runs ${result.signatures} of ${result.signatures + result.notRun} signatures\n` +
      "Copy it to the machine with the device and run './run RESULTS' there. Then repeat this command with '--results RESULTS' in place of --kit.\n",
  );
}

async function testOnce(source: string | undefined, flags: TestFlags, signal: AbortSignal): Promise<void> {
  if (flags.kit !== undefined) return makeKit(source, flags, flags.kit, signal);
  const result = await withStagedProgress(flags, (onEvent) => test({ ...apiOptions(source, flags, signal), onEvent }));
  if (flags.json) printJson(result);
  else {
    if (result.place.name !== "host") process.stdout.write(`On ${result.place.device}:\n`);
    for (const library of result.libraries)
      process.stdout.write(describe(library, runCommand(source, flags, library, result)));
  }
  conclude(result);
}

export function addTest(program: Command, signal: AbortSignal): void {
  withValues(withWatch(program.command("test")))
    .description("run a library's builtins on this machine or a device, and judge their values")
    .argument("[library|source]", "a .bc or .spv file, or a tree to build first")
    .option("--filter <pattern>", "only this family or signature; * stands for any text", repeated)
    .option("--samples <n>", "seeded inputs for each scalar math function (default: 262144)", parseWhole)
    .option("--seed <n>", "choose other samples (default: 1)", parseWhole)
    .option("--exhaustive", "every input of a function that has at most 32 bits of them")
    .option("--against <library>", "show what is better or worse than in this library")
    .option("--baseline <file>", "fail only on what is new or worse than in this earlier --json")
    .option("--junit <file>", "write the verdicts as JUnit's XML")
    .option("--report <file>", "write an HTML page with tables and plots")
    .addOption(
      new Option(
        "--kit <folder>",
        "run nothing, and write a folder that runs the tests on another machine's device",
      ).conflicts(["results", "device", "against", "baseline", "junit", "report"]),
    )
    .option("--results <file>", "judge what a kit wrote")
    .addHelpText("after", examples)
    .action((source: string | undefined, { watch, ...flags }: TestFlags & { watch?: boolean }) =>
      onceOrWatching(watch, signal, (signal) => testOnce(source, flags, signal)),
    );
}
