// A tiny real library whose whole state is one value, and the result that a cold build of any state gives.
// Its three listed sources share a preamble, so the fast runner precompiles it and compiles them in one process.
import { cpSync, mkdirSync, readFileSync, renameSync, rmSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type * as Api from "../../cli/index.ts";
import { api } from "../support/cli.ts";
import { llvmPrefix } from "../support/llvm.ts";
import { scratch, seededCache, writeFiles } from "../support/scratch.ts";

export { api };

/** By path: a file's text, or a link's target. */
export type Files = Record<string, string | { link: string }>;

export interface State {
  readonly files: Files;
  readonly options: Api.BuildOptions;
}

export const description = (target: object = {}) =>
  JSON.stringify({
    version: 1,
    targets: {
      gpu: {
        triple: "spir64--",
        sources: { folders: ["special?", "lib"], files: ["more/*.cl"], exclude: ["more/none.cl"] },
        includes: ["first", "include"],
        precompile: ["common.h"],
        inliningMacro: { name: "INLINING" },
        flags: { clang: ["-cl-no-stdinc", "-O1", "-DFLAG=1"] },
        ...target,
      },
    },
  });

export const source = (name: string, value: number | string) =>
  `#include <common.h>\n#include "own.inc"\nBUILTIN int ${name}(int x) { return x * ${value} + OWN + FLAG; }\n`;

export const common = (value: number) =>
  `#include <deep/base.h>\n#define BUILTIN INLINING\n#define COMMON (BASE * ${value})\n`;

export const startingFiles: Files = {
  "clcforge.json": description(),
  "include/common.h": common(1),
  "include/deep/base.h": "#define BASE 100\n",
  "include/own.inc": '#include "chosen.h"\n#define OWN (COMMON + CHOSEN * 1000)\n',
  "include/chosen.h": { link: "../choices/1/value.h" },
  "choices/1/value.h": "#define CHOSEN 1\n",
  "choices/2/value.h": "#define CHOSEN 2\n",
  "lib/SOURCES": "a.cl\nb.cl\nc.cl\n",
  "lib/a.cl": source("a", 3),
  "lib/b.cl": source("b", 3),
  "lib/c.cl": source("c", 3),
  "more/none.cl": "",
};

/** Takes a folder from one state to another, touching only what differs. A text that changes its name is renamed. */
export function rewrite(root: string, before: Files, after: Files) {
  const gone = Object.keys(before).filter((path) => !(path in after));
  for (const [path, content] of Object.entries(after)) {
    if (JSON.stringify(content) === JSON.stringify(before[path])) continue;
    const file = join(root, path);
    mkdirSync(dirname(file), { recursive: true });
    const moved = gone.findIndex((old) => before[old] === content);
    if (typeof content === "object" || typeof before[path] === "object") rmSync(file, { force: true });
    if (moved >= 0) renameSync(join(root, gone.splice(moved, 1)[0]!), file);
    else if (typeof content === "object") symlinkSync(content.link, file);
    else writeFiles(root, { [path]: content });
  }
  for (const path of gone) rmSync(join(root, path));
}

/** Nothing is cached from a file younger than a tick of the clock, and a test of the cache must not pass by that. */
export const settle = () => sleep(25);

export async function checkout(files: Files = startingFiles) {
  const root = scratch();
  rewrite(root, {}, files);
  await settle();
  return root;
}

/** The library's bytes, or that a tool failed. */
export async function libraryOf(options: Api.BuildOptions) {
  try {
    const { outputs, actions } = await api.build({ verify: false, jobs: 1, ...options });
    return { library: readFileSync(outputs[0]!.path, "base64"), actions };
  } catch (error) {
    if (error instanceof api.BuildFailedError) return { library: "a tool failed", actions: error.result.actions };
    throw error;
  }
}

const probedCaches = new Map<string | undefined, string>();

/** A cache that knows the toolchain's fingerprints, which are slow to take, and nothing of any project. */
export async function emptyCache(llvm: string | undefined) {
  if (llvm === llvmPrefix) return seededCache();
  if (!probedCaches.has(llvm)) {
    const targets = {
      other: { triple: "spir--", sources: { files: ["other.cl"] }, flags: { clang: ["-cl-no-stdinc"] } },
    };
    const root = await checkout({ "clcforge.json": JSON.stringify({ version: 1, targets }), "other.cl": "" });
    probedCaches.set(llvm, scratch());
    await libraryOf({ llvm, source: root, outputDir: scratch(), cacheDir: probedCaches.get(llvm) });
  }
  const cache = scratch();
  cpSync(probedCaches.get(llvm)!, cache, { recursive: true });
  return cache;
}

const coldLibraries = new Map<string, string>();
export const coldBuilds = () => coldLibraries.size;

/** From a new checkout and an empty cache, with one plain command for each action. */
export async function coldLibrary({ files, options }: State) {
  const key = JSON.stringify([Object.entries(files).sort(), Object.entries(options).sort()]);
  if (!coldLibraries.has(key)) {
    const [root, cacheDir] = [scratch(), await emptyCache(options.llvm)];
    rewrite(root, {}, files);
    process.env.CLCFORGE_PLAIN = "1";
    try {
      const { library } = await libraryOf({ ...options, source: root, cacheDir, outputDir: join(cacheDir, "out") });
      coldLibraries.set(key, library);
    } finally {
      delete process.env.CLCFORGE_PLAIN;
      for (const folder of [root, cacheDir]) rmSync(folder, { recursive: true });
    }
  }
  return coldLibraries.get(key)!;
}

/** A checkout with its own cache and output folder. */
export async function workplace(changes: Files = {}, llvm = llvmPrefix) {
  const root = await checkout({ ...startingFiles, ...changes });
  const options = { source: root, llvm, cacheDir: await emptyCache(llvm), outputDir: scratch() };
  return {
    ...options,
    root,
    library: join(options.outputDir, "gpu.bc"),
    args: ["build", root, "--llvm", llvm, "--cache-dir", options.cacheDir, "-o", options.outputDir, "--no-verify"],
    build: (more: Api.BuildOptions = {}) => settle().then(() => libraryOf({ ...options, ...more })),
    write: (files: Record<string, string | Uint8Array>) => writeFiles(root, files),
  };
}

export const coldWith = (changes: Files = {}, options: Api.BuildOptions = {}) =>
  coldLibrary({ files: { ...startingFiles, ...changes }, options: { llvm: llvmPrefix, ...options } });

/** A project whose only source is what this shell script prints. */
export const generatedBy = (script: string, generator: object = {}): Files => ({
  "clcforge.json": description({
    sources: { files: ["made.cl"] },
    generators: { "made.cl": { run: ["sh", "{src}/make.sh"], stdout: true, ...generator } },
  }),
  "make.sh": script,
});
