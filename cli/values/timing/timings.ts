// From the rounds that a kit has timed to what `bench` says of each builtin.
import { mean, median, min, rollups } from "d3-array";
import { type BenchResult, benchVersion, type Time, type Timing } from "../report/bench-results.ts";
import type { Timed, Times } from "./times-file.ts";

/** A difference counts only if it is larger than this, and than so many times the two spreads. */
const [leastChange, spreads] = [0.1, 3];

const rounded = (value: number): number => Number(value.toPrecision(4));

const roundsOf = ({ kernel = "" }: Timed, times: Times): readonly number[] =>
  times.failures.has(kernel) ? [] : (times.rounds.get(kernel) ?? []);

/** Noise only ever adds time, so the best round is the figure, and the spread is how far the middle one lies above it. */
function timeOf(timed: Timed, times: Times): Time {
  const { signature, instructions, kernel = "" } = timed;
  const rounds = roundsOf(timed, times);
  const best = min(rounds);
  if (best === undefined)
    return { signature, instructions, reason: timed.reason ?? times.failures.get(kernel) ?? "the results lack it" };
  return { signature, instructions, seconds: rounded(best), spread: rounded(median(rounds)! / best - 1) };
}

function changeOf(own: Time, other: Time, ratios: readonly number[]): Timing["change"] {
  const threshold = 1 + Math.max(leastChange, spreads * (own.spread! + other.spread!));
  const ratio = own.seconds! / other.seconds!;
  if (ratio > threshold && ratios.every((each) => each > 1)) return "slower";
  return 1 / ratio > threshold && ratios.every((each) => each < 1) ? "faster" : "same";
}

const geometricMean = (timings: readonly Timing[]): number =>
  rounded(Math.exp(mean(timings, ({ ratio }) => Math.log(ratio!))!));

export function benchResultOf(times: Times, device = times.device): BenchResult {
  const timings = times.rows.map(({ type, range, sides: [first, second] }): Timing => {
    const own = { ...timeOf(first!, times), type, range };
    const other = second && timeOf(second, times);
    if (own.seconds === undefined || other?.seconds === undefined) return { ...own, other };
    const ratios = roundsOf(first!, times).map((seconds, round) => seconds / roundsOf(second!, times)[round]!);
    // The very same code can differ only by noise.
    const change = first!.code === second!.code ? "same" : changeOf(own, other, ratios);
    return { ...own, other, ratio: rounded(own.seconds / other.seconds), change };
  });
  const compared = timings.filter(({ ratio }) => ratio !== undefined);
  return {
    version: benchVersion,
    place: { name: times.on, device },
    library: times.libraries[0]!,
    against: times.libraries[1],
    timings,
    means:
      compared.length > 0
        ? { all: geometricMean(compared), ...Object.fromEntries(rollups(compared, geometricMean, ({ type }) => type)) }
        : undefined,
  };
}
