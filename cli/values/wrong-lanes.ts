// The set of a signature's wrong lanes, as a result keeps it, so that a later run can tell which of its own are new.
//
// Lanes have numbers (harness/batch.h). A list holds three numbers for each run of wrong lanes: the distance from the end
// of the run before, doubled, and less one if it goes back; the run's length; and the arithmetics in which its lanes are
// wrong, as bits. A number has seven bits to a byte, the lowest first. The text is each list deflated and in base64, with
// a full stop between two.
import { deflateRawSync, inflateRawSync } from "node:zlib";

interface Run {
  readonly first: number;
  readonly end: number;
  readonly arithmetics: number;
}

/** `lists` are in hex, as the harness prints them. */
export function wrongLanesText(lists: readonly string[]): string {
  return lists
    .filter(Boolean)
    .map((hex) => deflateRawSync(Buffer.from(hex, "hex")).toString("base64"))
    .join(".");
}

function* numbersIn(bytes: Buffer): Generator<number> {
  let [number, scale] = [0, 1];
  for (const byte of bytes) {
    number += (byte & 127) * scale;
    scale *= 128;
    if (byte > 127) continue;
    yield number;
    [number, scale] = [0, 1];
  }
}

function runsIn(text: string): Run[] {
  return text
    .split(".")
    .filter(Boolean)
    .flatMap((list) => {
      const numbers = [...numbersIn(inflateRawSync(Buffer.from(list, "base64")))];
      let end = 0;
      return Array.from({ length: numbers.length / 3 }, (_, index) => {
        const [distance, length, arithmetics] = numbers.slice(3 * index, 3 * index + 3) as [number, number, number];
        const first = end + (distance % 2 ? -(distance + 1) / 2 : distance / 2);
        end = first + length;
        return { first, end, arithmetics };
      });
    });
}

/** The runs that are wrong in any of these arithmetics, in order and with none overlapping another. */
function joined(runs: readonly Run[], arithmetics: number): [number, number][] {
  const stretches: [number, number][] = [];
  for (const { first, end } of runs.filter((run) => run.arithmetics & arithmetics).sort((a, b) => a.first - b.first)) {
    const last = stretches.at(-1);
    if (last && first <= last[1]) last[1] = Math.max(last[1], end);
    else stretches.push([first, end]);
  }
  return stretches;
}

function countOutside(now: readonly [number, number][], before: readonly [number, number][]): number {
  let [count, next] = [0, 0];
  for (const [first, end] of now) {
    count += end - first;
    while (next < before.length && before[next]![1] <= first) next++;
    for (let at = next; at < before.length && before[at]![0] < end; at++)
      count -= Math.min(end, before[at]![1]) - Math.max(first, before[at]![0]);
  }
  return count;
}

/**
 * How many lanes are wrong now and were right before, in the arithmetic that has most such. Without `byArithmetic`, a
 * lane counts as wrong if it is so in any. Throws if a text is damaged.
 */
export function newlyWrong(now: string, before: string, byArithmetic: boolean): number {
  if (now === before) return 0;
  const [ours, theirs] = [runsIn(now), runsIn(before)];
  const masks = byArithmetic ? Array.from({ length: 8 }, (_, traits) => 1 << traits) : [0xff];
  return Math.max(...masks.map((mask) => countOutside(joined(ours, mask), joined(theirs, mask))));
}
