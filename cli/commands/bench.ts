import type { Command } from "commander";
import { bench, benchKit, type BenchOptions, type BenchResult, InputError, type Time, type Timing } from "../index.ts";
import { withStagedProgress } from "../progress/show-progress.ts";
import { table } from "../progress/table.ts";
import { ratioText, secondsText } from "../values/report/wording.ts";
import { deviceKindOf, printKit } from "./kit.ts";
import { addFlags, type Parsed, printJson } from "./options.ts";
import { onceOrWatching } from "./watching.ts";

const examples = `
Examples:
  clcforge bench /usr/lib/clc/amdgcn--amdhsa.bc --filter exp --filter 'sin(float)'
  clcforge bench patched -t spirv64 --against libclc --on mesa --filter '*(float)'
  clcforge bench nvptx64--.bc --against libdevice.10.bc --on cuda --kit kit`;

function cellsOf({ seconds, spread, instructions }: Time): string[] {
  return [
    seconds === undefined ? "-" : `${secondsText(seconds)} ±${Math.round(100 * spread!)}%`,
    String(instructions ?? "-"),
  ];
}

function rowOf(timing: Timing): string[] {
  const { signature, range, other, ratio, change } = timing;
  const compared = other ? [...cellsOf(other), ratio === undefined ? "-" : ratioText(ratio)] : [];
  return [
    signature,
    range,
    ...cellsOf(timing),
    ...compared,
    timing.reason ?? other?.reason ?? (change === "same" ? "" : (change ?? "")),
  ];
}

function describe({ place, library, against, timings, means }: BenchResult): string {
  const heading = `On ${place.device}, the time for one call in ${library.name}${against ? `, against ${against.name}` : ""}:\n`;
  const columns = [
    "builtin",
    "arguments",
    "time",
    "instructions",
    ...(against ? ["other's time", "instructions", "ratio"] : []),
    "",
  ];
  const counted = (["faster", "slower", "same"] as const).map(
    (kind) => `${timings.filter(({ change }) => change === kind).length} ${kind}`,
  );
  const { all, ...byType } = means ?? {};
  const ofTypes = Object.entries(byType).map(([type, mean]) => `${type} ${ratioText(mean)}`);
  const ending =
    all === undefined
      ? ""
      : `geometric mean of the ratios: ${ratioText(all)}${ofTypes.length > 1 ? ` (${ofTypes.join(", ")})` : ""}; ${counted.join(", ")}\n`;
  return heading + table([columns, ...timings.map(rowOf)]) + ending;
}

async function benchOnce({ options, flags }: Parsed<BenchOptions>): Promise<void> {
  const { kit } = flags;
  if (kit !== undefined) {
    const on = deviceKindOf(options);
    return printKit(
      await withStagedProgress(flags, (onEvent) => benchKit({ ...options, on, kit, onEvent })),
      flags.json,
      "run 'clcforge bench --results RESULTS'",
    );
  }
  const result = await withStagedProgress(flags, (onEvent) => bench({ ...options, onEvent }));
  if (flags.json) printJson(result);
  else process.stdout.write(describe(result));
  if (result.timings.every(({ seconds }) => seconds === undefined))
    throw new InputError("nothing could be timed; see the reasons, or choose other builtins with --filter");
}

export function addBench(program: Command, signal: AbortSignal): void {
  const command = program
    .command("bench")
    .description("time a library's builtins on this machine or a device, alone or against another library")
    .argument("[library|source]", "a .bc or .spv file, or a tree to build first");
  const parsed = addFlags<BenchOptions>(command, "bench");
  command.addHelpText("after", examples).action((source: string | undefined) => {
    const { options, flags } = parsed();
    return onceOrWatching(flags.watch, signal, (signal) =>
      benchOnce({ options: { ...options, source, signal }, flags }),
    );
  });
}
