// Tests the values of one library.
import { rollup } from "d3-array";
import { familyOf } from "../../formats/demangle.ts";
import type { LibraryFile } from "../../formats/library.ts";
import { decidingOptions, flagsFor } from "../../options/command-line.ts";
import { digestOf } from "../../support/digest.ts";
import { shellLine } from "../../support/shell-quote.ts";
import type { Job } from "../../values/job.ts";
import type { Place } from "../../values/place.ts";
import { findingsOf, type Tested } from "../../values/report/findings.ts";
import type { TestedLibrary } from "../../values/report/results.ts";
import { countsOf, resultOf } from "../../values/report/verdict.ts";
import type { Functions } from "../../values/rules/functions.ts";
import { arithmeticsOf, jobsFor, type Settings } from "../../values/settings.ts";
import { isLibraryFile } from "../library-file.ts";
import type { Candidate } from "./candidates.ts";
import { codeOf } from "./library-code.ts";
import { withLibrary } from "./open-library.ts";
import type { TestOptions } from "./options.ts";
import type { CountedOptions } from "./workbench.ts";

export interface TestRun {
  readonly place: Place;
  readonly settings: Settings;
  readonly options: TestOptions & CountedOptions;
}

export interface Outcome {
  readonly candidate: Candidate;
  readonly file: LibraryFile;
  readonly functions: Functions;
  readonly arithmetics: Job["arithmetics"];
  readonly tested: readonly Tested[];
  readonly untested: readonly string[];
}

/** `inspect` may refuse the library's functions before any is run. */
export function testLibrary(
  candidate: Candidate,
  { place, settings, options }: TestRun,
  inspect?: (functions: Functions) => void,
): Promise<Outcome> {
  return withLibrary(candidate, place.consumer, options, async ({ bench, subject, functions }) => {
    inspect?.(functions);
    const { signatures, untested } = functions.chosen(settings.filter);
    const arithmetics = arithmeticsOf(settings, place, subject);
    const jobs = jobsFor(signatures, settings, arithmetics);
    const outcomes = jobs.length > 0 ? await place.run(bench, subject, jobs) : [];
    const results = new Map(jobs.map((job, index) => [job.signature, resultOf(job, outcomes[index]!)]));
    const outOfRange = { notRun: "its type has no value in the range" };
    const tested = signatures.map((signature) => ({
      signature,
      result:
        results.get(signature) ??
        resultOf(
          { signature, arithmetics, subnormals: settings.subnormals, inputs: { kind: "exhaustive", count: 0 } },
          outOfRange,
        ),
    }));
    return { candidate, file: subject.original.file, functions, arithmetics, tested, untested };
  });
}

/** The `run` command that makes a call in the same library and the same place. */
function repeating({ target }: Candidate, { place, settings, options }: TestRun): (call: string) => string {
  const { source, config, targets, accept, device, llvm, clang, llvmSpirv, tools } = options;
  const ofSubject = isLibraryFile(source)
    ? { config, targets: config && targets, llvm, clang, llvmSpirv, tools }
    : { ...decidingOptions(options), targets: [target], accept };
  const flags = flagsFor("run", {
    ...ofSubject,
    with: options.with,
    subnormals: settings.subnormals === (place.own?.subnormals ?? "flush") ? undefined : settings.subnormals,
    arithmetic: settings.arithmetic,
    on: place.name === "host" ? undefined : place.name,
    device,
  });
  return (call) => `${shellLine(["clcforge", "run", ...(source === undefined ? [] : [source]), ...flags])} '${call}'`;
}

export function reportOf({ candidate, file, functions, tested, untested }: Outcome, run: TestRun): TestedLibrary {
  const signatures = tested.map(({ result }) => result);
  const readCode = (): ReturnType<typeof codeOf> => codeOf(candidate, file, functions.isBuiltin);
  return {
    name: candidate.name,
    target: candidate.target,
    sha256: digestOf(file.bytes),
    counts: countsOf(signatures, untested.length),
    otherExports: untested.length,
    untested: Object.fromEntries(rollup(untested, ({ length }) => length, familyOf)),
    findings: findingsOf(tested, readCode, repeating(candidate, run)),
    signatures,
  };
}
