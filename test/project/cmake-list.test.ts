import fc from "fast-check";
import { expect, test } from "vitest";
import { parse, properties } from "./cmake-list.properties.ts";

test.each(Object.entries(properties))("%s", (_, property) =>
  fc.assert(property as fc.IProperty<unknown>, { seed: 8, numRuns: 200 }),
);

test("a call with more files than a function takes arguments is read", () => {
  expect(parse(`sources(L FILES ${"a;".repeat(150_000)})`).entries).toHaveLength(150_000);
});

test.each([
  ["sources(L FILES\n${MORE})", "list:2: cannot read '${MORE}' in a source list"],
  ["if(X)\nsources(L FILES a.cl)\nendif()", "list:2: cannot read sources() under a condition"],
  ["\nfile(GLOB X *.cl)", "list:2: cannot read file()"],
  ['sources(L FILES "a.cl)', "list:1: a quote is never closed"],
  ["if(X)", "list:1: this if() has no endif()"],
])("%j is refused, never skipped", (text, message) => expect(() => parse(text)).toThrow(message));
