import { expect, test } from "vitest";
import { demangle, familyOf } from "../../cli/formats/demangle.ts";
import { readLibrary } from "../../cli/formats/library.ts";
import { compile } from "./samples.ts";

const prelude = `#pragma OPENCL EXTENSION cl_khr_fp16 : enable
typedef unsigned char uchar; typedef unsigned uint; typedef unsigned long ulong;
typedef float float4 __attribute__((ext_vector_type(4))); typedef int int4 __attribute__((ext_vector_type(4)));
typedef enum memory_order { relaxed } memory_order;\n`;

test.each([
  "f()",
  "acos(float)",
  "mix(half, double, uchar, uint, ulong)",
  "select(float4, float4, int4)",
  "remquo(float4, int4, __global int4*, float4, __global int4*)",
  "copy(__local float4*, __global const float4*, event_t, event_t)",
  "exchange(__global volatile atomic_int*, __private int*, int, memory_order, memory_order)",
  "two(__private float4*, __private float4*, int4, int4)",
])("gives back what clang mangled: %s", (signature) => {
  let count = 0;
  const named = signature.replace(/(?<!\()(?=[,)])/g, () => ` p${count++}`);
  const bitcode = compile(`${prelude}__attribute__((overloadable)) void ${named} {}`, "spir64--", ["-cl-std=CL2.0"]);
  const [{ name }] = readLibrary(bitcode, "x.bc").exports;
  expect(demangle(name)).toBe(signature.replaceAll("__private ", ""));
  expect(familyOf(name)).toBe(signature.split("(")[0]);
});

test("keeps the suffix of an internal copy, and numbers the address spaces that differ by target", () => {
  expect(demangle("_ZL4stepPU3AS4Kf.12")).toBe("step(addrspace(4) const float*).12");
});

test.each(["plain", "_Z", "_Z99short", "_Z3sin", "_Z3sinS_", "_ZN2cl3sinEf"])("leaves %s alone", (name) => {
  expect(demangle(name)).toBe(name);
});
