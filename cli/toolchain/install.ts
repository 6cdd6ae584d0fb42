// How to get missing tools: by apt on Debian and Ubuntu, else from conda-forge. Only `doctor --install` runs any of it.
import { join } from "node:path";
import { BuildError } from "../support/errors.ts";
import { runForUser, runProgram } from "../support/run-program.ts";
import { shellLine } from "../support/shell-quote.ts";
import { isAtLeast } from "./cmake.ts";
import { managedFolder } from "./discover.ts";
import { mpfrName } from "./host-compiler.ts";
import type { Prober } from "./probe.ts";
import { newestLlvm } from "./versions.ts";

export interface Shopping {
  /** The major versions of LLVM that would do, the best first; empty if none is missing. */
  readonly llvm: readonly number[];
  /** If none of those can be had, the oldest version that is better than none. */
  readonly fallback?: number;
  /** Whether llvm-spirv must come with this version of LLVM, if that is the one to be installed. */
  readonly needsTranslator?: (major: number) => boolean;
  /** The oldest llvm-spirv that would do for the LLVM that is installed already. */
  readonly translator?: number;
  /** Other programs, by name. */
  readonly programs: readonly string[];
  /** If `cmake` is among them, the oldest version that will do. */
  readonly cmake?: string;
}

export interface InstallPlan {
  readonly commands: readonly (readonly string[])[];
  /** What neither source has. */
  readonly unavailable: readonly string[];
}

const aptPackages: Readonly<Record<string, string>> = {
  python3: "python3",
  m4: "m4",
  "spirv-val": "spirv-tools",
  prlimit: "util-linux",
  [mpfrName]: "libmpfr-dev libc6-dev binutils",
  cmake: "cmake",
  ninja: "ninja-build",
};
const condaClients = ["micromamba", "mamba", "conda"];

function asRoot(prober: Prober, command: string[]): string[] {
  return process.getuid?.() === 0 || !prober.onPath("sudo") ? command : ["sudo", ...command];
}

/** The package lists of a fresh machine are empty, so this comes before `recipeFor` can see anything. */
export function refreshCommand(prober: Prober): string[] | undefined {
  return prober.onPath("apt-get") ? asRoot(prober, ["apt-get", "update"]) : undefined;
}

async function aptCatalogue(prober: Prober): Promise<Set<string>> {
  const aptCache = prober.onPath("apt-cache");
  const command = [aptCache!, "search", "--names-only", "^(clang|llvm|llvm-spirv)-[0-9]+$"];
  return new Set(aptCache ? (await runProgram({ command, signal: prober.signal })).output.match(/^\S+/gm) : []);
}

/** The version that apt would install, or 0. */
async function aptVersion(prober: Prober, name: string): Promise<string> {
  const aptCache = prober.onPath("apt-cache");
  const exit = aptCache && (await runProgram({ command: [aptCache, "policy", name], signal: prober.signal }));
  return (exit && /Candidate: (?:\d+:)?([\d.]+)/.exec(exit.output)?.[1]) || "0";
}

export async function installPlanFor(prober: Prober, wanted: Shopping): Promise<InstallPlan> {
  const catalogue = await aptCatalogue(prober);
  const conda = condaClients.find((name) => prober.onPath(name));
  const apt: string[] = [];
  const commands: string[][] = [];
  const unavailable: string[] = [];
  const fromConda = (what: string, folder: string, packages: string[]): void => {
    if (!conda) unavailable.push(what);
    else
      commands.push([
        conda,
        "create",
        "-y",
        "-p",
        join(managedFolder(), folder),
        "--override-channels",
        "-c",
        "conda-forge",
        ...packages,
      ]);
  };
  const aptTranslator = (oldest: number): string | undefined =>
    Array.from({ length: newestLlvm + 1 - oldest }, (_, step) => `llvm-spirv-${oldest + step}`).find((name) =>
      catalogue.has(name),
    );

  const inApt = wanted.llvm.filter((major) => catalogue.has(`clang-${major}`));
  const standIns = conda
    ? []
    : [...catalogue]
        .map((name) => Number(/^clang-(\d+)$/.exec(name)?.[1]))
        .filter((major) => major >= (wanted.fallback ?? Infinity))
        .sort((a, b) => a - b);
  const standIn = standIns.find((major) => major > wanted.llvm[0]!) ?? standIns.at(-1);
  const aptMajor =
    inApt.find((major) => !wanted.needsTranslator?.(major) || catalogue.has(`llvm-spirv-${major}`)) ??
    inApt[0] ??
    standIn;
  const major = aptMajor ?? wanted.llvm[0];
  if (aptMajor !== undefined) apt.push(`clang-${major}`, `llvm-${major}`);
  else if (major !== undefined) fromConda(`LLVM ${major}`, `llvm-${major}`, [`clang=${major}`, `llvm-tools=${major}`]);

  const oldest = major !== undefined && wanted.needsTranslator?.(major) ? major : wanted.translator;
  if (oldest !== undefined) {
    const packaged = aptTranslator(oldest);
    if (packaged) apt.push(packaged);
    else
      fromConda(`llvm-spirv ${oldest} or newer`, `llvm-spirv-${oldest}`, [
        `llvm-spirv-${Math.max(oldest, firstCondaTranslator)}`,
      ]);
  }
  for (const program of wanted.programs) {
    if (program === "cmake" && wanted.cmake && !isAtLeast(await aptVersion(prober, program), wanted.cmake)) {
      fromConda(`CMake ${wanted.cmake} or newer`, "tool-cmake", [`cmake>=${wanted.cmake}`]);
      continue;
    }
    // Nothing but the value tests needs MPFR, so it is no reason to ask for root.
    const byApt = prober.onPath("apt-get") && !(program === mpfrName && needsRoot(asRoot(prober, ["apt-get"])));
    if (byApt && aptPackages[program]) apt.push(...aptPackages[program].split(" "));
    else if (condaPackages[program]) fromConda(program, `tool-${program}`, [condaPackages[program]]);
    else unavailable.push(program);
  }
  if (apt.length > 0) commands.unshift(asRoot(prober, ["apt-get", "install", "-y", "--no-install-recommends", ...apt]));
  return { commands, unavailable };
}

/** conda-forge has no translator of its own for the versions just below. */
const firstCondaTranslator = 19;
const condaPackages: Readonly<Record<string, string>> = {
  [mpfrName]: "mpfr",
  python3: "python",
  m4: "m4",
  "spirv-val": "spirv-tools",
  cmake: "cmake",
  ninja: "ninja",
};

export function needsRoot([program]: readonly string[]): boolean {
  return program === "apt-get" && process.getuid?.() !== 0;
}

/** It may ask for a password or need a proxy. */
export async function runInstaller(command: readonly string[], signal?: AbortSignal): Promise<void> {
  if (!(await runForUser({ command, env: { DEBIAN_FRONTEND: "noninteractive" }, signal })))
    throw new BuildError(
      `'${shellLine(command)}' failed; install these packages another way, then run 'clcforge doctor'`,
    );
}
