// What the harness found for one job: the lines that harness/tally.c prints.
import { greatest, groups, max, min, sum } from "d3-array";
import type { faultKinds } from "../options/table.ts";
import type { TraitSet } from "./arithmetic.ts";

export type FaultKind = (typeof faultKinds)[number];

/** One lane of one call. Values are bits, in hex. */
export interface JudgedLane {
  readonly kind: FaultKind | "right" | "undefined";
  /** Of the arithmetic in which the call was made. */
  readonly traits: TraitSet;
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
  readonly bound: number;
}

/** The number of a stretch of values, and the least and the greatest value in it. These are null for NaN. */
export type Stretch = readonly [place: number, low: number | null, high: number | null];

/** The worst of the wrong values of one kind, in one result and one arithmetic. */
export interface TalliedFault extends JudgedLane {
  readonly kind: FaultKind;
  readonly count: number;
  /** For each argument, where it lay when a value was wrong. */
  readonly places: readonly (readonly Stretch[])[];
}

export interface Tally {
  /** In lanes of results. */
  readonly judged: number;
  readonly wrong: number;
  /** The right result with the largest error, if any has one. */
  readonly worst: readonly JudgedLane[];
  /** A result that was flushed although the arithmetic kept subnormals, if there is one. */
  readonly flushed: readonly JudgedLane[];
  readonly faults: readonly TalliedFault[];
  /** Of a call that was given: every lane, and again for each arithmetic that gives it another value. */
  readonly lanes: readonly JudgedLane[];
  /** For each range of the first argument: its number, and the input with the largest error, and that error. */
  readonly series: readonly (readonly [number, number, number])[];
  /** Lists of the wrong lanes, in hex (wrong-lanes.ts), and whether some are missing from them. */
  readonly runs: readonly string[];
  readonly lacksRuns: boolean;
}

export function readTallies(text: string): Tally[] {
  return text
    .split("\n")
    .filter(Boolean)
    .map((line) => JSON.parse(line) as Tally);
}

function mergeStretches(stretches: readonly Stretch[]): Stretch[] {
  return groups(stretches, ([place]) => place)
    .map(([place, alike]): Stretch => [
      place,
      min(alike, ([, low]) => low) ?? null,
      max(alike, ([, , high]) => high) ?? null,
    ])
    .sort(([a], [b]) => a - b);
}

const withLargestError = <T extends JudgedLane>(lanes: readonly T[]): T | undefined =>
  greatest(lanes, ({ error }) => error);

function mergeFaults(alike: readonly TalliedFault[]): TalliedFault {
  const worst = withLargestError(alike)!;
  const places = worst.places.map((_, argument) => mergeStretches(alike.flatMap((fault) => fault.places[argument]!)));
  return { ...worst, count: sum(alike, ({ count }) => count), places };
}

/** Adds up the tallies of a job that was run in parts. */
export function mergeTallies(parts: readonly Tally[]): Tally {
  if (parts.length === 1) return parts[0]!;
  const worst = withLargestError(parts.flatMap((part) => part.worst));
  const faults = parts.flatMap((part) => part.faults);
  const points = parts.flatMap(({ series }) => series);
  return {
    judged: sum(parts, ({ judged }) => judged),
    wrong: sum(parts, ({ wrong }) => wrong),
    worst: worst ? [worst] : [],
    flushed: parts.flatMap(({ flushed }) => flushed).slice(0, 1),
    faults: groups(faults, ({ traits, result, kind }) => `${traits} ${result} ${kind}`).map(([, alike]) =>
      mergeFaults(alike),
    ),
    lanes: parts.flatMap(({ lanes }) => lanes),
    series: groups(points, ([range]) => range)
      .map(([, alike]) => greatest(alike, ([, , error]) => error)!)
      .sort(([a], [b]) => a - b),
    runs: parts.flatMap(({ runs }) => runs),
    lacksRuns: parts.some(({ lacksRuns }) => lacksRuns),
  };
}
