// Drives the built command, as a user would.
import { cpSync, rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { Command } from "commander";
import { execa } from "execa";
import { addFlags } from "../../cli/commands/options.ts";
import type * as Api from "../../cli/index.ts";
import { PlainReporter } from "../../cli/progress/plain.ts";
import { scratch, seededCache } from "./scratch.ts";

export const repository = join(import.meta.dirname, "../..");
export const clcforgePath = join(repository, "dist/clcforge.js");
export const api: typeof Api = await import(join(repository, "dist/index.js"));

/** Shared by the tests of one file, unless a test passes --cache-dir. */
const cache = seededCache();

export interface RunOptions {
  cwd?: string;
  /** The command, if it is not this checkout's. */
  program?: string;
  env?: Record<string, string | undefined>;
}

/** Never rejects: look at `exitCode`, `stdout` and `stderr`. */
export function clcforge(args: string[], { cwd = scratch(), env, program = clcforgePath }: RunOptions = {}) {
  return execa(process.execPath, [program, ...args], {
    cwd,
    env: { CLCFORGE_CACHE_DIR: cache, ...env },
    reject: false,
  });
}

/**
 * What the command prints with --json. Unless the test needs a process of its own, this calls the API in the test's, which
 * spares it the start of Node.
 */
export async function jsonOf(name: "build" | "test" | "install", args: string[], options?: RunOptions) {
  if (options || args.includes("--trace")) return clcforge([name, ...args, "--json"], options);
  const command = new Command().argument("[source]").exitOverride();
  const parsed = addFlags(command, name);
  const [source] = command.parse(["--cache-dir", cache, ...args], { from: "user" }).args;
  const { options: given, flags } = parsed();
  // Nothing is cached from a file that is younger than a tick of the clock. A process takes longer than that to start.
  await setTimeout(30);
  let stderr = "";
  const reporter = new PlainReporter(flags, (text) => (stderr += text));
  try {
    const result = await api[name]({ ...given, source, onEvent: (event) => reporter.report(event) });
    return { exitCode: result.ok === false ? 1 : 0, stdout: JSON.stringify(result, null, 2), stderr: stderr.trimEnd() };
  } catch (error) {
    if (!(error instanceof api.ClcforgeError)) throw error;
    return { exitCode: error.exitCode, stdout: "", stderr: `${stderr}clcforge: ${error.message}` };
  }
}

/** A build that must succeed, into a new folder unless `args` names one. Gives its JSON, the folder and standard error. */
export async function built(args: string[], options?: RunOptions) {
  const out = args.includes("-o") ? args[args.indexOf("-o") + 1]! : scratch();
  const { exitCode, stdout, stderr } = await jsonOf("build", ["-o", out, ...args], options);
  if (exitCode !== 0) throw new Error(`clcforge build ${args.join(" ")} exited with ${exitCode}:\n${stderr}`);
  return { ...JSON.parse(stdout), out, stderr };
}

/** The command of a copy of the package that lacks these files. */
export function packageWithout(...files: string[]) {
  const copy = scratch();
  for (const name of ["dist", "targets", "package.json"])
    cpSync(join(repository, name), join(copy, name), { recursive: true });
  for (const file of files) rmSync(join(copy, file));
  return join(copy, "dist/clcforge.js");
}
