// What `bench` gives its callers, and the format of its `--json`.

export interface Time {
  readonly signature: string;
  /** For one call, in the best round. On a device it is the time of the whole device, which makes many calls at once. */
  readonly seconds?: number;
  /** How far the middle round lies above the best, as a share of it. */
  readonly spread?: number;
  /** Of the builtin and all that it calls, in the library's own code. */
  readonly instructions?: number;
  /** Why it has no time. */
  readonly reason?: string;
}

export interface Timing extends Time {
  /** Of its first argument's lanes, such as `float`. */
  readonly type: string;
  /** Of its arguments, in words. */
  readonly range: string;
  /** The same builtin in the library that `against` names. */
  readonly other?: Time;
  /** This library's time over the other's. */
  readonly ratio?: number;
  /** It is `same` unless the difference is clearly beyond the noise. */
  readonly change?: "faster" | "slower" | "same";
}

export const benchVersion = 1;

export interface TimedLibrary {
  readonly name: string;
  readonly sha256: string;
}

export interface BenchResult {
  readonly version: typeof benchVersion;
  readonly place: { readonly name: string; readonly device: string };
  readonly library: TimedLibrary;
  readonly against?: TimedLibrary;
  readonly timings: readonly Timing[];
  /** The geometric mean of the ratios: of all, and by `type`. */
  readonly means?: Readonly<Record<string, number>>;
}
