import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { scratch } from "../support/scratch.ts";
import { buildBundled, symbols } from "./bundled.ts";
import { link, type Program } from "./host.ts";
import { type LaneType, laneTypes, reductionsOf, spmdCallers } from "./spmd-callers.ts";
import { seededBytes, seededWords } from "./values.ts";

const widths = [4, 8, 16, 32, 64];
let built: string;
beforeAll(async () => {
  built = await buildBundled(widths.map((width) => `spmd${width}`));
});

type Lane = number | bigint;
interface Case {
  active?: boolean[];
  indices?: number[];
  vector?: Lane[];
  memory?: Lane[];
  /** What the call returns, and the vector's and the memory's buffers where it changes them. */
  expected: { result?: Lane[]; vector?: Lane[]; memory?: Lane[] };
}

function encode(type: LaneType, values: Lane[] = []) {
  return type === "i64" ? BigInt64Array.from(values, BigInt) : new laneTypes[type](values.map(Number));
}
const decode = (type: LaneType, buffer: ArrayBufferLike) =>
  Array.from<Lane>(new laneTypes[type](buffer as ArrayBuffer));
const bitsOf = (active: boolean[]) => active.reduce((bits, on, lane) => bits | (BigInt(on) << BigInt(lane)), 0n);

function seededLanes(type: LaneType, seed: string, length: number): Lane[] {
  if (type.startsWith("i")) return decode(type, seededBytes(seed, length * laneTypes[type].BYTES_PER_ELEMENT).buffer);
  return decode(
    type,
    encode(
      type,
      Array.from(seededWords(seed, length), (word) => (word | 0) / 3),
    ).buffer,
  );
}

