// Tests the values of libraries, and compares them with a baseline or with another library.
import { isDeepStrictEqual } from "node:util";
import { rollup, sum } from "d3-array";
import { ActionCounts } from "../../builder/action-counts.ts";
import { matcher, signatureMatcher } from "../../opencl/patterns.ts";
import { digestOf } from "../../support/digest.ts";
import { InputError } from "../../support/errors.ts";
import { openResults } from "../../values/device/kit.ts";
import {
  type Baseline,
  hasTodaysInputs,
  libraryIn,
  readBaseline,
  regressionsFrom,
} from "../../values/report/baseline.ts";
import { changesBetween } from "../../values/report/compare.ts";
import {
  type FaultKind,
  resultsVersion,
  type SignatureResult,
  type TestedLibrary,
  type TestResult,
} from "../../values/report/results.ts";
import { countsOf } from "../../values/report/verdict.ts";
import type { Functions } from "../../values/rules/functions.ts";
import { byStandardText } from "../../values/rules/signature.ts";
import { inputsRevision } from "../../values/sampling.ts";
import { withCandidates, withCounterparts } from "./candidates.ts";
import {
  buildingOnlyChosen,
  failOnOf,
  refuseChanges,
  refuseIdlePatterns,
  settingsOf,
  type TestOptions,
} from "./options.ts";
import { summaryOf } from "./summary.ts";
import { type Outcome, reportOf, testLibrary, type TestRun } from "./test-library.ts";
import { placeFor, suited } from "./value-places.ts";

/** The baseline's inputs are used. Its choice of builtins and its place are only defaults. */
function underBaseline(given: TestOptions, baseline: Baseline): TestOptions {
  const { samples, seed, exhaustive, range, arithmetic, subnormals, filter, for: layout } = baseline.settings;
  const on = given.on ?? baseline.place.name;
  const ofPlace = on === baseline.place.name && subnormals !== "device" ? { arithmetic, subnormals } : {};
  const settled = { samples, seed, exhaustive, range, ...ofPlace };
  refuseChanges(
    given,
    settled,
    `what the baseline '${baseline.path}' was made with; leave it out, or record the baseline again`,
  );
  if (!hasTodaysInputs(baseline)) {
    const message = `the baseline '${baseline.path}' was made with other inputs, so a regression may be missed; record it again with --json`;
    given.onEvent?.({ type: "note", message });
  }
  return { ...given, ...settled, on, filter: given.filter?.length ? given.filter : filter, for: given.for ?? layout };
}

async function runFor(given: TestOptions, baseline: Baseline | undefined): Promise<TestRun> {
  const counts = new ActionCounts();
  if (given.results === undefined) {
    const options = { ...(baseline ? underBaseline(given, baseline) : given), counts };
    // A wrong option should show before a device is looked for.
    settingsOf(options, { name: "host" });
    const place = await placeFor(options);
    return { place, settings: settingsOf(options, place), options };
  }
  const { place, settings } = openResults(given.results);
  const settled = { ...settings, on: place.name, device: undefined, against: undefined, arithmetic: undefined };
  refuseChanges(given, settled, `what the kit ran for '${given.results}'; leave it out, or make another kit`);
  const options = {
    ...given,
    ...settled,
    subnormals: settings.subnormals === "device" ? undefined : settings.subnormals,
  } as TestOptions;
  if (baseline) underBaseline(options, baseline);
  return { place, settings, options: { ...options, counts } };
}

/** A description may give one rule to several targets, so a rule is idle only if it matches nothing in any. */
function refuseIdleRules(outcomes: readonly Outcome[]): void {
  const uses = outcomes.flatMap(({ functions, tested }) =>
    functions.usesOfStated(tested.map(({ signature }) => signature)),
  );
  const used = rollup(
    uses,
    (alike) => alike.some(([, isUsed]) => isUsed),
    ([name]) => name,
  );
  const idle = [...used].flatMap(([name, isUsed]) => (isUsed ? [] : `'${name}'`));
  if (idle.length > 0)
    throw new InputError(
      `values: ${idle.join(", ")} ${idle.length > 1 ? "match" : "matches"} no exported function whose parameters fit; correct the name, 'takes' or 'for', or remove the rule`,
    );
}

function compared(outcome: Outcome, other: Outcome): Pick<TestedLibrary, "changes" | "against"> {
  const resultsOf = ({ tested }: Outcome): Map<string, SignatureResult> =>
    new Map([...byStandardText(tested, ({ signature }) => signature)].map(([name, { result }]) => [name, result]));
  const likeness = isDeepStrictEqual(outcome.arithmetics, other.arithmetics) ? "same arithmetics" : "same inputs";
  return {
    changes: changesBetween(resultsOf(other), resultsOf(outcome), likeness),
    against: {
      name: other.candidate.name,
      sha256: digestOf(other.file.bytes),
      signatures: other.tested.map(({ result }) => result),
    },
  };
}

const hasFaultOf =
  (kinds: readonly FaultKind[]) =>
  (result: SignatureResult): boolean =>
    result.faults.some(({ kind }) => kinds.includes(kind));

