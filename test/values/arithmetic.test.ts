// A builtin must be right in each arithmetic that its target's devices may have.
import { beforeAll, describe, expect, test } from "vitest";
import { clcforge } from "../support/cli.ts";
import { llvmPrefix } from "../support/llvm.ts";
import { libraryOf, tested } from "../support/values.ts";

const quick = ["--llvm", llvmPrefix, "--samples", "5000"];

const source = `
  B float fma(float x, float y, float z) { return x * y + z; }
  B double fma(double x, double y, double z) { return __builtin_fma(x, y, z); }
  B float sign(float x) { return x != x ? 0 : x > 0 ? 1 : as_uint(x) << 1 == 0 ? x : -1; }
  B float rsqrt(float x) { return 1 / __builtin_sqrtf(x); }
  B float logb(float x) { return __builtin_fabsf(x) < 0x1p-126f ? -INFINITY : isfinite(x) ? ilogb(x) : x * x; }`;

describe("a target whose devices are unknown", () => {
  const library = libraryOf(source);
  let result;
  beforeAll(async () => {
    result = await tested([library, ...quick]);
  });

  test.each([
    ["fma(float, float, float)", "unfused", "it needs a fused mad"],
    ["sign(float)", "flush", "it needs a device that keeps subnormals"],
    ["rsqrt(float)", "approximate", "it needs exact division and square root"],
  ])("%s fails under %s, and says what it needs", (signature, trait, words) => {
    const { faults } = result.of(signature);
    expect(faults.every(({ traits }) => traits.length > 0)).toBe(true);
    expect(faults).toContainEqual(expect.objectContaining({ traits: [trait], text: expect.stringContaining(words) }));
  });

  test("an instruction that must fuse is never split", () => {
    expect(result.of("fma(double, double, double)")).toMatchObject({ wrong: 0, faults: [] });
  });

  test("a pass that rests on the allowance for flushing says so", async () => {
    expect(result.of("logb(float)")).toMatchObject({ verdict: "pass", flushed: { got: "-inf" } });
    expect((await clcforge(["test", library, ...quick, "--filter", "logb"])).stdout).toMatch(/flush/);
  });

  test.each([
    ["ieee", []],
    ["unfused", ["fma(float, float, float)"]],
    ["flush,approximate", ["rsqrt(float)", "sign(float)"]],
  ])("--arithmetic %s tests that one alone", async (arithmetic, failing) => {
    const { signatures } = await tested([library, ...quick, "--arithmetic", arithmetic]);
    expect(signatures.filter(({ verdict }) => verdict === "fail").map(({ signature }) => signature)).toEqual(failing);
  });
});

test("nvptx always fuses, and divides exactly unless the code says otherwise", async () => {
  const { signatures } = await tested([libraryOf(source, { triple: "nvptx64--" }), ...quick]);
  expect(signatures.filter(({ verdict }) => verdict === "fail")).toMatchObject([{ signature: "sign(float)" }]);
});

test("NVIDIA's estimate of a double's reciprocal has only its top word", async () => {
  const refined = (steps: number) =>
    `double r; __asm__("rcp.approx.ftz.f64 %0, %1;" : "=d"(r) : "d"(0x1.ca5dc1a63c1f8p+5 + (x != x)));
     for (int i = 0; i < ${steps}; i++) r = __builtin_fma(r, __builtin_fma(-0x1.ca5dc1a63c1f8p+5, r, 1), r);
     return x * r;`;
  const verdicts = [1, 2].map(async (steps) => {
    const library = libraryOf(`B double radians(double x) { ${refined(steps)} }`, { triple: "nvptx64--" });
    return (await tested([library, ...quick])).signatures[0].verdict;
  });
  expect(await Promise.all(verdicts)).toEqual(["fail", "pass"]);
});
