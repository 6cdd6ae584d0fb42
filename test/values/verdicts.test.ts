// Small libraries with known faults, and what `clcforge test` says of each.
import { beforeAll, describe, expect, test } from "vitest";
import { clcforge } from "../support/cli.ts";
import { llvmPrefix } from "../support/llvm.ts";
import { libraryOf, tested } from "../support/values.ts";

const quick = ["--llvm", llvmPrefix, "--samples", "20000"];

describe("one library with every kind of signature", () => {
  let result;
  beforeAll(async () => {
    const library = libraryOf(
      `B float sign(float x) { return x > 0 ? 1.0f : x < 0 ? -1.0f : x == 0 ? copysign(0.0f, x) : 0.0f; }
      B double sign(double x) { return x > 0 ? 1.0 : x < 0 ? -1.0 : 0.0; }
      B float radians(float x) { return x * 0x1.1df46ap-6f; }
      B float degrees(float x) { return x * (x > 0x1.fep+9f && x < 0x1p+10f ? 0x1.ca5ep+5f : 0x1.ca5dc2p+5f); }
      B float fdim(float x, float y) { return x > y ? x - y : 0.0f; }
      B int4 hadd(int4 x, int4 y) { int4 r = (x >> 1) + (y >> 1) + (x & y & 1); r.w = r.z; return r; }
      B char16 rhadd(char16 x, char16 y) { return (x >> (char)1) + (y >> (char)1) + ((x | y) & (char)1); }
      B float modf(float x, global float *whole) {
        *whole = __builtin_floorf(x);
        return __builtin_copysignf(__builtin_isinf(x) ? 0 : x - __builtin_truncf(x), x);
      }
      B float convert_float_rtz(int x) { return x; }
      B float convert_float_rte(int x) { return x; }
      B void vstore3(int3 v, size_t i, global int *p) { for (int k = 0; k < 4; k++) p[3 * i + k] = v[k % 3]; }
      B int2 vload2(size_t i, const global int *p) { return (int2)(p[i], p[i + 1]); }
      B uint popcount(uint x) { return x == 1 ? *(volatile global uint *)8 : __builtin_popcount(x) + (x == 256); }
      B uint clz(uint x) { for (volatile int spin = x == 2; spin;); return x ? __builtin_clz(x) : 32; }
      B float sin(float x) { return __builtin_sinf(x); }
      B float cos(float x) { return __builtin_sinf(x); }
      B float floor(float x) { return __builtin_floorf(x); }
      B float rsqrt(float x) { return 1 / __builtin_sqrtf(x); }
      B float half_recip(float x) { return __builtin_amdgcn_cubeid(x, x, x); }
      float mystery(float);
      B float tanh(float x) { return mystery(x); }
      B float native_recip(float x) { return 1 / x; }
      B float maxmag(float x, float y) { return fabs(x) > fabs(y) ? x : fabs(y) > fabs(x) ? y : fmax(x, y); }
      B float cosh(float x) { return (exp((double)x) + exp(-(double)x)) / 2; }
      B float logb(float x) { return __builtin_fabsf(x) < 0x1p-126f ? -INFINITY : isfinite(x) ? ilogb(x) : x * x; }
      B size_t get_local_id(uint d) { return d; }
      B void barrier(uint flags) {}`,
      { triple: "amdgcn-amd-amdhsa" },
    );
    result = await tested([library, ...quick]);
    result.library = library;
  });

  test.each([
    "sign(float)",
    "radians(float)",
    "rhadd(char16, char16)",
    "convert_float_rte(int)",
    "rsqrt(float)",
    "maxmag(float, float)",
    "logb(float)",
  ])("%s passes", (signature) => {
    expect(result.of(signature)).toMatchObject({ verdict: "pass", wrong: 0 });
    expect(result.of(signature).judged).toBeGreaterThan(1000);
  });

  test.each([
    ["the sign of a zero", "sign(double)", { kind: "zero", input: "-0.0", got: "0", wanted: "-0" }],
    [
      "a narrow band",
      "degrees(float)",
      { kind: "accuracy", bound: 2, input: expect.stringMatching(/^0x1\.f[ef]|^102\d/) },
    ],
    ["a NaN", "fdim(float, float)", { kind: "special", wanted: "nan", error: null }],
    ["one lane", "hadd(int4, int4)", { lane: 3 }],
    ["a stored result", "modf(float, __global float*)", { stored: true }],
    ["a rounding mode", "convert_float_rtz(int)", { kind: "accuracy", bound: 0 }],
    ["a store's length", "vstore3(int3, ulong, __global int*)", { kind: "overwrite" }],
    ["a load's offset", "vload2(ulong, __global const int*)", { kind: "accuracy" }],
    ["a crash", "popcount(uint)", { kind: "crash", signal: "SIGSEGV", call: "popcount((uint)1)" }],
    ["a value after a crash", "popcount(uint)", { kind: "accuracy", call: "popcount((uint)256)" }],
    ["a hang", "clz(uint)", { kind: "hang", call: "clz((uint)2)" }],
    ["a missing helper", "tanh(float)", { kind: "link", signal: "nothing defines mystery" }],
    ["a dimension's number", "get_local_id(uint)", { kind: "accuracy" }],
    ["the wrong intrinsic", "cos(float)", { kind: "accuracy" }],
  ])("%s fails %s", (_, signature, fault) => {
    expect(result.of(signature).verdict).toBe("fail");
    expect(result.of(signature).faults).toContainEqual(expect.objectContaining(fault));
  });

  test.each([
    ["sin(float)", ["llvm.sin"]],
    ["floor(float)", ["llvm.floor"]],
  ])("%s is delegated", (signature, delegatedTo) => {
    expect(result.of(signature)).toMatchObject({ verdict: "delegated", delegatedTo });
  });

  test.each([
    ["__builtin_fmaf(x, y, z)", "pass"],
    ["x * y + z", "fail"],
  ])("an fma that is only %s has the verdict %s", async (body, verdict) => {
    const { signatures } = await tested([libraryOf(`B float fma(float x, float y, float z) { return ${body}; }`)]);
    expect(signatures).toMatchObject([{ verdict }]);
  });

  test("work that goes to an inexact import is delegated", () => {
    expect(result.of("cosh(float)")).toMatchObject({ verdict: "delegated", delegatedTo: ["exp"] });
  });

  test.each([
    ["half_recip(float)", /llvm\.amdgcn\.cubeid/],
    ["native_recip(float)", /no bound/],
  ])("%s is not run", (signature, reason) => {
    expect(result.of(signature)).toMatchObject({ verdict: "not run", reason: expect.stringMatching(reason) });
  });

  test("every export is counted", () => {
    const { pass, fail, delegated, notRun } = result.counts;
    expect([result.exitCode, result.ok, notRun, pass + fail + delegated + notRun]).toEqual([1, false, 2, 25]);
    expect(result.libraries[0]).toMatchObject({ otherExports: 1, untested: { barrier: 1 } });
  });

  test("a second run takes everything from the cache", async () => {
    const again = await tested([result.library, ...quick]);
    expect([again.actions.run, again.libraries]).toEqual([0, result.libraries]);
  });

  test("every failure's call repeats it", async () => {
    const faults = result.signatures.flatMap(({ faults }) => faults);
    const { stdout, exitCode } = await clcforge([
      "run",
      result.library,
      "--llvm",
      llvmPrefix,
      "--json",
      ...faults.map(({ call }) => call),
    ]);
    expect(exitCode).toBe(1);
    expect(JSON.parse(stdout).calls.map(({ verdict }) => verdict)).toEqual(faults.map(() => "fail"));
  });

  test("--subnormals keep forbids flushing", async () => {
    const { of } = await tested([
      result.library,
      ...quick,
      "--subnormals",
      "keep",
      "--filter",
      "logb",
      "--filter",
      "radians",
    ]);
    expect(of("logb(float)").faults).toMatchObject([{ kind: "subnormal", got: "-inf" }]);
    expect(of("radians(float)").verdict).toBe("pass");
  });

  test("exits with 2 if nothing ran", async () => {
    const { exitCode, stdout, stderr } = await clcforge(["test", result.library, ...quick, "--filter", "half_recip"]);
    expect([exitCode, stdout, stderr]).toEqual([
      2,
      expect.stringContaining("1 not run: it needs llvm.amdgcn.cubeid"),
      expect.stringContaining("no builtin passed or failed"),
    ]);
  });
});