/** A library that has left the source shows as one whose builtins are all gone, unless -t has left it out. */
function withRegressions(
  libraries: readonly TestedLibrary[],
  baseline: Baseline,
  run: TestRun,
  taken: readonly string[] = ["*"],
): TestedLibrary[] {
  const { place, settings, options } = run;
  const [isFiltered, isTaken] = [signatureMatcher(settings.filter), matcher(taken)];
  const isNarrowed = !isDeepStrictEqual(settings.filter, baseline.settings.filter);
  const isChosen = (symbol: string, text: string): boolean =>
    isTaken(symbol) && (!isNarrowed || isFiltered(symbol, text));
  const scope = { place: place.name, isChosen, counts: hasFaultOf(failOnOf(options)) };
  const telling = libraries.filter(
    ({ name, signatures }) => signatures.length > 0 || libraries.length === 1 || libraryIn(baseline, name, false),
  );
  const pairs = telling.map((library) => ({ library, known: libraryIn(baseline, library.name, telling.length === 1) }));
  const takesAll =
    !options.targets?.length &&
    options.results === undefined &&
    place.name === baseline.place.name &&
    settings.for === baseline.settings.for;
  const nothing = { sha256: "", counts: countsOf([]), otherExports: 0, untested: {}, findings: [], signatures: [] };
  const gone =
    takesAll && telling.every(({ target }) => target !== undefined)
      ? baseline.libraries.filter((known) => !pairs.some((pair) => pair.known === known))
      : [];
  return [...pairs, ...gone.map((known) => ({ library: { ...nothing, name: known.name }, known }))].map(
    ({ library, known }) => {
      const regressed = regressionsFrom(baseline, known, library.signatures, scope);
      return { ...library, regressions: regressed.map(({ signature }) => signature), regressed };
    },
  );
}

async function testAll(
  run: TestRun,
  baseline: Baseline | undefined,
): Promise<{ libraries: TestedLibrary[]; summary: string }> {
  const { place, settings } = run;
  const options = buildingOnlyChosen(run.options, place.consumer);
  return withCandidates(options, (all) =>
    withCounterparts(options, async (counterpartOf) => {
      const candidates = await suited(place, all, options);
      const counterparts = await Promise.all(candidates.map(counterpartOf));
      for (const other of counterparts) if (other) await suited(place, [other], {});
      const outcomes: Outcome[] = [];
      const known: Functions[] = [];
      for (const candidate of candidates) {
        const inspect = (functions: Functions): void => {
          known.push(functions);
          // Under a baseline, a builtin that has gone is a regression.
          const patterns = settings.filter.filter((pattern) => !baseline?.settings.filter.includes(pattern));
          if (candidate === candidates.at(-1)) refuseIdlePatterns(patterns, known);
        };
        outcomes.push(await testLibrary(candidate, run, inspect));
      }
      if (settings.filter.length === 0 && settings.for === undefined && !place.consumer) refuseIdleRules(outcomes);

      const libraries: TestedLibrary[] = [];
      const summaries: string[] = [];
      for (const [index, outcome] of outcomes.entries()) {
        const other = outcome.tested.length > 0 && counterparts[index] && (await testLibrary(counterparts[index], run));
        libraries.push({ ...reportOf(outcome, run), ...(other && compared(outcome, other)) });
        if (other && options.markdown !== undefined)
          summaries.push(await summaryOf(libraries.at(-1)!, outcome, other, run));
      }
      const shown = baseline ? withRegressions(libraries, baseline, run, candidates[0]?.taken) : libraries;
      return {
        libraries: shown.filter(({ signatures, regressed }) => signatures.length > 0 || regressed?.length),
        summary: summaries.join("\n"),
      };
    }),
  );
}

/** `summary` is the text for `markdown`, if that is asked for. */
export async function testValues(given: TestOptions): Promise<{ result: TestResult; summary: string }> {
  const failOn = failOnOf(given);
  const baseline = given.baseline === undefined ? undefined : readBaseline(given.baseline);
  const run = await runFor(given, baseline);
  const { place, settings, options } = run;
  if (place.consumer)
    options.onEvent?.({
      type: "note",
      message: `only the builtins that ${place.consumer.name} takes from its library are tested`,
    });
  const { libraries, summary } = await testAll(run, baseline);
  if (libraries.length === 0)
    throw new InputError(
      `'${given.source ?? "."}' has no builtin that has a test; to test functions of your own, give them rules under 'values' in a description, and name that with --config`,
    );
  const signatures = libraries.flatMap((library) => library.signatures);
  const counts = countsOf(
    signatures,
    sum(libraries, ({ otherExports }) => otherExports),
  );
  const hasFailed = baseline
    ? libraries.some(({ regressed }) => regressed!.length > 0)
    : signatures.some(hasFaultOf(failOn));
  const result = {
    version: resultsVersion,
    ok: !hasFailed && counts.pass + counts.fail > 0,
    place: { name: place.name, device: place.device },
    settings: { ...settings, inputs: inputsRevision },
    failOn,
    counts,
    actions: options.counts!.totals,
    libraries,
  } as const;
  return { result, summary };
}
