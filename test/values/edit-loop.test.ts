import { readdirSync } from "node:fs";
import { execa } from "execa";
import { expect, onTestFinished, test } from "vitest";
import { clcforgePath } from "../support/cli.ts";
import { llvmPrefix } from "../support/llvm.ts";
import { project } from "../support/project.ts";
import { seededCache, writeFiles } from "../support/scratch.ts";

const chooser = (name: string, sign: string) =>
  `__attribute__((overloadable)) int ${name}(int x, int y) { return x ${sign} y ? x : y; }\n`;

test("test --watch --filter builds the named builtin alone, and gives a verdict after each save", async () => {
  const root = project({}, { "lib/a.cl": chooser("max", "<"), "lib/b.cl": chooser("min", "<") });
  const before = readdirSync(root);
  const options = ["--llvm", llvmPrefix, "--cache-dir", seededCache(), "--watch", "--filter", "max(int,int)"];
  const child = execa(process.execPath, [clcforgePath, "test", ...options], { cwd: root, reject: false, all: true });
  onTestFinished(async () => void (child.kill("SIGINT"), await child));
  let log = "";
  child.all.on("data", (data) => (log += data));
  const says = (text: string | RegExp) => expect.poll(() => log, { timeout: 120_000 }).toMatch(text);

  await says(/failed in \S+ s; watching/);
  expect(log).toContain("0 passed, 1 failed");
  // One object needs no link.
  expect(log).not.toMatch(/\] one: link\n/);
  writeFiles(root, { "lib/a.cl": chooser("max", ">") });
  await says(" 0 failed");
  await says(/done in \S+ s; watching/);
  expect(readdirSync(root)).toEqual(before);
});
