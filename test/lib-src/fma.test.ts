import { beforeAll, expect, test } from "vitest";
import { elementwise, hostProgram, type Program } from "./host.ts";
import { fmas } from "./overloads.ts";
import { ALL_WIDTHS, expectSameNumbers, floatsOfBits, padded, seededWords } from "./values.ts";

let run: Program;
beforeAll(async () => {
  run = await hostProgram("host-clspv", fmas);
});

function checkAgainstHardware(operands: Float32Array[], overloads = fmas.slice(0, 1)) {
  const reference = { ...elementwise(fmas[0]!, operands), name: "reference_fma" };
  const [expected, ...actual] = run([reference, ...overloads.map((fma) => elementwise(fma, operands))]).map(
    ([results]) => new Float32Array(results!),
  );
  actual.forEach((results, i) =>
    expectSameNumbers(`fma of width ${overloads[i]!.width}`, results, expected!, operands),
  );
}

test.each([
  ["3f800001", "3f800001", "bf800002", "28800000"],
  ["00000000", "3f800000", "80000000", "00000000"],
  ["00800000", "3f000000", "00000001", "00400001"],
])("fma(%s, %s, %s) is %s", (a, b, c, expected) => {
  const operands = [a, b, c].map((bits) => floatsOfBits([parseInt(bits, 16)]));
  const result = new Uint32Array(run([elementwise(fmas[0]!, operands)])[0]![0]!)[0]!;
  expect(result.toString(16).padStart(8, "0")).toBe(expected);
});

test("every triple of special values, at every width", () => {
  const special = [
    0, 1, 2, 3, 0x400000, 0x7fffff, 0x800000, 0x800001, 0x1a000000, 0x1f800000, 0x33800000, 0x3f000000, 0x3f7fffff,
    0x3f800000, 0x3f800001, 0x3fc00000, 0x40000000, 0x5f800000, 0x73000000, 0x7f000000, 0x7f7fffff, 0x7f800000,
    0x7f800001, 0x7fc00000,
  ].flatMap((bits) => [bits, bits + 0x80000000]);
  const triples = padded(special.flatMap((a) => special.flatMap((b) => special.map((c) => [a, b, c]))));
  checkAgainstHardware(
    [0, 1, 2].map((k) => floatsOfBits(triples.map((triple) => triple[k]!))),
    fmas,
  );
});

const scratchFloat = new Float32Array(1);
const scratchBits = new Uint32Array(scratchFloat.buffer);
const toFloat = (bits: number) => ((scratchBits[0] = bits), scratchFloat[0]!);
const toBits = (value: number) => ((scratchFloat[0] = value), scratchBits[0]!);
const exponentOf = (bits: number) => (bits >>> 23) & 255;
const withExponent = (bits: number, exponent: number) =>
  (bits & 0x807fffff) | (Math.min(Math.max(exponent, 0), 254) << 23);
const near = (bits: number, exponent: number, spread: number) =>
  withExponent(bits, exponent - spread + (exponentOf(bits) % (2 * spread + 1)));
const short = (bits: number) => bits & (-1 << (8 + (bits & 7)));

// Uniform bits nearly always leave one term negligible. The other shapes steer them to where rounding is hard.
const shapes: Record<string, (a: number, b: number, c: number) => number[]> = {
  "uniform bits": (a, b, c) => [a, b, c],
  "overlapping terms": (a, b, c) => [near(a, 127, 10), near(b, 127, 10), near(c, 127, 60)],
  "terms that cancel": (a, b, c) => [a, b, toBits(-toFloat(a) * toFloat(b)) + (c % 5) - 2],
  "ties that only a far smaller term breaks": (a, b, c) => [
    short(near(a, 127, 3)),
    short(near(b, 127, 3)),
    short(near(c, 97, 60)),
  ],
  "ties that only the product's last bits break": (a, _, c) => [
    near(a, 127, 10),
    toBits(1 / toFloat(near(a, 127, 10))),
    near(c, 127 + 24, 1),
  ],
  "subnormal results": (a, b, c) => [a, near(b, 120 - exponentOf(a), 25), near(c, 0, 3)],
  "subnormal factors": (a, b, c) => [
    (a & 0x80000000) | ((a & 0x7fffff) >> (exponentOf(a) % 24)),
    near(b, 200, 54),
    near(c, 60, 60),
  ],
  "results near overflow": (a, b, c) => [near(a, 190, 1), near(b, 191, 1), near(c, 250, 28)],
};

test.each(Object.entries(shapes))("a million seeded triples: %s", (seed, shape) => {
  const length = 21_000 * ALL_WIDTHS;
  const words = seededWords(seed, 3 * length);
  for (let i = 0; i < length; i++) {
    const shaped = shape(words[i]!, words[length + i]!, words[2 * length + i]!);
    for (let k = 0; k < 3; k++) words[k * length + i] = shaped[k]!;
  }
  checkAgainstHardware([0, 1, 2].map((k) => new Float32Array(words.buffer, 4 * k * length, length)));
});
