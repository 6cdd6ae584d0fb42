import { beforeAll, describe, expect, test } from "vitest";
import { loopName } from "./callers.ts";
import { elementwise, hostProgram, type Program } from "./host.ts";
import { allHalfMath, allNextafters, halfMath, nextafters } from "./overloads.ts";
import {
  ALL_WIDTHS,
  expectSameNumbers,
  floatsOfBits,
  halfValue,
  halvesAsNumbers,
  padded,
  pairs,
  seededBytes,
  seededWords,
} from "./values.ts";

let run: Program;
beforeAll(async () => {
  run = await hostProgram("host-generic", [...allNextafters, ...allHalfMath]);
});

const bothSigns = (values: number[]) => values.flatMap((value) => [value, -value]);

describe("nextafter", () => {
  test.each([
    { type: "float", Values: Float32Array, tiniest: 2 ** -149, normal: 2 ** -126, largest: 2 ** 128 - 2 ** 104 },
    { type: "double", Values: Float64Array, tiniest: Number.MIN_VALUE, normal: 2 ** -1022, largest: Number.MAX_VALUE },
  ] as const)("of $type equals the C library's", ({ type, Values, tiniest, normal, largest }) => {
    const special = bothSigns([0, tiniest, 2 * tiniest, normal - tiniest, normal, 1, 1.5, 2, largest, Infinity, NaN]);
    const operands = pairs(special).map((values, k) =>
      Values.from([...values, ...new Values(seededBytes(`operand ${k}`, 800 * ALL_WIDTHS).buffer)]),
    );
    const calls = nextafters(type).map((overload) => elementwise(overload, operands));
    const [expected, ...actual] = run([{ ...calls[0]!, name: `reference_nextafter_${type}` }, ...calls]).map(
      ([results]) => new Values(results!),
    );
    actual.forEach((results, i) => expectSameNumbers(calls[i]!.name, results, expected!, operands));
  });

  test("of every half is its neighbour in the sorted list of halves", () => {
    const all = Array.from({ length: 65536 }, (_, bits) => bits);
    const sorted = [...new Set(all.map(halfValue).filter((value) => !Number.isNaN(value)))].sort((a, b) => a - b);
    const rank = new Map(sorted.map((value, i) => [value, i]));
    const next = (x: number, y: number) => {
      if (Number.isNaN(x) || Number.isNaN(y)) return NaN;
      if (x === y) return y;
      return sorted[rank.get(x)! + (y > x ? 1 : -1)] || Math.sign(x) * 0;
    };
    const goals = (x: number) => [0, 0x8000, 0x3c00, 0x7c00, 0xfc00, 0x7c01, x, x ^ 0x8000];
    const operands = [all.flatMap((x) => goals(x).map(() => x)), all.flatMap(goals)].map((bits) =>
      Uint16Array.from(padded(bits)),
    );
    const [x, y] = operands.map(({ buffer }) => halvesAsNumbers(buffer));
    const expected = x!.map((from, i) => next(from, y![i]!));
    for (const overload of nextafters("half")) {
      const results = halvesAsNumbers(run([elementwise(overload, operands)])[0]![0]!);
      expectSameNumbers(loopName(overload), results, expected, [x!, y!]);
    }
  });
});

describe("the half_ family", () => {
  const ALLOWED_ULPS = 8192;

  /** Infinity counts as 2^128. A NaN, an infinity or a zero that is due must come exactly. */
  function ulps(actual: number, exact: number) {
    if (Object.is(actual, Math.fround(exact)) && !Number.isFinite(actual)) return 0;
    if (!Number.isFinite(exact) || exact === 0 || Number.isNaN(actual)) return Object.is(actual, exact) ? 0 : Infinity;
    const bounded = (value: number) => Math.min(Math.max(value, -(2 ** 128)), 2 ** 128);
    const binade = Math.min(Math.max(Math.floor(Math.log2(Math.abs(exact))), -126), 127);
    return Math.abs(bounded(actual) - bounded(exact)) / 2 ** (binade - 23);
  }

  function powr(x: number, y: number) {
    const undefinedAt = x < 0 || Number.isNaN(x) || (y === 0 && (x === 0 || x === Infinity));
    return undefinedAt ? NaN : Math.abs(x) ** y;
  }

  const special = bothSigns([
    0,
    2 ** -149,
    2 ** -126,
    0.5,
    1 - 2 ** -24,
    1,
    1 + 2 ** -23,
    2,
    3,
    128,
    150,
    65536,
    3.4e38,
    Infinity,
    NaN,
  ]);
  const spread = Array.from(floatsOfBits(Array.from({ length: 2 ** 17 }, (_, i) => i * 32_767)));
  const aroundOne = Array.from(floatsOfBits(Array.from({ length: 4000 }, (_, i) => 0x3f800000 - 2000 + i)));
  const anywhere = [[...special, ...spread, ...aroundOne]];
  // The floats next to each multiple of pi/2 are where reducing the angle cancels most.
  const quarterTurns = Array.from({ length: 41_722 }, (_, k) => Math.fround((k * Math.PI) / 2));
  const angles = [[...anywhere[0]!, ...quarterTurns.flatMap((x) => [x * (1 - 2 ** -23), x, -x * (1 + 2 ** -23)])]];
  const trigonometric = (f: (x: number) => number) => (x: number) => (Math.abs(x) <= 65536 ? f(x) : NaN);

  const [specialX, specialY] = pairs(special);
  const seeded = Array.from(floatsOfBits(seededWords("divisors", spread.length)));
  const quotients = [
    [...specialX, ...spread],
    [...specialY, ...seeded],
  ];
  // Exponents that take each base to a result anywhere in the range of floats.
  const bases = [...spread.map(Math.abs), ...aroundOne];
  const powers = [
    [...specialX, ...bases],
    [...specialY, ...bases.map((x, i) => ((i % 281) - 151.3) / Math.log2(x))],
  ];

  test.each<[string, (x: number, y: number) => number, number[][]]>([
    ["cos", trigonometric(Math.cos), angles],
    ["sin", trigonometric(Math.sin), angles],
    ["tan", trigonometric(Math.tan), angles],
    ["exp", Math.exp, anywhere],
    ["exp2", (x) => 2 ** x, anywhere],
    ["exp10", (x) => 10 ** x, anywhere],
    ["log", Math.log, anywhere],
    ["log2", Math.log2, anywhere],
    ["log10", Math.log10, anywhere],
    ["recip", (x) => 1 / x, anywhere],
    ["rsqrt", (x) => 1 / Math.sqrt(x), anywhere],
    ["sqrt", Math.sqrt, anywhere],
    ["divide", (x, y) => x / y, quotients],
    ["powr", powr, powers],
  ])("half_%s is within the specification's error, and the same at every width", (name, exact, inputs) => {
    const operands = inputs.map((values) => Float32Array.from(padded(values)));
    const calls = halfMath(name).map((overload) => elementwise(overload, operands));
    const [scalar, ...vectors] = run(calls).map(([results]) => new Float32Array(results!));

    const errors = Float64Array.from(scalar!, (result, i) =>
      ulps(result, exact(operands[0]![i]!, operands[1]?.[i] ?? 0)),
    );
    const worst = errors.reduce((a, b) => Math.max(a, b));
    const at = errors.indexOf(worst);
    expect(worst, `${scalar![at]} for ${operands.map((values) => values[at]).join(", ")}`).toBeLessThanOrEqual(
      ALLOWED_ULPS,
    );
    vectors.forEach((results, i) => expectSameNumbers(calls[i + 1]!.name, results, scalar!, operands));
  });
});