test("an edit tests only what it reaches", async () => {
  const source = (factor: string) =>
    `B float radians(float x) { return x * ${factor}; } B uint abs(int x) { return x < 0 ? -(uint)x : x; }`;
  await tested([libraryOf(source("0x1.1df46ap-6f")), ...quick]);
  const { actions, counts } = await tested([libraryOf(source("0x1.1df47ap-6f")), ...quick]);
  // Both are linked again, and one is compiled and run.
  expect([actions.run, counts.pass, counts.fail]).toEqual([4, 1, 1]);
});

test.each(["nvptx64--", "spir--"])("a builtin of %s reads its tables", async (triple) => {
  const library = libraryOf(
    "constant float signs[] = { -1, 1 }; B float sign(float x) { return x != x ? 0 : x == 0 ? __builtin_copysignf(0, x) : signs[x > 0]; }",
    { triple },
  );
  expect((await tested([library, ...quick])).counts.pass).toBe(1);
});

test("--exhaustive finds the one wrong input", async () => {
  const library = libraryOf(
    "B uchar mad_sat(uchar x, uchar y, uchar z) { uint r = x * y + z + (x == 77 && y == 2 && z == 91); return r > 255 ? 255 : r; }",
  );
  expect((await tested([library, ...quick])).counts.pass).toBe(1);
  const { signatures } = await tested([library, ...quick, "--exhaustive"]);
  expect(signatures).toMatchObject([
    { judged: 2 ** 24, wrong: 1, faults: [{ call: "mad_sat((uchar)77, (uchar)2, (uchar)91)" }] },
  ]);
});

