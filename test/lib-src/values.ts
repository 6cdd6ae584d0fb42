// Seeded inputs, and the comparison of outputs bit by bit.
import { createHash } from "node:crypto";
import { expect } from "vitest";

/** Arrays of a multiple of this length fill whole vectors of every width. */
export const ALL_WIDTHS = 48;

export const bytesOf = (view: ArrayBufferView) => Buffer.from(view.buffer, view.byteOffset, view.byteLength);

export const seededBytes = (seed: string, length: number) =>
  new Uint8Array(createHash("shake128", { outputLength: length }).update(seed).digest());

export const seededWords = (seed: string, length: number) => new Uint32Array(seededBytes(seed, 4 * length).buffer);

/** Repeats the first value until the list fills whole vectors. */
export const padded = <T>(values: T[]) =>
  values.concat(Array<T>((ALL_WIDTHS - (values.length % ALL_WIDTHS)) % ALL_WIDTHS).fill(values[0]!));

/** Every pair of the values, as two lists. */
export const pairs = <T>(values: T[]): [T[], T[]] => [
  padded(values.flatMap((x) => values.map(() => x))),
  padded(values.flatMap(() => values)),
];

export const floatsOfBits = (bits: ArrayLike<number>) => new Float32Array(Uint32Array.from(bits).buffer);

/** The value of a half, by the definition of the format. */
export function halfValue(bits: number) {
  const exponent = (bits >> 10) & 31;
  const fraction = (bits & 1023) / 1024;
  const sign = bits >> 15 ? -1 : 1;
  if (exponent === 31) return fraction ? NaN : sign * Infinity;
  return sign * (exponent ? (1 + fraction) * 2 ** (exponent - 15) : fraction * 2 ** -14);
}

const halfValues = Float64Array.from({ length: 65536 }, (_, bits) => halfValue(bits));
export function halvesAsNumbers(buffer: ArrayBufferLike) {
  const bits = new Uint16Array(buffer);
  return new Float64Array(bits.length).map((_, i) => halfValues[bits[i]!]!);
}

/** Zeros must agree in sign, and any NaN stands for any other. A failure shows the first difference with its inputs. */
export function expectSameNumbers(
  label: string,
  actual: ArrayLike<number>,
  expected: ArrayLike<number>,
  inputs: ArrayLike<number>[],
) {
  expect(actual.length, label).toBe(expected.length);
  for (let i = 0; i < expected.length; i++) {
    if (Object.is(actual[i], expected[i])) continue;
    expect(actual[i], `${label} of ${inputs.map((input) => input[i]).join(", ")}`).toBe(expected[i]);
  }
}

export const hex = (buffer: ArrayBufferLike) => Buffer.from(buffer).toString("hex");
