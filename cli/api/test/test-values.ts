// Tests the values of libraries, and makes single calls.
import { isDeepStrictEqual } from "node:util";
import { closest } from "fastest-levenshtein";
import { ActionCounts } from "../../builder/action-counts.ts";
import type { BuildOptions } from "../../builder/options.ts";
import { readLibraryFile } from "../../formats/library.ts";
import { familyPattern, matcher, signatureMatcher } from "../../opencl/patterns.ts";
import { refuseBuildOptions } from "../../options/refusals.ts";
import { digestOf } from "../../support/digest.ts";
import { InputError } from "../../support/errors.ts";
import { noOverload, overloadsFor, readCall } from "../../values/call-text.ts";
import { type KitSettings, openResults } from "../../values/device/kit.ts";
import { defaultSampling, inputsFor, type Job, offsetLimit } from "../../values/job.ts";
import type { Consumer } from "../../values/place.ts";
import { changesBetween, readBaseline, regressionsFrom } from "../../values/report/compare.ts";
import {
  resultsVersion,
  type RunCall,
  type RunResult,
  type Subnormals,
  type TestedLibrary,
  type TestResult,
} from "../../values/report/results.ts";
import { callResultOf, countsOf, resultOf } from "../../values/report/verdict.ts";
import type { Functions } from "../../values/rules/functions.ts";
import type { Signature } from "../../values/rules/signature.ts";
import { isLibraryFile } from "../library-file.ts";
import { placeFor, type PlaceOptions, suited } from "./value-places.ts";
import { type Candidate, withCandidates, withLibrary } from "./value-subjects.ts";

export interface RunOptions extends Omit<BuildOptions, "outputDir">, PlaceOptions {
  /** A `.bc` or `.spv` file, or a tree to build first. */
  readonly source?: string;
  /** Whether float subnormals may be flushed, as they may by default. */
  readonly subnormals?: Subnormals;
}

export interface TestOptions extends RunOptions {
  /** Families, or signatures such as `ldexp(half, int)`. `*` stands for any text. */
  readonly filter?: readonly string[];
  /** The seeded inputs of a scalar signature that approximates. Others get a share. */
  readonly samples?: number;
  readonly seed?: number;
  /** Take every input of a signature that has at most 32 bits of them. */
  readonly exhaustive?: boolean;
  /** Another library's file, to compare with. */
  readonly against?: string;
  /** A file with an earlier result as JSON. Only what is new or worse then counts against `ok`. */
  readonly baseline?: string;
  /** A file that a kit wrote, to be judged in place of running anything. The kit has settled the inputs and the place. */
  readonly results?: string;
  /** Files to write: JUnit's XML, and a page with tables and plots. */
  readonly junit?: string;
  readonly report?: string;
}

/**
 * The options with which a source is built for these tests: only the builtins that the filter chooses. An incremental library
 * is built whole, since its pieces are what is under test. So is one for a consumer, which may turn any instruction into a
 * call of another builtin.
 */
export function buildingOnlyChosen<T extends RunOptions & Pick<TestOptions, "filter">>(
  options: T,
  consumer: Consumer | undefined,
): T {
  const { source, filter = [], incremental } = options;
  if (isLibraryFile(source)) refuseBuildOptions(source, options, ["outputDir"]);
  return filter.length > 0 && !incremental && !consumer ? { ...options, only: filter.map(familyPattern) } : options;
}

export function chosenOf(functions: Functions, patterns: readonly string[]): ReturnType<Functions["signatures"]> {
  if (patterns.length === 0) return functions.signatures();
  const isOfFamily = matcher(patterns.map(familyPattern));
  const matches = signatureMatcher(patterns);
  const { signatures, others } = functions.signatures((_, symbol) => isOfFamily(symbol));
  return { signatures: signatures.filter(({ symbol, text }) => matches(symbol, text)), others };
}

const allOf = (libraries: readonly Functions[]): Signature[] =>
  libraries.flatMap((each) => each.signatures().signatures);

export function refuseIdlePatterns(patterns: readonly string[], libraries: readonly Functions[]): void {
  const idle = patterns.find((pattern) => libraries.every((each) => chosenOf(each, [pattern]).signatures.length === 0));
  if (idle === undefined) return;
  const names = new Set(allOf(libraries).map(({ family, text }) => (idle.includes("(") ? text : family)));
  const advice =
    names.size > 0 ? `, did you mean '${closest(idle.replaceAll("*", ""), [...names])}'?` : ", since there is none";
  throw new InputError(`--filter: '${idle}' matches no pure builtin${advice}`);
}

export function settingsOf(options: TestOptions): KitSettings {
  const { filter = [], subnormals = "flush", exhaustive = false } = options;
  const { samples = defaultSampling.samples, seed = defaultSampling.seed } = options;
  return { filter: [...filter], samples, seed, exhaustive, subnormals };
}

export function jobsFor(signatures: readonly Signature[], settings: Omit<KitSettings, "filter">): Job[] {
  return signatures.map((signature) => ({
    signature,
    subnormals: settings.subnormals,
    inputs: inputsFor(signature, settings),
  }));
}

