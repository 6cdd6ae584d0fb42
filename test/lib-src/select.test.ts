import { expect, test } from "vitest";
import { loopName } from "./callers.ts";
import { elementwise, hostProgram } from "./host.ts";
import { selects, sizes } from "./overloads.ts";
import { ALL_WIDTHS, hex, seededBytes } from "./values.ts";

const LENGTH = 4 * ALL_WIDTHS;

/** Little-endian conditions: zero, each bit alone, and seeded ones. */
function conditions(size: number) {
  const bytes = seededBytes("conditions", LENGTH * size).fill(0, 0, (8 * size + 1) * size);
  for (let bit = 0; bit < 8 * size; bit++) bytes[bit * size + (bit >> 3)] = 1 << (bit & 7);
  return bytes;
}

test("select and __spirv_ocl_select test a scalar for non-zero and a vector's elements for the top bit", async () => {
  const overloads = [...selects("select"), ...selects("__spirv_ocl_select")];
  const operands = (size: number) => [
    seededBytes("a", LENGTH * size),
    seededBytes("b", LENGTH * size),
    conditions(size),
  ];
  const run = await hostProgram("host-generic", overloads);
  const results = run(overloads.map((overload) => elementwise(overload, operands(sizes[overload.result!]))));

  overloads.forEach((overload, i) => {
    const size = sizes[overload.result!];
    const [a, b, c] = operands(size);
    const expected = a!.map((byte, position) => {
      const start = position - (position % size);
      const condition = c!.subarray(start, start + size);
      const holds = overload.width === 1 ? condition.some(Boolean) : condition.at(-1)! >= 128;
      return holds ? b![position]! : byte;
    });
    expect(hex(results[i]![0]!), loopName(overload)).toBe(hex(expected.buffer));
  });
});
