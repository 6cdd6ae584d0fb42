import fc from "fast-check";
import { expect, test } from "vitest";
import { InputError } from "../../cli/support/errors.ts";
import { readCall } from "../../cli/values/call-text.ts";
import { Nodes } from "../../cli/values/rules/expression.ts";
import { decimalText, literalText } from "../../cli/values/numbers.ts";
import { typeName, typeNamed } from "../../cli/opencl/types.ts";

const seeded = { seed: 14, numRuns: 1500 };
const only = (text: string) => readCall(`f(${text})`).arguments[0]!;

test.each([
  ["7.99f", "float", [0x40ffae14n]],
  ["0x1.8p1", "double", [0x4008000000000000n]],
  ["(half)-3", "half", [0xc200n]],
  ["65520.0h", "half", [0x7c00n]],
  // Through a double, this would be a tie and round down.
  ["1.00000005960464477539062500001f", "float", [0x3f800001n]],
  ["-0x1p-149f", "float", [0x80000001n]],
  ["-INFINITY", "float", [0xff800000n]],
  ["-2147483648", "int", [0x80000000n]],
  ["0xffu", "uint", [255n]],
  ["0x1e+2", undefined, []],
  ["(char2)(-1)", "char2", [255n, 255n]],
  ["(int3)((int2)(1, 2), 3)", "int3", [1n, 2n, 3n]],
])("%s", (text, type, lanes) => {
  if (!type) expect(() => only(text)).toThrow(InputError);
  else expect([typeName(only(text).type), only(text).lanes]).toEqual([type, lanes]);
});

test("any value reads back from its literal", () => {
  const scalars = "char uchar short ushort int uint long ulong half float double".split(" ");
  const bits = fc
    .tuple(fc.bigInt(0n, 2n ** 64n - 1n), fc.integer({ min: 0, max: 63 }))
    .map(([whole, cut]) => (whole >> BigInt(cut)) << BigInt(cut));
  fc.assert(
    fc.property(
      fc.constantFrom(...scalars),
      fc.constantFrom("", "3"),
      fc.array(bits, { minLength: 3, maxLength: 3 }),
      (scalar, width, words) => {
        const type = typeNamed(scalar + width)!;
        const lanes = words.slice(0, type.lanes).map((word) => word >> BigInt(64 - type.bits));
        expect(only(literalText(type, lanes))).toEqual({ type, lanes });
      },
    ),
    seeded,
  );
});

test("a double's decimal is the one that JavaScript prints", () => {
  fc.assert(
    fc.property(fc.double({ noNaN: true, noDefaultInfinity: true, min: Number.MIN_VALUE }), (value) => {
      const bits = new BigUint64Array(Float64Array.of(value).buffer)[0]!;
      expect(Number(decimalText(typeNamed("double")!, bits))).toBe(value);
      expect(only(`(double)${value.toExponential()}`).lanes).toEqual([bits]);
    }),
    { ...seeded, numRuns: 300 },
  );
});

test("any text is read, or refused as bad input", () => {
  const words = [
    "f",
    "(",
    ")",
    ",",
    "-",
    "1",
    "0x",
    ".",
    "e",
    "p",
    "9999",
    "half",
    "int2",
    "as_float",
    "NAN",
    "x",
    "[",
    "]",
    "?",
    ":",
    "sum",
    "&&",
    "'",
  ];
  const context = { arguments: [0], constants: {}, lanes: 2 };
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...words), { maxLength: 9 }), (parts) => {
      for (const read of [() => only(parts.join("")), () => new Nodes().add(parts.join(""), context)]) {
        try {
          read();
        } catch (error) {
          expect(error).toBeInstanceOf(InputError);
          expect(error.message).not.toMatch(/Cannot |is not a function|undefined/);
        }
      }
    }),
    seeded,
  );
});
