// What the table of options promises of every option, and the options that mean the same wherever they are given.
import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { Command } from "commander";
import { expect, test } from "vitest";
import { addFlags } from "../../cli/commands/options.ts";
import { flagsFor } from "../../cli/options/command-line.ts";
import { buildOptions } from "../../cli/options/table.ts";
import { optionsOfRecipe } from "../../cli/recipe/meanings.ts";
import { api, clcforge } from "../support/cli.ts";
import { llvmPrefix, llvmTool } from "../support/llvm.ts";
import { buildOf, projectWith } from "../support/project.ts";
import { scratch, seededCache } from "../support/scratch.ts";
import { libraryOf } from "../support/values.ts";

const library = libraryOf("B int max(int x, int y) { return x > y ? x : y; } B int clz(int x) { return x; }");
const cacheDir = seededCache();

/** A value for each option that only a build can honour. */
const deciding = {
  only: ["sin"],
  incremental: true,
  crossCheck: true,
  bundled: true,
  config: "c.json",
  release: "19",
  cmakeVariables: { A: "1 2", B: "-x=y" },
  fromCmake: true,
  targets: ["a", "b"],
  inlining: { attributes: "__attribute__((cold))" },
  spirvRoute: "backend",
  asPublished: true,
  runtimeSubnormal: true,
  variables: { a: "b=c" },
  clangArgs: ["-ffast-math"],
  optArgs: ["-O0"],
};

test("this file knows every option that decides a build", () => {
  const keys = Object.keys(buildOptions).filter((key) => buildOptions[key].decides === "build");
  expect(keys.sort()).toEqual([...Object.keys(deciding), "source", "outputDir"].sort());
});

// Beside a finished library, `config` gives the rules of its values.
const refused = Object.entries(deciding).filter(([key]) => key !== "config");

test.each(refused)("%s is refused beside a finished library, by every command", async (key, value) => {
  const options = { [key]: value, cacheDir };
  const calls = [
    () => api.test({ ...options, source: library }),
    () => api.run(["max(1, 2)"], { ...options, source: library }),
    () => api.kit({ ...options, source: library, on: "opencl", kit: scratch() }),
    () => api.verify({ ...options, source: library }),
    () => api.show(library, "max", options),
  ];
  for (const call of calls) await expect(call()).rejects.toThrow("is for a source");
  if (key !== "targets")
    await expect(api.install({ ...options, from: scratch(), prefix: "/p" })).rejects.toThrow(
      "--from installs a finished",
    );
});

test("options that are written as a command line are read back the same", () => {
  const options = {
    ...deciding,
    verify: false,
    jobs: 3,
    tools: { opt: "/my opt" },
    remotePlatform: { ISA: ["a", "b"] },
  };
  const command = new Command().exitOverride();
  const parsed = addFlags(command, "build");
  command.parse(flagsFor("build", options), { from: "user" });
  expect(parsed().options).toEqual(options);
});

test.each(["max", "m*x", "_Z3maxii", "max(int,int)", "max( int , int )", "*(int, int)", "max(*"])(
  "the pattern %s names the same builtin in every command",
  async (pattern) => {
    const common = { llvm: llvmPrefix, cacheDir };
    const { families } = await api.inspect(library, { filter: [pattern] });
    const { definitions } = await api.show(library, pattern, common);
    const { libraries } = await api.test({ ...common, source: library, filter: [pattern], samples: 10 });
    const names = [families.flatMap(({ exports }) => exports), definitions].map((all) => all.map(({ name }) => name));
    expect([...names, libraries[0].signatures.map(({ symbol }) => symbol)]).toEqual(Array(3).fill(["_Z3maxii"]));
  },
);

test.each(["", "/lib/cmake/llvm", "/cmake", "/lib/x86_64-linux-gnu/cmake/llvm"])(
  "LLVM_DIR=PREFIX%s means that prefix, and never one above it",
  async (below) => {
    const top = scratch({ "bin/llvm-link": "", "a/b/c/bin/llvm-link": "" });
    mkdirSync(`${top}/a/b/c${below}`, { recursive: true });
    expect((await optionsOfRecipe({ LLVM_DIR: `${top}/a/b/c${below}` })).llvm).toBe(`${top}/a/b/c`);
    await expect(optionsOfRecipe({ LLVM_DIR: `${top}/a/b` })).rejects.toThrow("LLVM_DIR");
  },
);

test("--tool takes one tool from another place", async () => {
  const opt = join(scratch(), "my-opt");
  symlinkSync(llvmTool("opt"), opt);
  const root = projectWith({ flags: { opt: ["-O1"] } });
  expect((await buildOf(root, "--tool", `opt=${opt}`, "-v")).stderr).toContain(`${opt} `);
  expect((await clcforge(["build", root, "--tool", "gcc=/bin/sh"])).stderr).toContain("'gcc' is no tool of LLVM's");
});
