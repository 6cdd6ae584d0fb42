// Makes the kit that times a library's builtins, alone or beside another library's, and runs one on this machine.
import { join } from "node:path";
import { groups } from "d3-array";
import { inTemporaryFolder } from "../../disk/temporary.ts";
import { scalarName } from "../../opencl/types.ts";
import { digestOf } from "../../support/digest.ts";
import { BuildError, InputError } from "../../support/errors.ts";
import { runProgram } from "../../support/run-program.ts";
import { addDeviceProgram, deviceStep } from "../../values/device/compiling.ts";
import { driverEnvironment } from "../../values/device/devices.ts";
import { type KitFiles, kitList, writeKitFolder } from "../../values/device/kit-folder.ts";
import { routes } from "../../values/device/routes.ts";
import { hostStep, processor } from "../../values/host/compiling.ts";
import { callOf, surroundingsOf } from "../../values/ir/linking.ts";
import { canRun, readAnswers } from "../../values/ir/request.ts";
import { type Interval, readInterval } from "../../values/ranges.ts";
import type { BenchResult } from "../../values/report/bench-results.ts";
import { filterOf } from "../../values/rules/functions.ts";
import { byStandardText, leadingType, type Signature } from "../../values/rules/signature.ts";
import { drawsOf, intervalsOf, worthTiming } from "../../values/timing/draws.ts";
import { readTimes, type Timed, timesFormat, type TimesHeader, timesVersion } from "../../values/timing/times-file.ts";
import { benchResultOf } from "../../values/timing/timings.ts";
import type { Candidate } from "./candidates.ts";
import { sizesIn } from "./library-code.ts";
import { type OpenLibrary, withLibrary } from "./open-library.ts";
import { type ChoosingOptions, refuseIdlePatterns, type SubjectOptions } from "./options.ts";

export type TimingOptions = SubjectOptions & ChoosingOptions;

const routeOf = ({ on = "host" }: TimingOptions): (typeof routes)[keyof typeof routes] | undefined =>
  on === "host" ? undefined : routes[on];

/** The builtins of each unit, by their standard names. */
type Units = readonly (readonly string[])[];

function unitsOf(signatures: ReadonlyMap<string, Signature>, options: TimingOptions): Units {
  const keyOf = ([, signature]: [string, Signature]): string =>
    `${signature.ruleName} ${routeOf(options)?.partOf?.(signature)}`;
  return groups(signatures, keyOf).map(([, members]) => members.map(([name]) => name));
}

/** Adds one library's files to the kit, and gives what it has of each builtin. `drawn` are the first library's. */
async function addSide(
  { bench, subject }: OpenLibrary,
  {
    side,
    units,
    signatures,
    drawn,
    intervals,
  }: {
    side: number;
    units: Units;
    signatures: ReadonlyMap<string, Signature>;
    drawn: ReadonlyMap<string, Signature>;
    intervals: readonly Interval[];
  },
  files: KitFiles,
  options: TimingOptions,
): Promise<Map<string, Timed>> {
  const route = routeOf(options);
  const [program, step] = await Promise.all([
    addDeviceProgram(bench, "time"),
    route ? deviceStep(bench, route, subject) : hostStep(bench),
  ]);
  const pending = units.map((all, unit) => {
    const names = all.filter((name) => signatures.has(name));
    const own = names.map((name) => signatures.get(name)!);
    const calls = names.map((name, index) => ({
      ...callOf(own[index]!, `timed${index}`),
      draws: drawsOf(drawn.get(name)!, intervals),
    }));
    const request = { ...surroundingsOf(subject), calls, isTimed: true };
    return {
      names,
      own,
      made: names.length > 0 ? step.add(subject, own[0]!.ruleName, `timed${unit}`, request, own) : undefined,
    };
  });
  await bench.make([program, ...pending.flatMap(({ made }) => made?.answers ?? [])]);
  const sizeOf = sizesIn(subject.original.file);
  const library = Buffer.from(subject.original.file.bytes);
  const timed = new Map<string, Timed>();
  for (const [unit, { names, own, made }] of pending.entries()) {
    const [code, answers] = made
      ? [await bench.read(made.code), await readAnswers(bench, made.answers)]
      : [Buffer.alloc(0), []];
    const kernels: string[] = [];
    const digest = digestOf(route?.consumer ? library : code);
    answers.forEach((answer, index) => {
      const { text, symbol } = own[index]!;
      const place = canRun(answer)
        ? { kernel: `${side} ${unit} ${kernels.push(`timed${index}`) - 1}`, code: digest }
        : { reason: answer.notRun ?? answer.unfit!.cause };
      timed.set(names[index]!, { signature: text, instructions: sizeOf(symbol), ...place });
    });
    files
      .set(`${side}-${unit}.code`, route?.compact?.(code) ?? code)
      .set(`${side}-${unit}.kernels`, kernels.join("\n"));
  }
  if (route?.consumer) files.set(`${side}.library`, library);
  if (side === 0) files.set("run", await bench.read(program));
  return timed;
}