describe.each(widths)("spmd%i", (width) => {
  let run: Program;
  beforeAll(() => {
    const callers = join(scratch({ "callers.ll": spmdCallers(width) }), "callers.ll");
    run = link([callers], join(built, `spmd${width}.bc`));
  });

  function check(name: string, type: LaneType, cases: Case[], resultType = type) {
    const results = run(
      cases.map(({ active = [], indices = [], vector, memory, expected }) => {
        const control = Buffer.concat(
          [BigUint64Array.of(bitsOf(active)), Int32Array.from(indices)].map(({ buffer }) => new Uint8Array(buffer)),
        );
        const result = encode(
          resultType,
          expected.result?.map(() => 90),
        );
        return {
          name: `call_${name}`,
          count: 0,
          buffers: [result, control, encode(type, vector), encode(type, memory)],
        };
      }),
    );
    const stored = (as: LaneType, values?: Lane[]) => decode(as, encode(as, values).buffer);
    cases.forEach(({ active, indices, vector, memory, expected }, i) => {
      const [result, , vectorAfter, memoryAfter] = results[i]!;
      expect(
        [decode(resultType, result!), decode(type, vectorAfter!), decode(type, memoryAfter!)],
        `${name}, mask ${bitsOf(active ?? []).toString(2)}, indices ${indices?.join()}`,
      ).toEqual([
        stored(resultType, expected.result),
        stored(type, expected.vector ?? vector),
        stored(type, expected.memory ?? memory),
      ]);
    });
  }

  const lanes = Array.from({ length: width }, (_, lane) => lane);
  const masks = [
    ...[0, 1, width / 2 + 1, width - 1, width].map((count) => lanes.map((lane) => lane < count)),
    lanes.map((lane) => lane === width - 1),
    lanes.map((lane) => lane > 0),
    ...["a", "b", "c", "d"].map((seed) => Array.from(seededBytes(seed, width), (byte) => byte >= 128)),
  ];
  const activeLanes = (active: boolean[]) => lanes.filter((lane) => active[lane]);

  test("the callers cover every builtin", () => {
    const called = Array.from(spmdCallers(width).matchAll(/declare .* @(\w+)/g), (match) => match[1]);
    expect(symbols(join(built, `spmd${width}.bc`), "defined").sort()).toEqual(called.sort());
  });

  test("mask tests", () => {
    const each = (result: (active: boolean[]) => Lane) =>
      masks.map((active) => ({ active, expected: { result: [result(active)] } }));
    check("movmsk", "i64", each(bitsOf));
    check(
      "count_active",
      "i32",
      each((active) => activeLanes(active).length),
    );
    check(
      "any",
      "i8",
      each((active) => Number(active.includes(true))),
    );
    check(
      "all",
      "i8",
      each((active) => Number(!active.includes(false))),
    );
    check(
      "none",
      "i8",
      each((active) => Number(!active.includes(true))),
    );
  });

  describe.each(Object.keys(laneTypes) as LaneType[])("of %s", (type) => {
    const vector = seededLanes(type, "vector", width);
    const contents = (length: number) => seededLanes(type, "memory", width).slice(0, length);

    test("broadcast, rotate and shuffle wrap lane numbers around", () => {
      const at = (lane: number) => vector[((lane % width) + width) % width]!;
      const numbers = [0, 1, width - 1, width, width + 3, -1, -width - 2, 2 ** 31 - 1];
      const each = (from: (n: number, lane: number) => number) =>
        numbers.map((n) => ({ vector, indices: [n], expected: { result: lanes.map((lane) => at(from(n, lane))) } }));
      check(
        `broadcast_${type}`,
        type,
        each((n) => n),
      );
      check(
        `rotate_${type}`,
        type,
        each((n, lane) => lane + n),
      );
      const orders = [lanes.toReversed(), Array.from(seededWords("order", width), (word) => word | 0)];
      check(
        `shuffle_${type}`,
        type,
        orders.map((indices) => ({ vector, indices, expected: { result: indices.map(at) } })),
      );
    });

    test("reductions", () => {
      const unsigned = (lane: Lane) => BigInt.asUintN(8 * laneTypes[type].BYTES_PER_ELEMENT, BigInt(lane));
      const combine: Record<string, (a: Lane, b: Lane) => Lane> = {
        add: (a, b) => (type === "i64" ? BigInt(a) + BigInt(b) : encode(type, [Number(a) + Number(b)])[0]!),
        min: (a, b) => (b < a || Number.isNaN(a) ? b : a),
        max: (a, b) => (b > a || Number.isNaN(a) ? b : a),
        umin: (a, b) => (unsigned(b) < unsigned(a) ? b : a),
        umax: (a, b) => (unsigned(b) > unsigned(a) ? b : a),
      };
      const vectors = ["a", "b", "c"].map((seed) => seededLanes(type, seed, width));
      vectors.push(lanes, lanes.toReversed());
      if (!type.startsWith("i"))
        vectors.push(
          vector.with(0, NaN),
          lanes.map(() => -0),
        );
      for (const name of reductionsOf(type)) {
        check(
          `reduce_${name}_${type}`,
          type,
          vectors.map((values) => ({ vector: values, expected: { result: [values.reduce(combine[name]!)] } })),
        );
      }
    });

    test("a masked load or store spares inactive lanes, even on a faulting page", () => {
      const cases = masks.map((active) => ({ active, vector, memory: contents(active.lastIndexOf(true) + 1) }));
      check(
        `masked_load_${type}`,
        type,
        cases.map((c) => ({ ...c, expected: { result: lanes.map((lane) => (c.active[lane] ? c.memory[lane]! : 0)) } })),
      );
      check(
        `masked_store_${type}`,
        type,
        cases.map((c) => ({
          ...c,
          expected: { memory: c.memory.map((old, lane) => (c.active[lane] ? vector[lane]! : old)) },
        })),
      );
    });

    test("a blend keeps the values of inactive lanes", () => {
      const memory = contents(width);
      const blended = (active: boolean[]) => memory.map((old, lane) => (active[lane] ? vector[lane]! : old));
      check(
        `masked_store_blend_${type}`,
        type,
        masks.map((active) => ({ active, vector, memory, expected: { memory: blended(active) } })),
      );
    });

    test("gather and scatter follow no inactive pointer, and the last lane to an address wins", () => {
      const memory = contents(width);
      const cases = masks.map((active) => {
        const indices = Array.from(seededWords("addresses", width), (word, lane) =>
          active[lane] ? word % width : width + lane,
        );
        return { active, indices, vector, memory };
      });
      const gathered = (indices: number[]) => indices.map((index) => memory[index] ?? 0);
      const scattered = (indices: number[]) => memory.map((old, index) => vector[indices.lastIndexOf(index)] ?? old);
      check(
        `gather_${type}`,
        type,
        cases.map((c) => ({ ...c, expected: { result: gathered(c.indices) } })),
      );
      check(
        `scatter_${type}`,
        type,
        cases.map((c) => ({ ...c, expected: { memory: scattered(c.indices) } })),
      );
    });

    test("a packed load or store touches one element for each active lane", () => {
      const cases = masks.map((active) => ({ active, vector, memory: contents(activeLanes(active).length) }));
      const unpacked = (active: boolean[], memory: Lane[]) =>
        vector.map((old, lane) => memory[activeLanes(active).indexOf(lane)] ?? old);
      const packed = (active: boolean[]) => vector.filter((_, lane) => active[lane]);
      check(
        `packed_load_active_${type}`,
        type,
        cases.map((c) => ({ ...c, expected: { result: [c.memory.length], vector: unpacked(c.active, c.memory) } })),
        "i32",
      );
      check(
        `packed_store_active_${type}`,
        type,
        cases.map((c) => ({ ...c, expected: { result: [c.memory.length], memory: packed(c.active) } })),
        "i32",
      );
    });
  });

  test("an active lane on the faulting page does fault", () => {
    const active = lanes.map((lane) => lane === width - 1);
    const tooShort = { active, memory: lanes.slice(1), expected: { result: lanes } };
    expect(() => check("masked_load_i32", "i32", [tooShort])).toThrow("SIGSEGV: call_masked_load_i32");
  });
});
