// What a report holds as JSON. Its wording is settled beforehand, so that it agrees with the terminal's.

/** A figure at the head of a page. */
export interface Tile {
  readonly figure: string;
  readonly label: string;
  readonly tone?: "good" | "bad";
}

/** An error of null is infinite. */
export type Point = readonly [input: number, error: number | null, isWrong?: true];

/** An end of null is infinite. */
export type Stretch = readonly [low: number | null, high: number | null];

export interface ErrorPlot {
  readonly points: readonly Point[];
  /** The other library's. It is empty if that has no error, and absent if that was not measured. */
  readonly otherPoints?: readonly Point[];
  readonly wrongStretches: readonly Stretch[];
  readonly unit: string;
  readonly bound?: { readonly error: number; readonly label: string };
}

/** An error in words, with its size to sort by. A size of null is infinite. */
export interface Measured {
  readonly text: string;
  readonly size: number | null;
}

export interface SignatureRow {
  readonly signature: string;
  readonly verdict: string;
  readonly error?: Measured;
  readonly otherError?: Measured;
  readonly bound?: Measured;
  readonly judged: number;
  readonly wrong: number;
  readonly change?: string;
  /** Its finding's number, from 1. */
  readonly finding?: number;
  readonly notes: readonly string[];
  readonly plot?: ErrorPlot;
}

export interface Finding {
  readonly signature: string;
  readonly kind: string;
  readonly mistake: string;
  readonly examples: readonly { readonly text: string; readonly extent?: string; readonly command: string }[];
  readonly signatureCount: number;
  readonly sources: readonly string[];
  readonly failsConformance: boolean;
  /** Whether one of its signatures is worse than in the baseline. */
  readonly isRegression: boolean;
}

export interface Library {
  readonly name: string;
  readonly otherName?: string;
  readonly tiles: readonly Tile[];
  readonly findings: readonly Finding[];
  readonly regressions: readonly { readonly signature: string; readonly reason: string }[];
  readonly rows: readonly SignatureRow[];
  readonly untested: readonly string[];
}

export interface TestPage {
  readonly kind: "test";
  readonly title: string;
  readonly conditions: string;
  /** Whether the inputs come from a finite range, which suits a linear axis. */
  readonly isNarrow: boolean;
  readonly libraries: readonly Library[];
}

export interface Timed {
  readonly seconds?: number;
  readonly text?: string;
  readonly instructions?: number;
}

export interface TimingRow {
  readonly signature: string;
  readonly type: string;
  readonly range: string;
  readonly own: Timed;
  readonly other?: Timed;
  readonly ratio?: number;
  readonly change?: string;
  readonly reason?: string;
}

export interface BenchPage {
  readonly kind: "bench";
  readonly title: string;
  readonly conditions: string;
  readonly name: string;
  readonly otherName?: string;
  readonly tiles: readonly Tile[];
  readonly rows: readonly TimingRow[];
}

export type Page = TestPage | BenchPage;
