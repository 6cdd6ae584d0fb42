import fc from "fast-check";
import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { shellCommands } from "../../cli/describe/observe/shell-commands.ts";
import { inShell, properties, word } from "./graph.properties.ts";

test.each(Object.entries(properties))("%s", (_, property) =>
  fc.assert(property as fc.IProperty<unknown>, { seed: 13, numRuns: 200 }),
);

test("words are those that the shell sees", () => {
  const line = `printf '%s\\n' ${fc.sample(word, { seed: 13, numRuns: 200 }).map(inShell).join(" ")}`;
  const seen = execFileSync("/bin/sh", ["-c", line], { encoding: "utf8" }).split("\n").slice(0, -1);
  expect(shellCommands(line)[0].words.slice(2)).toEqual(seen);
});

test.each(["a | b", "a; b", "a $HOME", "a `b`", "a $(b)", "a *.cl", "a 2> log", "a >> log", "a < in", "a || b"])(
  "'%s' needs a shell, and is refused",
  (line) => expect(() => shellCommands(line)).toThrow(/needs a shell/),
);
