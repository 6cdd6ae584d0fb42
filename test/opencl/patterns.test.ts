import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { isOpenclBuiltin } from "../../cli/opencl/builtins.ts";
import { matcher } from "../../cli/opencl/patterns.ts";
import { pipe } from "../formats/samples.ts";

test.each([
  ["sin", "_Z3sinDv4_f", true],
  ["sin", "_Z4sinhf", false],
  ["sin(float)", "_Z3sinf", true],
  ["sin(float)", "_Z3sind", false],
  ["_Z3sinf", "_Z3sinf", true],
  ["convert_*_sat", "_Z16convert_half_satDh", true],
  ["convert_*_sat", "_Z11convert_satf", false],
  ["fract(float, __global float*)", "_Z5fractfPU3AS1f", true],
  ["a.c", "abc", false],
  ["@opencl", "_Z3sinf", true],
  ["@opencl", "sin", false],
  ["@opencl", "_Z9__clc_sinf", false],
  ["@opencl", "_Z4sinef", false],
])("%s against %s", (pattern, name, matches) => expect(matcher([pattern])(name)).toBe(matches));

test("the standard builtins are those of clang's own header, extensions aside", () => {
  const resources = pipe("clang", ["-print-resource-dir"], "").toString().trim();
  const header = readFileSync(join(resources, "include/opencl-c.h"), "utf8");
  const declared = new Set([...header.matchAll(/__ovld (?:__\w+ )*([a-z]\w*)\(/g)].map(([, name]) => name));
  const extension =
    /^(intel_|amd_|arm_|sub_group_(broadcast_first|non_uniform|clustered|ballot|inverse|shuffle|elect|rotate)|get_sub_group_.._mask|bit_?(field|reverse)|dot_|get_image_num_)/;
  const deviceEnqueue = /event|queue|ndrange|reserve_id/;
  expect(declared.size).toBeGreaterThan(800);
  expect(
    [...declared].filter((name) => !isOpenclBuiltin(name) && !extension.test(name) && !deviceEnqueue.test(name)),
  ).toEqual([]);
});
