// What `test` and `run` give their callers, and the format of `--json`.
import type { Subnormals } from "../job.ts";
import type { FaultKind } from "../tally.ts";

export type { FaultKind, Subnormals };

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
}

export interface Fault extends Observation {
  readonly kind: FaultKind;
  /** What ended a call that crashed, or what the driver said of a kernel that did not link. */
  readonly signal?: string;
  /** All of it in a line for people. */
  readonly text: string;
}

export interface SignatureResult {
  readonly signature: string;
  readonly symbol: string;
  readonly family: string;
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
  /** Of a scalar signature: for each range of the first argument, the input with the largest error, and that error. */
  readonly series?: readonly (readonly [number, Amount])[];
}

export interface Counts {
  readonly pass: number;
  readonly fail: number;
  readonly delegated: number;
  readonly notRun: number;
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
  /** Exported functions of the chosen families that are not pure, or have no reference. */
  readonly otherExports: number;
  readonly signatures: readonly SignatureResult[];
  /** From the library that `against` names to this one. */
  readonly changes?: readonly ValueChange[];
  /** With a baseline: the failing signatures that are new or worse. */
  readonly regressions?: readonly string[];
}

export const resultsVersion = 1;

export interface TestResult {
  readonly version: typeof resultsVersion;
  /** Something ran, and nothing failed; with a baseline, nothing is new or worse. */
  readonly ok: boolean;
  readonly place: { readonly name: string; readonly device: string };
  readonly settings: {
    readonly samples: number;
    readonly seed: number;
    readonly exhaustive: boolean;
    readonly subnormals: Subnormals;
  };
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
