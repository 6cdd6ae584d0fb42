import { execFileSync } from "node:child_process";
import fc from "fast-check";
import { expect, test } from "vitest";
import { parseMakeDepfile } from "../../cli/formats/depfile.ts";
import { llvmTool } from "../support/llvm.ts";
import { scratch } from "../support/scratch.ts";
import { properties } from "./depfile.properties.ts";

test.each(Object.entries(properties))("%s", (_, property) =>
  fc.assert(property as fc.IProperty<unknown>, { seed: 8, numRuns: 200 }),
);

test("reads what clang writes, phony rules included", () => {
  const headers = ["with space.h", "hash#.h", "dollar$.h", "co:lon.h", "é漢.h", `${"long".repeat(30)}.h`];
  const source = headers.map((name) => `#include "${name}"\n`).join("");
  const cwd = scratch({ "a.c": source, ...Object.fromEntries(headers.map((name) => [name, ""])) });
  const text = execFileSync(llvmTool("clang"), ["-MM", "-MP", "a.c"], { cwd, encoding: "utf8" });
  expect(parseMakeDepfile(text)).toEqual(["a.c", ...headers]);
});
