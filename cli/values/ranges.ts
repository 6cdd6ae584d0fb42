// Ranges of inputs: those that `--range` gives, and the values of a type that lie in one.
import type { ScalarType } from "../opencl/types.ts";
import { InputError } from "../support/errors.ts";
import { floatValue, nearestBits, nearestToNumber, ratioOf } from "./numbers.ts";

export type Interval = readonly [low: number, high: number];

/** The bits of the least and the greatest value of a type in an interval, and how many values it has there. */
export interface Range {
  readonly low: bigint;
  readonly high: bigint;
  readonly count: bigint;
}

const double = { kind: "floating", bits: 64 } as const;

function endOf(text: string): number {
  const [, sign, digits = ""] = /^\s*([-+]?)(.*?)\s*$/.exec(text)!;
  const ratio = ratioOf(digits.replace(/(?<=^[^x]*[\d.]|p[-+]?\d+)[fh]$/i, ""));
  const size = /^inf(inity)?$/i.test(digits)
    ? Infinity
    : ratio
      ? floatValue(double, nearestBits(double, false, ...ratio))
      : NaN;
  return sign === "-" ? -size : size;
}

export function readInterval(text: string): Interval {
  const ends = text.split(":").map(endOf);
  const [low = NaN, high = NaN] = ends;
  if (ends.length === 2 && low <= high) return [low, high];
  throw new InputError(`--range: expected LOW:HIGH with the lower number first, such as -1:0x1p10, and not '${text}'`);
}

function integerRange({ kind, bits }: ScalarType, [from, to]: Interval): Range {
  const least = kind === "signed" ? -(2n ** BigInt(bits - 1)) : 0n;
  const most = least + 2n ** BigInt(bits) - 1n;
  const within = (end: number): bigint => BigInt(Math.max(-(2 ** 65), Math.min(2 ** 65, end)));
  const [first, last] = [within(Math.ceil(from)), within(Math.floor(to))];
  const [low, high] = [first < least ? least : first, last > most ? most : last];
  return { low: BigInt.asUintN(bits, low), high: BigInt.asUintN(bits, high), count: high - low + 1n };
}

/** An end is rounded to the nearest value, as a literal would be. A zero at an end stands for both zeros. */
function floatRange(type: ScalarType, [from, to]: Interval): Range {
  const sign = 1n << BigInt(type.bits - 1);
  const bitsOf = (end: number): bigint =>
    Number.isFinite(end) ? nearestToNumber(type, end) : nearestBits(type, end < 0, 1n << 2000n, 1n);
  const rank = (bits: bigint): bigint => (bits >= sign ? sign - 1n - bits : bits);
  const [low, high] = [bitsOf(from === 0 ? -0 : from), bitsOf(to === 0 ? 0 : to)];
  const isBeyond = (end: number, bits: bigint): boolean =>
    Number.isFinite(end) && !Number.isFinite(floatValue(type, bits));
  const isEmpty = (from > 0 && isBeyond(from, low)) || (to < 0 && isBeyond(to, high));
  return { low, high, count: isEmpty ? 0n : rank(high) - rank(low) + 1n };
}

/** Its count is not positive if the type has no value there. */
export function rangeOf(type: ScalarType, interval: Interval): Range {
  return type.kind === "floating" ? floatRange(type, interval) : integerRange(type, interval);
}
