// What the harness found for one job: the lines that harness/judge.c prints.
import { greatest, groups } from "d3-array";

export type FaultKind = "accuracy" | "special" | "zero" | "subnormal" | "overwrite" | "crash" | "hang" | "link";

/** One lane of one call. Values are bits, in hex. */
export interface JudgedLane {
  readonly kind: FaultKind | "right" | "undefined";
  readonly result: number;
  readonly lane: number;
  readonly arguments: readonly (readonly string[])[];
  readonly got: string;
  readonly wanted: string;
  /** Whether it is right only because a subnormal may be flushed. */
  readonly flushed: boolean;
  readonly signal: number;
  /** A device's error, in place of a signal. */
  readonly cause?: string;
  readonly error: number;
  readonly tolerance: number;
}

export interface Tally {
  /** In lanes of results. */
  readonly judged: number;
  readonly failures: number;
  /** Suspects that MPFR was not asked about, since there were failures enough and they were no worse. */
  readonly unconfirmed: number;
  /** The right result with the largest error, if any has one. */
  readonly worst: readonly JudgedLane[];
  /** The worst of each kind, for each result. */
  readonly faults: readonly JudgedLane[];
  /** Of a call that was given: every lane. */
  readonly lanes: readonly JudgedLane[];
  /** For each range of the first argument: its number, and the input with the largest error, and that error. */
  readonly series: readonly (readonly [number, number, number])[];
}

export function readTallies(text: string): Tally[] {
  return text
    .split("\n")
    .filter(Boolean)
    .map((line) => JSON.parse(line) as Tally);
}

function largest<T>(items: readonly T[], keyOf: (item: T) => unknown, sizeOf: (item: T) => number): T[] {
  return groups(items, keyOf).map(([, alike]) => greatest(alike, sizeOf) ?? alike[0]!);
}

/** Adds up the tallies of a job that was run in parts. */
export function mergeTallies(parts: readonly Tally[]): Tally {
  const total = (key: "judged" | "failures" | "unconfirmed"): number => parts.reduce((sum, part) => sum + part[key], 0);
  const worstOf = (key: "worst" | "faults", keyOf: (judged: JudgedLane) => unknown): JudgedLane[] =>
    largest(
      parts.flatMap((part) => part[key]),
      keyOf,
      ({ error }) => error,
    );
  return {
    judged: total("judged"),
    failures: total("failures"),
    unconfirmed: total("unconfirmed"),
    worst: worstOf("worst", () => 0),
    faults: worstOf("faults", ({ result, kind }) => `${result} ${kind}`),
    lanes: parts.flatMap(({ lanes }) => lanes),
    series: largest(
      parts.flatMap(({ series }) => series),
      ([range]) => range,
      ([, , error]) => error,
    ).sort(([a], [b]) => a - b),
  };
}
