import { readdirSync, readFileSync } from "node:fs";
import { basename, dirname } from "node:path";
import { expect, test } from "vitest";
import { headerOf, printedBy, scripts } from "../../.ci/constants.js";

test.each(scripts)("%s.sollya prints its header", (script) => {
  expect(readFileSync(headerOf(script), "utf8")).toBe(printedBy(script));
});

test("every header of constants has a script", () => {
  const headers = scripts.map(headerOf);
  expect(readdirSync(dirname(headers[0])).sort()).toEqual(headers.map((path) => basename(path)).sort());
});
