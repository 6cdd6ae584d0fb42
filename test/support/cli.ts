// Drives the built command, as a user would.
import { join } from "node:path";
import { execa } from "execa";
import { scratch } from "./scratch.ts";

export const repository = join(import.meta.dirname, "../..");
export const clcforgePath = join(repository, "dist/clcforge.js");

/** Shared by the tests of one file, unless a test passes --cache-dir. */
const cache = scratch();

export interface RunOptions {
  cwd?: string;
  env?: Record<string, string | undefined>;
}

/** Never rejects: look at `exitCode`, `stdout` and `stderr`. */
export function clcforge(args: string[], { cwd = scratch(), env }: RunOptions = {}) {
  return execa(process.execPath, [clcforgePath, ...args], {
    cwd,
    env: { CLCFORGE_CACHE_DIR: cache, ...env },
    reject: false,
  });
}

/** A build that must succeed, into a new folder unless `args` names one. Gives its JSON, the folder and standard error. */
export async function built(args: string[], options?: RunOptions) {
  const out = args.includes("-o") ? args[args.indexOf("-o") + 1]! : scratch();
  const { exitCode, stdout, stderr } = await clcforge(["build", "-o", out, "--json", ...args], options);
  if (exitCode !== 0) throw new Error(`clcforge build ${args.join(" ")} exited with ${exitCode}:\n${stderr}`);
  return { ...JSON.parse(stdout), out, stderr };
}
