// What `test` and `run` give their callers, and the format of `--json`.
import type { Trait } from "../arithmetic.ts";
import type { Subnormals } from "../job.ts";
import type { Settings } from "../settings.ts";
import type { FaultKind } from "../tally.ts";

export type { FaultKind, Settings as TestSettings, Subnormals, Trait };

export type Verdict = "pass" | "fail" | "delegated" | "not run";

/** JSON has no infinity, so an error that cannot be measured is null, as of a NaN in place of a number. */
export type Amount = number | null;

/** One lane of one result of one call. */
export interface Observation {
  /** As `run` takes it. */
  readonly call: string;
  /** The arguments that this lane depends on. */
  readonly input: string;
  /** Absent for a scalar. */
  readonly lane?: number;
  /** Whether it is the result that goes through a pointer. */
  readonly stored?: boolean;
  readonly got: string;
  readonly wanted: string;
  readonly error: Amount;
  /** 0 means correctly rounded, and null that there is none. */
  readonly bound: Amount;
  /** Of the error and the bound. A `tolerance` is the absolute error that the call's arguments allow. */
  readonly unit: "ulp" | "tolerance" | "integer";
  /** For a result that must be correctly rounded: in which direction. */
  readonly rounding?: "to nearest" | "towards zero" | "upwards" | "downwards";
  /** Of the arithmetic that gave this value. It is absent for IEEE 754's, and on a device. */
  readonly traits?: readonly Trait[];
}

export interface Fault extends Observation {
  readonly kind: FaultKind;
  /** What ended a call that crashed, or why the builtin cannot be called. */
  readonly signal?: string;
  /** How many values were wrong in this way. */
  readonly count: number;
  /** For each argument, the stretches in which it lay for those values, such as `-41.9 to -35`. Not all within are wrong. */
  readonly ranges: readonly (readonly string[])[];
  /** Whether the Khronos conformance suite would fail it, on a device that has the traits. */
  readonly failsConformance: boolean;
  /** All of it in a line for people. */
  readonly text: string;
}

export interface SignatureResult {
  readonly signature: string;
  readonly symbol: string;
  readonly family: string;
  /** For a name in the style of C: the builtin that it stands for, such as `sin(float)`. */
  readonly standard?: string;
  readonly verdict: Verdict;
  /** Why it was not run. */
  readonly reason?: string;
  /** The intrinsics and imports to which it hands its work. */
  readonly delegatedTo?: readonly string[];
  /** How many values were judged, and how many were wrong. */
  readonly judged: number;
  readonly wrong: number;
  /** Whether it got every input that it can take. */
  readonly exhaustive?: boolean;
  /** The right value with the largest error. */
  readonly worst?: Observation;
  /** The worst of each kind, the worst first. */
  readonly faults: readonly Fault[];
  /** A result that is right only because subnormals may be flushed, although the arithmetic kept them. */
  readonly flushed?: Observation;
  /** Which of its values were wrong, for a later run with this result as its baseline. It is null if they are too many. */
  readonly wrongLanes?: string | null;
  /** Of a scalar signature: for each range of the first argument, the input with the largest error, and that error. */
  readonly series?: readonly (readonly [number, Amount])[];
}

export interface Counts {
  readonly pass: number;
  readonly fail: number;
  readonly delegated: number;
  readonly notRun: number;
  /** Exported functions for which there is no test. */
  readonly untested: number;
}

export interface Example extends Fault {
  readonly signature: string;
  /** How many values of that signature were judged. */
  readonly judged: number;
  /** The command that repeats the call. */
  readonly command: string;
}

/** One bug: the failing signatures that seem to share a cause. */
export interface ValueFinding {
  /** That of its worst example. */
  readonly kind: FaultKind;
  /** The worst first. There is one for each way in which its values are wrong. */
  readonly examples: readonly Example[];
  readonly signatures: readonly string[];
  /** Of all those signatures. */
  readonly wrong: number;
  readonly judged: number;
  /** The files that hold the code, the likeliest first. They are known only where `test` has built the library. */
  readonly sources: readonly string[];
  readonly failsConformance: boolean;
}

export interface Regression {
  readonly signature: string;
  /** In words, such as `it is gone`. */
  readonly reason: string;
}

export interface ValueChange {
  readonly signature: string;
  readonly change: "better" | "worse" | "added" | "removed";
  /** In words, such as `fail, 64 ulp`. */
  readonly before?: string;
  readonly after?: string;
}

export interface TestedLibrary {
  /** The file as it was named, or the library's name in its source. */
  readonly name: string;
  readonly target?: string;
  readonly sha256: string;
  readonly counts: Counts;
  /** The same as `counts.untested`, and by family how many those are. */
  readonly otherExports: number;
  readonly untested: Readonly<Record<string, number>>;
  /** The worst first. Every failing signature belongs to one. */
  readonly findings: readonly ValueFinding[];
  readonly signatures: readonly SignatureResult[];
  /** From the library that `against` names to this one. */
  readonly changes?: readonly ValueChange[];
  /** That library, with its own results. */
  readonly against?: Pick<TestedLibrary, "name" | "sha256" | "signatures">;
  /** With a baseline: the signatures that are new failures, worse or gone, and the same with the reason for each. */
  readonly regressions?: readonly string[];
  readonly regressed?: readonly Regression[];
}

export const resultsVersion = 1;

export interface TestResult {
  readonly version: typeof resultsVersion;
  /** Something passed or failed, and nothing has a fault of the kinds of `failOn`; with a baseline, none that is new or worse. */
  readonly ok: boolean;
  readonly place: { readonly name: string; readonly device: string };
  /** `inputs` is the revision of the way in which inputs are made. */
  readonly settings: Settings & { readonly inputs: number };
  /** The kinds of fault that count against `ok`. */
  readonly failOn: readonly FaultKind[];
  readonly counts: Counts;
  readonly actions: { readonly run: number; readonly cached: number };
  readonly libraries: readonly TestedLibrary[];
}

export interface RunValue extends Omit<Observation, "call" | "input" | "got" | "wanted"> {
  readonly got: { readonly decimal: string; readonly hex: string };
  readonly wanted: { readonly decimal: string; readonly hex: string };
  /** `flushed` is right because subnormals may be flushed; under `undefined` any value will do. */
  readonly status: "right" | "flushed" | "undefined" | "wrong";
  /** All of it in a line for people. */
  readonly text: string;
}

export interface RunCall {
  readonly call: string;
  readonly library: string;
  readonly signature: string;
  readonly verdict: Verdict;
  /** Why it was not run, or how it went wrong without giving a value. */
  readonly reason?: string;
  readonly delegatedTo?: readonly string[];
  readonly values: readonly RunValue[];
}

export interface RunResult {
  readonly version: typeof resultsVersion;
  readonly place: TestResult["place"];
  readonly calls: readonly RunCall[];
}