const rangeText = (signature: Signature, intervals: readonly Interval[]): string =>
  [...new Set(intervalsOf(signature, intervals).map((interval) => interval?.join(" to ") ?? "any"))].join(", ");

/** Of two libraries, only the builtins that both have are timed. */
export async function timingKit(
  [first, second]: readonly Candidate[],
  options: TimingOptions,
): Promise<{ files: KitFiles; header: TimesHeader }> {
  const { filter = [], range = [], on = "host" } = options;
  const consumer = routeOf(options)?.consumer;
  const intervals = range.map(readInterval);
  const files: KitFiles = new Map([["kit", ""]]);
  const withOther = <T>(work: (library?: OpenLibrary) => Promise<T>): Promise<T> =>
    second ? withLibrary(second, consumer, options, work) : work();
  const { header, units } = await withLibrary(first!, consumer, options, (own) =>
    withOther(async (other) => {
      refuseIdlePatterns(filter, [own.functions]);
      const named = filter.filter((pattern) => pattern.includes("("));
      const chosen = worthTiming(
        own.functions.chosen(filter).signatures,
        (signature) => named.length > 0 && filterOf(named)(signature),
      );
      const theirs = other && byStandardText(other.functions.chosen().signatures, (signature) => signature);
      const drawn = new Map(
        [...byStandardText(chosen, (signature) => signature)].filter(([name]) => theirs?.has(name) ?? true),
      );
      if (drawn.size === 0)
        throw new InputError(
          second
            ? `'${first!.name}' and '${second.name}' have no builtin in common that can be timed`
            : `'${first!.name}' has no builtin that can be timed`,
        );
      const common = { units: unitsOf(drawn, options), drawn, intervals };
      const sides = [await addSide(own, { ...common, side: 0, signatures: drawn }, files, options)];
      if (other) sides.push(await addSide(other, { ...common, side: 1, signatures: theirs! }, files, options));
      const libraries = [own, other].flatMap((library, side) =>
        library ? { name: [first, second][side]!.name, sha256: digestOf(library.subject.original.file.bytes) } : [],
      );
      const rows = [...drawn].map(([name, signature]) => ({
        type: scalarName(leadingType(signature)),
        range: rangeText(signature, intervals),
        sides: sides.map((timed) => timed.get(name)!),
      }));
      return { header: { on, libraries, rows }, units: common.units.length };
    }),
  );
  const program = files.get("run")!;
  files.delete("run");
  files.set("kit", kitList(on, units, `${timesFormat} ${timesVersion}`, header)).set("run", program);
  return { files, header };
}

/** The compiled kernels are cached, and the times never are. */
export async function timeHere(candidates: readonly Candidate[], options: TimingOptions): Promise<BenchResult> {
  const { files } = await timingKit(candidates, options);
  options.onEvent?.({ type: "note", message: "timing; other work on this machine would disturb it" });
  return inTemporaryFolder(async (folder) => {
    writeKitFolder(folder, files);
    const results = join(folder, "results");
    const command = [join(folder, "run"), results, String(options.device ?? "")];
    const { failure, output } = await runProgram({
      command,
      env: driverEnvironment(),
      signal: options.signal,
      limits: { seconds: Infinity },
    });
    if (failure) throw new BuildError(`the builtins could not be timed: ${output.trim() || failure}`);
    return benchResultOf(readTimes(results), routeOf(options) ? undefined : processor().name);
  });
}
