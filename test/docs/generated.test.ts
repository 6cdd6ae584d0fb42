// The completions in their real shells, the man page in a real formatter, and the manual's reference.
import { readdirSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { execa } from "execa";
import { beforeAll, describe, expect, test } from "vitest";
import { clcforge, repository } from "../support/cli.ts";
import { scratch } from "../support/scratch.ts";
import { textOf } from "./shell-examples.ts";

const cwd = scratch({ "library.bc": "" });
const generated = async (what: string) => (await clcforge(["generate", what])).stdout;

beforeAll(async () => {
  const files = { bash: "bash", zsh: "_clcforge", fish: "fish", man: "clcforge.1" };
  for (const [what, file] of Object.entries(files)) writeFileSync(join(cwd, file), `${await generated(what)}\n`);
});

// zsh completes only on a terminal, so this one runs under zpty. It prints the line once a tab has completed it.
const zshOnTerminal = `zmodload zsh/zpty
  zpty shell zsh -f -i
  zpty -w shell 'fpath=($PWD $fpath); autoload compinit; compinit -u -D; clcforge() { print -r "<$@[-1]>" }; print started$((1))'
  zpty -r shell output '*started1*'
  zpty -w shell "$1"$'\\t'
  zpty -r shell output '*<*>*'
  print -r -- \${\${output##*<}%%>*}`;

const shells = {
  bash: (line: string) => [
    "-c",
    'source ./bash; read -ra COMP_WORDS <<<"$0"; COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _clcforge; echo "${COMPREPLY[@]}"',
    line,
  ],
  zsh: (line: string) => ["-f", "-c", zshOnTerminal, "zsh", line],
  fish: (line: string) => ["--no-config", "-c", "source ./fish; complete -C $argv[1] | cut -f1", line],
};

describe.each(Object.entries(shells))("%s", (shell, argumentsFor) => {
  test.each([
    ["clcforge ben", "bench"],
    ["clcforge test library.bc --exh", "--exhaustive"],
    ["clcforge test --on me", "mesa"],
    ["clcforge build -t am", "amdgcn"],
    ["clcforge install --layout up", "upstream"],
    ["clcforge cache pr", "prune"],
    ["clcforge cache prune --max", "--max-size"],
    ["clcforge generate z", "zsh"],
  ])("completes %s", async (line, word) => {
    expect((await execa(shell, argumentsFor(line), { cwd, env: { HOME: cwd }, timeout: 30_000 })).stdout).toBe(word);
  });
});

test("every standard layout is completed, and listed in the help", async () => {
  const { stdout } = await execa("fish", shells.fish("clcforge install --layout "), { cwd, env: { HOME: cwd } });
  const files = readdirSync(join(repository, "targets/layouts"));
  expect(stdout.split("\n").sort()).toEqual(files.map((file) => basename(file, ".json")).sort());
  const help = (await clcforge(["install", "--help"])).stdout;
  const listed = /^Layouts: (.*),\sand the project's own/ms.exec(help)![1].replace(" (the default)", "");
  expect(stdout.split("\n").sort()).toEqual(listed.split(/,\s/).sort());
});

test("the man page has no fault, and shows every command", async () => {
  const { all } = await execa("mandoc", ["-Tlint", "-Werror", "clcforge.1"], { cwd, all: true });
  expect(all).toBe("");
  const page = (await execa("mandoc", ["-Tascii", "clcforge.1"], { cwd })).stdout.replace(/.[\b]/g, "");
  for (const words of ["clcforge cache prune [options]", "--as-published", "--filter 'convert_*'"])
    expect(page).toContain(words);
});

test("the manual's reference is what `npm run reference` writes", async () => {
  expect(textOf("reference/commands.md")).toBe(`${await generated("markdown")}\n`);
});
