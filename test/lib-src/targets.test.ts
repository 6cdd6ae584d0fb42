import { expect, test } from "vitest";
import { clcforge } from "../support/cli.ts";
import { llvmPrefix, translator } from "../support/llvm.ts";
import { tested } from "../support/values.ts";
import { bundledWith } from "./bundled.ts";
import record from "./instructions.json";
import { testTargets } from "./target-suite.ts";

const file = testTargets(llvmPrefix, translator);

// The record has each builtin's own instructions, and those together with all that it calls.
test("no timed builtin of nvptx64 has grown well beyond its record", async () => {
  const { stdout } = await clcforge(["inspect", file("nvptx64.bc"), "--sizes", "--json"]);
  const { functions } = JSON.parse(stdout).sizes;
  for (const [name, [own, withCallees]] of Object.entries(record)) {
    const now = functions.find(({ signature }) => signature === name);
    expect.soft(now.instructions, name).toBeLessThanOrEqual(1.2 * own + 3);
    expect.soft(now.withCallees, `${name} and its callees`).toBeLessThanOrEqual(1.2 * withCallees + 3);
  }
});

test("those builtins are right in every arithmetic, with subnormals kept", async () => {
  const { counts } = await tested([
    ...[...bundledWith(), "-t", "clspv", "--subnormals", "keep", "--samples", "2000"],
    ...Object.keys(record).flatMap((name) => ["--filter", name]),
  ]);
  expect(counts).toMatchObject({ pass: Object.keys(record).length, fail: 0 });
});
