// Faults that few inputs show, or that no value shows.
import { beforeAll, expect, test } from "vitest";
import { llvmPrefix } from "../support/llvm.ts";
import { libraryOf, tested } from "../support/values.ts";

let result;
beforeAll(async () => {
  const source = `
    B int all(int16 x) { return 0; }
    B int8 isinf(float8 x) { int8 r = (as_int8(x) & 0x7fffffff) == 0x7f800000; r.s5 &= x.s5 > 0 ? -1 : 0; return r; }
    B float trunc(float x) { return __builtin_truncf(x) + (x > 1000.1f && x < 1000.2f ? 1.0f : -0.0f); }
    B int3 vload3(size_t i, const global int *p) { const volatile global int *q = p + 3 * i; q[3]; return (int3)(q[0], q[1], q[2]); }
    B void vstore2(int2 v, size_t i, global int *p) { p[2 * i] = v.x; p[2 * i + 1] = v.y; p[2 * i + 4] = 0; }
    B float modf(float x, global float *whole) {
      whole[0] = whole[-1] = __builtin_truncf(x);
      return __builtin_copysignf(__builtin_isinf(x) ? 0 : x - __builtin_truncf(x), x);
    }
    B int add_sat(int x, int y) { int s = x + y; return (x ^ y) < 0 || (as_uint(x) + y ^ x) < 0x80000000u ? s : s | 0 * s; }
    B int convert_int_sat(float x) { return x >= 0x1p31f ? INT_MAX : x <= -0x1p31f ? INT_MIN : (int)x; }
    B long popcount(uint x) { return __builtin_popcount(x); }
    B float nan(uint code) { return as_float(0x7f800001u | code & 0x3fffff); }
    B uint bit_reverse(uint x) { return __builtin_bitreverse32(x) & ~1u; }
    B uint bitfield_insert(uint base, uint bits, uint at, uint count) {
      uint mask = (count == 32 ? ~0u : (1u << count) - 1) << at;
      return base & ~mask | bits << at & mask;
    }
    B uint dot(uchar4 x, uchar4 y) { return x.x * y.x + x.y * y.y + x.z * y.z + (char)x.w * y.w; }
    B uint atomic_max(volatile global uint *p, uint v) { uint old = *p; *p = (int)v > (int)old ? v : old; return old; }
    B int atomic_add(volatile local int *p, int v) { return __sync_fetch_and_add(p, v); }
    B event_t async_work_group_strided_copy(local int *to, const global int *from, size_t n, size_t stride, event_t e) {
      for (size_t i = 0; i < n; i++) to[i] = from[i];
      return e;
    }`;
  // Only without clang's declarations can a builtin have the wrong type. Its optimiser might mend an overflow.
  const flags = ["-cl-no-stdinc", "-include", "opencl-c-base.h", "-Xclang", "-disable-llvm-passes"];
  const library = libraryOf(source, { flags });
  result = await tested([library, "--llvm", llvmPrefix]);
});

const named = (start: string) => result.signatures.find(({ signature }) => signature.startsWith(`${start}(`));

test.each([
  ["a result that needs all lanes alike", "all", { kind: "accuracy" }],
  ["an edge value in a middle lane", "isinf", { lane: 5, input: "-INFINITY" }],
  ["a narrow band of an exact function", "trunc", { kind: "accuracy", got: "0x1.f48p+9" }],
  ["a load past the end", "vload3", { kind: "overread" }],
  ["a store far past the end", "vstore2", { kind: "overwrite" }],
  ["a store before a second result", "modf", { kind: "overwrite" }],
  ["a signed overflow", "add_sat", { kind: "poison" }],
  ["a conversion of NaN", "convert_int_sat", { kind: "poison" }],
  ["a result of another type", "popcount", { kind: "type" }],
  ["a signalling NaN", "nan", { kind: "special" }],
  ["one bit", "bit_reverse", { kind: "accuracy" }],
  ["the sign of a lane", "dot", { kind: "accuracy" }],
  ["what an atomic leaves in memory", "atomic_max", { stored: true }],
  ["a stride", "async_work_group_strided_copy", {}],
])("%s fails %s", (_, family, fault) => {
  expect(named(family).faults).toContainEqual(expect.objectContaining(fault));
});

test.each(["bitfield_insert", "atomic_add"])("%s passes", (family) => {
  expect(named(family)).toMatchObject({ verdict: "pass", wrong: 0 });
});
