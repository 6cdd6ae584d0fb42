// Small projects for end-to-end tests.
import { built, clcforge } from "./cli.ts";
import { llvmPrefix } from "./llvm.ts";
import { scratch } from "./scratch.ts";

export const builtin = (name: string, body = "x + 1") =>
  `#include <lib.h>\nDEF int ${name}(int x) { return ${body}; }\n`;

export const baseTarget = {
  triple: "spir64--",
  sources: { folders: ["lib"] },
  includes: ["include"],
  flags: { clang: ["-cl-no-stdinc"], opt: ["-O2"] },
  inliningMacro: { name: "DEF" },
  precompile: ["lib.h"],
  steps: ["opt"],
};

/** A project whose targets extend the family `base`; by default one, `one`, of two sources. */
export function project(description: object = {}, files: Record<string, string> = {}) {
  const whole = { version: 1, families: { base: baseTarget }, targets: { one: { extends: "base" } }, ...description };
  return scratch({
    "clcforge.json": JSON.stringify(whole, null, 2),
    "include/lib.h": "#define STEP 1\n",
    "lib/SOURCES": "a.cl\nb.cl\n",
    "lib/a.cl": builtin("a", "x + STEP"),
    "lib/b.cl": builtin("b", "x * 3"),
    ...files,
  });
}

/** A project of one target, `one`, with these settings on top of `base`. */
export const projectWith = (settings: object, files?: Record<string, string>) =>
  project({ targets: { one: { extends: "base", ...settings } } }, files);

export const buildOf = (folder: string, ...args: string[]) => built([folder, "--llvm", llvmPrefix, ...args]);

export const tryBuild = (folder: string, ...args: string[]) =>
  clcforge(["build", folder, "--llvm", llvmPrefix, ...args]);
