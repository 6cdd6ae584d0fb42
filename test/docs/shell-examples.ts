// Runs the shell examples of a page in order, in one folder, as a reader would.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { expect } from "vitest";
import { repository } from "../support/cli.ts";

export const docs = join(repository, "docs");
export const pages = [
  ...readdirSync(docs, { recursive: true, encoding: "utf8" }).filter((name) => name.endsWith(".md")),
  "../README.md",
  "../CHANGELOG.md",
  "../CONTRIBUTING.md",
];
export const textOf = (page: string) => readFileSync(join(docs, page), "utf8");
export const blocksOf = (page: string, language: string) =>
  Array.from(textOf(page).matchAll(new RegExp(`^\`\`\`(?:${language})\\n(.*?)^\`\`\``, "gms")), ([, code]) => code);

/** Their examples work on a small stand-in for libclc. Those of the other pages need real trees. */
export const pagesForAnyTree = [
  "guides/tutorial.md",
  "reference/usage.md",
  "guides/packaging.md",
  "guides/cmake-and-ci.md",
  "reference/cache.md",
];

/** A `console` block has commands after `$ `, each followed by some of the lines that it prints. */
export function examplesOf(page: string) {
  return blocksOf(page, "sh|console").flatMap((block) => {
    const text = block.replaceAll("\\\n", "");
    const entries = text.startsWith("$ ")
      ? text
          .split(/^\$ /m)
          .slice(1)
          .map((entry) => entry.trimEnd().split("\n"))
      : text.match(/^.*<<'END'\n[^]*?^END$|^.+/gm)!.map((command) => [command]);
    // The npm scripts are the ones that run these tests.
    return entries
      .filter(([command]) => !command.startsWith("npm "))
      .map(([command, ...shown]) => ({ command, shown }));
  });
}

interface Place {
  cwd: string;
  env: Record<string, string>;
  /** What stands for the reader's own paths and servers. */
  replacing?: Record<string, string>;
}

export async function runExamples(page: string, { cwd, env, replacing = {} }: Place) {
  const replaced = (text: string) =>
    Object.entries(replacing).reduce((all, [old, own]) => all.replaceAll(old, own), text);
  for (const { command, shown } of examplesOf(page)) {
    const folder = /^cd (\S+)$/.exec(command)?.[1];
    if (folder) cwd = join(cwd, folder);
    else if (command.includes(" --watch")) {
      const child = execa("sh", ["-c", `exec ${replaced(command)}`], { cwd, env, all: true, reject: false });
      for await (const line of child.iterable({ from: "stderr" }))
        if (line.endsWith("watching for changes")) child.kill("SIGINT");
      expect((await child).all, command).toMatch(/ \d+ passed, [^]*watching for changes/);
    } else {
      const { exitCode, all } = await execa("sh", ["-c", replaced(command)], { cwd, env, all: true, reject: false });
      // A wrong value is a result, and real libraries have some.
      const mayFindFault =
        /^clcforge (test|run) /.test(command) && !command.includes("--baseline") && !shown.join().includes(" 0 failed");
      // An internal error exits with 1 too, so the output must show the wrong value.
      const saved = /> (\S+)$/.exec(command)?.[1];
      const output = saved ? readFileSync(join(cwd, saved), "utf8") : all;
      const foundFault = mayFindFault && / [1-9]\d* failed, |: wrong(,|$)|"fail": [1-9]/m.test(output);
      expect(exitCode, `${command}\n${all}`).toBe(foundFault ? 1 : 0);
      for (const piece of shown.flatMap((line) => line.split("…"))) expect(all, command).toContain(replaced(piece));
    }
  }
}
