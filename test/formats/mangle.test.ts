import fc from "fast-check";
import { expect, test } from "vitest";
import { demangle } from "../../cli/formats/demangle.ts";
import { mangle } from "../../cli/formats/mangle.ts";
import { stubsOf } from "../support/stubs.ts";
import { compile, disassemble } from "./samples.ts";

test("names are clang's", () => {
  const source = stubsOf(["remquo", "fract", "smoothstep", "mad_sat", "async_work_group_strided_copy"]);
  const names = disassemble(compile(source)).match(/(?<=^define.*@)\w+/gm)!;
  expect(names.length).toBeGreaterThan(100);
  for (const name of names) {
    const [, family, parameters] = /^(\w+)\((.*)\)$/.exec(demangle(name))!;
    expect(mangle(family, parameters.split(", "))).toBe(name);
  }
});

test("demangling gives the signature back", () => {
  const value = fc
    .tuple(fc.constantFrom("char", "uint", "long", "half", "float", "double"), fc.constantFrom("", "2", "3", "16"))
    .map((parts) => parts.join(""));
  const pointer = fc
    .tuple(fc.constantFrom("", "__global ", "__local "), fc.constantFrom("", "const "), value)
    .map((parts) => `${parts.join("")}*`);
  fc.assert(
    fc.property(fc.array(fc.oneof(value, pointer), { minLength: 1, maxLength: 8 }), (parameters) => {
      expect(demangle(mangle("f", parameters))).toBe(`f(${parameters.join(", ")})`);
    }),
    { seed: 1 },
  );
});
