import { beforeAll, describe, test } from "vitest";
import { loopName } from "./callers.ts";
import { hostProgram, type Program } from "./host.ts";
import { allHalfStores, halfLoads, halfStores, type Overload, type Rounding, roundings } from "./overloads.ts";
import { ALL_WIDTHS, expectSameNumbers, halfValue, halvesAsNumbers, padded, seededBytes } from "./values.ts";

const INFINITY = 0x7c00;
const UNTOUCHED = 0x5a5a;

/** Halves as they lie in memory for an overload: spaced by its stride, and ending with the last one that it may touch. */
function laidOut(halves: Uint16Array, { width, pointer }: Overload) {
  const { stride } = pointer!;
  if (stride === width) return halves;
  const memory = new Uint16Array((halves.length / width - 1) * stride + width).fill(UNTOUCHED);
  halves.forEach((half, i) => (memory[Math.floor(i / width) * stride + (i % width)] = half));
  return memory;
}

/** Rounds by searching the halves for the two neighbours. Infinity stands where 2^16 would, as IEEE 754 has it. */
const ladder = Float64Array.from({ length: INFINITY + 1 }, (_, bits) => Math.min(halfValue(bits), 65536));
function roundToHalf(x: number, rounding: Rounding) {
  if (Number.isNaN(x)) return 0x7e00;
  const negative = x < 0 || Object.is(x, -0);
  const sign = negative ? 0x8000 : 0;
  const size = Math.abs(x);
  if (size === Infinity) return sign | INFINITY;
  let [below, above] = [0, INFINITY];
  while (above - below > 1) {
    const middle = (below + above) >> 1;
    if (ladder[middle]! <= size) below = middle;
    else above = middle;
  }
  if (ladder[below] === size || rounding === "_rtz") return sign | below;
  if (rounding === "_rtp") return sign | (negative ? below : above);
  if (rounding === "_rtn") return sign | (negative ? above : below);
  const tie = (ladder[below]! + ladder[above]!) / 2;
  return sign | (size < tie || (size === tie && below % 2 === 0) ? below : above);
}

const formats = {
  float: { Values: Float32Array, fractionBits: 23, exponents: 256, bytes: 4 },
  double: { Values: Float64Array, fractionBits: 52, exponents: 2048, bytes: 8 },
};

/** Each half and each tie with the values on either side, the ends of every binade, lone low bits, and seeded bits. */
function boundaries(type: keyof typeof formats) {
  const { Values, fractionBits, exponents, bytes } = formats[type];
  const ties = Array.from(ladder.subarray(1), (above, below) => (above + ladder[below]!) / 2);
  const bitsOf = (values: number[]) =>
    type === "float"
      ? Array.from(new Uint32Array(Float32Array.from(values).buffer), BigInt)
      : Array.from(new BigUint64Array(Float64Array.from(values).buffer));
  const binades = Array.from({ length: exponents }, (_, exponent) => BigInt(exponent) << BigInt(fractionBits));
  const loneBits = bitsOf([0, 2 ** -25, 2 ** -24, 1, 1 + 2 ** -11, 65504, Infinity]).flatMap((bits) =>
    Array.from({ length: fractionBits }, (_, bit) => bits | (1n << BigInt(bit))),
  );
  const magnitudes = [...bitsOf([...ladder, ...ties]), ...binades].flatMap((bits) => [bits - 1n, bits, bits + 1n]);
  const bits = magnitudes
    .concat(loneBits)
    .flatMap((magnitude) => [magnitude, magnitude ^ (1n << BigInt(8 * bytes - 1))]);
  const exact =
    type === "float"
      ? Uint32Array.from(padded(bits), (b) => Number(BigInt.asUintN(32, b)))
      : BigUint64Array.from(padded(bits));
  const all = Buffer.concat([new Uint8Array(exact.buffer), seededBytes(type, 100 * ALL_WIDTHS * bytes)]);
  return new Values(new Uint8Array(all).buffer);
}

test.each(["host-generic", "host-amdgcn"])(
  "every vload_half and vloada_half of %s widens all 65,536 halves",
  async (target) => {
    const halves = Uint16Array.from(padded(Array.from({ length: 65536 }, (_, bits) => bits)));
    const expected = halvesAsNumbers(halves.buffer);
    const run = await hostProgram(target, halfLoads);
    const results = run(
      halfLoads.map((load) => ({
        name: loopName(load),
        count: halves.length / load.width,
        buffers: [new Float32Array(halves.length), laidOut(halves, load)],
      })),
    );
    halfLoads.forEach((load, i) =>
      expectSameNumbers(loopName(load), new Float32Array(results[i]![0]!), expected, [halves]),
    );
  },
);

describe("vstore_half and vstorea_half", () => {
  let run: Program;
  beforeAll(async () => {
    run = await hostProgram("host-generic", allHalfStores);
  });

  function check(stores: Overload[], values: Float32Array | Float64Array, rounding: Rounding) {
    const rounded = new Uint16Array(values.length).map((_, i) => roundToHalf(values[i]!, rounding));
    const blank = new Uint16Array(values.length).fill(UNTOUCHED);
    const results = run(
      stores.map((store) => ({
        name: loopName(store),
        count: values.length / store.width,
        buffers: [values, laidOut(blank, store)],
      })),
    );
    stores.forEach((store, i) => {
      const expected = halvesAsNumbers(laidOut(rounded, store).buffer);
      const inputs = store.pointer!.stride === store.width ? [values] : [];
      expectSameNumbers(loopName(store), halvesAsNumbers(results[i]![1]!), expected, inputs);
    });
  }

  describe.each(["float", "double"] as const)("from %s", (type) => {
    const values = boundaries(type);

    test.each(roundings)("vstore_halfn%s is right at every rounding boundary", (rounding) => {
      const stores = halfStores(type, rounding).filter(
        ({ name, pointer }) => name.startsWith("vstore_") && pointer!.space === "global",
      );
      check(stores, values, rounding);
    });

    test.each(roundings)("every form and address space of vstore_halfn%s agrees on a sample", (rounding) => {
      const step = Math.floor(values.length / (100 * ALL_WIDTHS)) | 1;
      const sample = values.slice(0, 100 * ALL_WIDTHS).map((_, i) => values[(i * step) % values.length]!);
      check(halfStores(type, rounding), sample, rounding);
    });
  });
});
