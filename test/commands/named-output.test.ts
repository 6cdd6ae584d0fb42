// Reports and descriptions go into whatever the user names, and a failed run leaves no earlier report.
import { existsSync, linkSync, lstatSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { execaSync } from "execa";
import { describe, expect, test } from "vitest";
import { clcforge } from "../support/cli.ts";
import { project } from "../support/project.ts";
import { scratch } from "../support/scratch.ts";
import { libraryOf } from "../support/values.ts";

const library = libraryOf("B int max(int x, int y) { return x > y ? x : y; }");

describe.each([
  ["test --junit", (path: string) => ["test", library, "--junit", path], "<testsuites"],
  ["describe -o", (path: string) => ["describe", project(), "--resolved", "-o", path], '"targets"'],
])("%s", (_, command, sign) => {
  test("writes into a pipe", async () => {
    const pipe = join(scratch(), "pipe");
    execaSync("mkfifo", [pipe]);
    const [text] = await Promise.all([readFile(pipe, "utf8"), clcforge(command(pipe))]);
    expect([text, lstatSync(pipe).isFIFO()]).toEqual([expect.stringContaining(sign), true]);
  });

  test("writes to standard output", async () => {
    expect((await clcforge(command("/dev/stdout"))).stdout).toContain(sign);
  });

  test.each([symlinkSync, linkSync])("writes through a link", async (link) => {
    const folder = scratch({ original: "earlier" });
    link(join(folder, "original"), join(folder, "link"));
    await clcforge(command(join(folder, "link")));
    expect(readFileSync(join(folder, "original"), "utf8")).toContain(sign);
  });
});

test("a run that fails before its verdict leaves no earlier report", async () => {
  const folder = scratch();
  const [junit, page, link] = ["junit.xml", "page.html", "link"].map((name) => join(folder, name));
  for (const path of [junit, page]) writeFileSync(path, "all passed");
  symlinkSync(page, link);
  expect((await clcforge(["test", library, "--filter", "nothing", "--junit", junit, "--report", link])).exitCode).toBe(
    2,
  );
  expect([existsSync(junit), readFileSync(link, "utf8"), lstatSync(link).isSymbolicLink()]).toEqual([false, "", true]);
});

test.each([[["--accept", "nothing"]], [["--report", "."]]])("so does a run that refuses %s", async (args) => {
  const junit = join(scratch({ "junit.xml": "all passed" }), "junit.xml");
  expect((await clcforge(["test", library, "--junit", junit, ...args])).exitCode).toBe(2);
  expect(existsSync(junit)).toBe(false);
});