/** An option may repeat what a kit was made with, but cannot change it. */
function kitResults(path: string, given: TestOptions): ReturnType<typeof openResults> {
  const kit = openResults(path);
  const settled = { ...kit.settings, on: kit.place.name, device: undefined, against: undefined };
  const changed = Object.entries(settled).find(
    ([key, value]) => !isDeepStrictEqual(given[key as keyof TestOptions] ?? value, value),
  );
  if (changed)
    throw new InputError(
      `--${changed[0]} cannot change what the kit ran for '${path}'; leave it out, or make another kit`,
    );
  return kit;
}

export async function testValues(given: TestOptions): Promise<TestResult> {
  const { against } = given;
  const kit = given.results === undefined ? undefined : kitResults(given.results, given);
  const { filter, ...settings } = kit?.settings ?? settingsOf(given);
  const baseline = given.baseline === undefined ? undefined : readBaseline(given.baseline);
  const actions = new ActionCounts();
  const options = { ...given, counts: actions };
  const place = kit?.place ?? (await placeFor(options));
  if (place.consumer) options.onEvent?.({ type: "note", message: place.consumer.scope });
  const test = (candidate: Candidate, inspect?: (functions: Functions) => void): Promise<TestedLibrary> =>
    withLibrary(candidate, place.consumer, options, async ({ bench, subject, functions }) => {
      inspect?.(functions);
      const { signatures, others: otherExports } = chosenOf(functions, filter);
      const jobs = jobsFor(signatures, settings);
      const outcomes = jobs.length > 0 ? await place.run(bench, subject, jobs) : [];
      const results = jobs.map((job, index) => resultOf(job, outcomes[index]!));
      const sha256 = digestOf(subject.original.file.bytes);
      return {
        name: candidate.name,
        target: candidate.target,
        sha256,
        counts: countsOf(results),
        otherExports,
        signatures: results,
      };
    });

  const libraries = await withCandidates(buildingOnlyChosen(options, place.consumer), async (all) => {
    const candidates = await suited(place, all, options);
    const other = against === undefined ? undefined : { name: against, path: against, values: candidates[0]?.values };
    // A wrong name should show before any long work.
    if (other) await readLibraryFile(other.path);
    if (other) await suited(place, [other], {});
    const known: Functions[] = [];
    const tested: TestedLibrary[] = [];
    for (const candidate of candidates) {
      const inspect = (functions: Functions): void => {
        known.push(functions);
        if (candidate === candidates.at(-1)) refuseIdlePatterns(filter, known);
      };
      tested.push(await test(candidate, inspect));
    }
    const earlier = other && (await test(other));
    const telling = tested.filter(({ signatures }) => signatures.length > 0);
    return telling.map((library) => ({
      ...library,
      changes: earlier && changesBetween(earlier.signatures, library.signatures),
      regressions: baseline && regressionsFrom(baseline, library.name, telling.length === 1, library.signatures),
    }));
  });
  if (libraries.length === 0)
    throw new InputError(
      `'${given.source ?? "."}' has no pure builtin that has a reference; to test functions of your own, give them rules under 'values' in a description, and test the source tree, not a file built from it`,
    );
  const counts = countsOf(libraries.flatMap(({ signatures }) => signatures));
  const hasFailed = baseline ? libraries.some(({ regressions }) => regressions!.length > 0) : counts.fail > 0;
  return {
    version: resultsVersion,
    ok: !hasFailed && counts.pass + counts.fail + counts.delegated > 0,
    place: { name: place.name, device: place.device },
    settings,
    counts,
    actions: actions.totals,
    libraries,
  };
}

/** A call runs in every library that has it, once for each address space that its pointer may have. */
export async function runCalls(texts: readonly string[], options: RunOptions): Promise<RunResult> {
  const { subnormals = "flush" } = options;
  const written = texts.map(readCall);
  const place = await placeFor(options);
  if (place.consumer) options.onEvent?.({ type: "note", message: place.consumer.scope });
  const calls: RunCall[] = [];
  const known: Functions[] = [];
  const building = buildingOnlyChosen({ ...options, filter: written.map(({ family }) => family) }, place.consumer);
  await withCandidates(building, async (candidates) => {
    for (const candidate of await suited(place, candidates, options)) {
      await withLibrary(candidate, place.consumer, options, async ({ bench, subject, functions }) => {
        known.push(functions);
        const { signatures } = functions.signatures((family) => written.some((call) => call.family === family));
        const jobs = written.flatMap((call) =>
          overloadsFor(call, signatures).map((signature): Job & { call: string } => {
            const values = call.arguments.map(({ lanes }) => lanes);
            if (signature.arguments.some(({ role }, index) => role === "offset" && values[index]![0]! >= offsetLimit))
              throw new InputError(`cannot run '${call.text}': expected an offset from 0 to ${offsetLimit - 1}`);
            return { call: call.text, signature, subnormals, inputs: { kind: "given", arguments: values } };
          }),
        );
        const outcomes = jobs.length > 0 ? await place.run(bench, subject, jobs) : [];
        calls.push(
          ...jobs.map((job, index) => ({
            call: job.call,
            library: candidate.name,
            ...callResultOf(job, outcomes[index]!),
          })),
        );
      });
    }
  });
  const unfit = written.find(({ text }) => !calls.some(({ call }) => call === text));
  if (unfit) throw noOverload(unfit, allOf(known));
  return { version: resultsVersion, place: { name: place.name, device: place.device }, calls };
}
