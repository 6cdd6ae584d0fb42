// Times a library's builtins, here or through a kit.
import { InputError } from "../../support/errors.ts";
import { checkKitFolder, writeKitFolder } from "../../values/device/kit-folder.ts";
import { refusalOf, routes } from "../../values/device/routes.ts";
import type { BenchResult } from "../../values/report/bench-results.ts";
import { benchReport } from "../../values/report/html-report.ts";
import { readTimes } from "../../values/timing/times-file.ts";
import { benchResultOf } from "../../values/timing/timings.ts";
import { validOptions } from "../option-schemas.ts";
import { type Candidate, withCandidates, withCounterparts } from "./candidates.ts";
import type { KitResult } from "./kit.ts";
import { buildingOnlyChosen, type ComparingOptions, refuseChanges } from "./options.ts";
import { clearReports, watchInputs, writeReports } from "./reports.ts";
import { testValues } from "./test-values.ts";
import { timeHere, timingKit, type TimingOptions } from "./timing.ts";
import { onlyOne, placeFor, suited } from "./value-places.ts";

export type BenchOptions = TimingOptions & ComparingOptions;

export interface BenchKitOptions extends Omit<BenchOptions, "on" | "device" | "results" | "report" | "markdown"> {
  readonly on: "cuda" | "opencl" | "mesa";
  /** The folder to write: a new or empty one, or an earlier kit. */
  readonly kit: string;
}

function withSides<T>(
  given: BenchOptions,
  work: (sides: Candidate[], options: BenchOptions) => Promise<T>,
): Promise<T> {
  const route = given.on === undefined || given.on === "host" ? undefined : routes[given.on];
  const place = route ? { refusal: (file: Parameters<typeof refusalOf>[1]) => refusalOf(route, file) } : {};
  const options = buildingOnlyChosen(given, route?.consumer);
  return withCandidates(options, async (all) => {
    const candidate = onlyOne(await suited(place, all, options), options, "bench times");
    const targets = candidate.target === undefined ? options.targets : [candidate.target];
    return withCounterparts({ ...options, targets: options.targets ?? targets }, async (counterpartOf) => {
      const other = await counterpartOf(candidate);
      return work([candidate, ...(other ? await suited(place, [other], {}) : [])], options);
    });
  });
}

export async function bench(given: BenchOptions = {}): Promise<BenchResult> {
  await clearReports({ ...given });
  const options = await validOptions("bench", given);
  watchInputs(options);
  let result: BenchResult;
  if (options.results === undefined) {
    // A missing device should show before any long work.
    await placeFor(options);
    result = await withSides(options, timeHere);
  } else {
    const times = readTimes(options.results);
    const why = `what the kit ran for '${options.results}'; leave it out, or make another kit`;
    refuseChanges(options, { on: times.on, device: undefined, markdown: undefined }, why);
    result = benchResultOf(times);
  }
  const summary = options.markdown === undefined ? "" : (await testValues(options)).summary;
  await writeReports(options, { report: () => benchReport(result), markdown: () => summary });
  return result;
}

export async function benchKit(given: BenchKitOptions): Promise<KitResult> {
  const options = await validOptions("benchKit", given);
  const { kit: folder } = options;
  checkKitFolder(folder);
  const { files, header } = await withSides(options, timingKit);
  const signatures = header.rows.filter(({ sides }) => sides[0]!.kernel !== undefined).length;
  if (signatures === 0) throw new InputError(`nothing can be timed on a device: ${header.rows[0]!.sides[0]!.reason}`);
  return {
    folder,
    library: header.libraries[0]!.name,
    bytes: writeKitFolder(folder, files),
    signatures,
    notRun: header.rows.length - signatures,
  };
}