test("the C library's wider functions, behind OpenCL's names, pass", async () => {
  const unary =
    "acos acosh asin asinh atan atanh cbrt ceil cos cosh erf erfc exp exp2 exp10 expm1 lgamma log log2 log10 log1p logb rint round sin sinh tan tanh tgamma";
  const binary = "atan2 fdim fmod hypot pow remainder";
  const wrap = (name: string, parameters: string[], types: string[]) =>
    `double c_${name}(${parameters.map(() => "double")}) __asm__("${name}");\n` +
    types
      .map(
        (type) =>
          `B ${type} ${name}(${parameters.map((each) => `${type} ${each}`)}) { return c_${name}(${parameters}); }`,
      )
      .join("\n");
  const source = [
    // The C library's own cbrt is out by more than the 2 ulp that a double may be.
    ...unary.split(" ").map((name) => wrap(name, ["x"], name === "cbrt" ? ["float"] : ["float", "double"])),
    ...binary.split(" ").map((name) => wrap(name, ["x", "y"], ["float", "double"])),
    `float c_nextafter(float, float) __asm__("nextafterf");
    B float nextafter(float x, float y) { return c_nextafter(x, y); }
    B float2 nextafter(float2 x, float2 y) { return (float2)(c_nextafter(x.x, y.x), c_nextafter(x.y, y.y)); }
    B double16 radians(double16 x) { return x * 0x1.1df46a2529d39p-6; }
    double c_frexp(double, int *) __asm__("frexp");
    B double frexp(double x, int *e) { return c_frexp(x, e); }`,
  ];
  const { signatures } = await tested([libraryOf(source.join("\n"), { triple: "" }), ...quick, "--subnormals", "keep"]);
  expect(signatures.filter(({ verdict }) => verdict !== "pass")).toEqual([]);
  expect(signatures).toHaveLength(73);
});
