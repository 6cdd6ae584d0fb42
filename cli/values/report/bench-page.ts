// The result of `bench`, as the data of a report.
import type { BenchResult, Time, Timing } from "./bench-results.ts";
import type { BenchPage, Tile, Timed, TimingRow } from "./page/data.ts";
import { ratioText, secondsText } from "./wording.ts";

function timedOf({ seconds, spread = 0, instructions }: Time): Timed {
  const text = seconds === undefined ? undefined : `${secondsText(seconds)} ±${Math.round(100 * spread)}%`;
  return { seconds, text, instructions };
}

function rowOf(timing: Timing): TimingRow {
  const { signature, type, range, other, ratio, change } = timing;
  const reason = timing.reason ?? other?.reason;
  return { signature, type, range, own: timedOf(timing), other: other && timedOf(other), ratio, change, reason };
}

function tilesOf({ timings, against, means = {} }: BenchResult): Tile[] {
  const tile = (label: string, isCounted: (timing: Timing) => boolean, tone?: Tile["tone"]): Tile => {
    const count = timings.filter(isCounted).length;
    return { figure: count.toLocaleString("en"), label, tone: count > 0 ? tone : undefined };
  };
  const { all, ...byType } = means;
  const ofTypes = Object.entries(byType).map(([type, mean]) => [`for ${type}`, mean] as const);
  const ratios = all === undefined ? [] : [["the other's time", all] as const, ...(ofTypes.length > 1 ? ofTypes : [])];
  const changes = [
    tile("faster", ({ change }) => change === "faster", "good"),
    tile("slower", ({ change }) => change === "slower", "bad"),
    tile("same", ({ change }) => change === "same"),
  ];
  return [
    ...ratios.map(([label, mean]) => ({ figure: `${ratioText(mean)}×`, label })),
    ...(against ? changes : [tile("timed", ({ seconds }) => seconds !== undefined)]),
    tile("not timed", ({ seconds }) => seconds === undefined),
  ];
}

export function benchPage(result: BenchResult): BenchPage {
  const { place, library, against, timings, means } = result;
  return {
    kind: "bench",
    title: `clcforge bench: ${library.name}`,
    conditions: `On ${place.name} (${place.device}). A time is for one call, in the best round.${means ? " The ratios below are geometric means." : ""}`,
    name: library.name,
    otherName: against?.name,
    tiles: tilesOf(result),
    rows: timings.map(rowOf),
  };
}
