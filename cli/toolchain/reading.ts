// Chooses the LLVM that reads a finished library, for every command that is given one.
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { inTemporaryFolder } from "../disk/temporary.ts";
import type { LibraryFile, LibraryModule } from "../formats/library.ts";
import { InputError } from "../support/errors.ts";
import { runProgram } from "../support/run-program.ts";
import {
  findInstallations,
  findLlvm,
  type Installation,
  type ToolchainOptions,
  toolFolderOf,
  toolPath,
} from "./discover.ts";
import type { Prober } from "./probe.ts";
import { Toolchain } from "./toolchain.ts";

/** Gives the path of one of LLVM's tools. */
export type ToolFinder = (name: string) => Promise<string>;

/** LLVM reads older bitcode, but fails obscurely on newer. */
export function requireReadable({ fileName, modules }: LibraryFile, major: number): void {
  const newer = modules.find(({ llvmMajor = 0 }) => llvmMajor > major);
  if (!newer) return;
  throw new InputError(`cannot read '${fileName}': ${newer.producer} wrote it, and the toolchain is LLVM ${major}`, {
    advice: `; name LLVM ${newer.llvmMajor} or newer with --llvm`,
  });
}

/**
 * The installations that can read all of these files, the oldest first. The oldest is the best: a newer LLVM upgrades what
 * it reads, which can hide a difference, and writes what the user's next tool may not read.
 */
function readersAmong(found: readonly Installation[], files: readonly LibraryFile[]): Installation[] {
  const sorted = found.toSorted((a, b) => a.major - b.major);
  const needed = Math.max(0, ...files.flatMap(({ modules }) => modules.map(({ llvmMajor = 0 }) => llvmMajor)));
  for (const file of sorted.length > 0 ? files : []) requireReadable(file, sorted.at(-1)!.major);
  return sorted.filter(({ major }) => major >= needed);
}

/** For a command that needs single tools, and no clang. */
export function toolsThatRead(
  prober: Prober,
  files: readonly LibraryFile[],
  { llvm, tools }: ToolchainOptions,
): ToolFinder {
  const isPrefix = llvm !== undefined && !/^\d+$/.test(llvm);
  return async (name) => {
    if (tools?.[name]) return tools[name];
    const found = await findInstallations(prober, name, isPrefix ? [toolFolderOf(prober, llvm)] : undefined);
    const allowed = found.filter(({ major }) => llvm === undefined || isPrefix || major === Number(llvm));
    const [chosen] = readersAmong(allowed, files);
    if (chosen) return toolPath(chosen, name);
    const what = llvm === undefined ? `no ${name} is installed` : `--llvm: '${llvm}' has no ${name}`;
    throw new InputError(`${what}; install LLVM, or name its prefix with --llvm`);
  };
}

export interface ToolchainNeeds {
  readonly oldest?: number;
  /** SPIR-V has no version of LLVM, and the newest tools know the most of it. */
  readonly prefersNewest?: boolean;
  readonly fits?: (toolchain: Toolchain) => Promise<boolean>;
}

/** For a command that needs clang too. Undefined if no installation will do. */
export async function toolchainThatReads(
  prober: Prober,
  files: readonly LibraryFile[],
  options: ToolchainOptions,
  { oldest = 0, prefersNewest, fits }: ToolchainNeeds = {},
): Promise<Toolchain | undefined> {
  const readers = readersAmong(await findLlvm(prober, options), files).filter(({ major }) => major >= oldest);
  for (const installation of prefersNewest ? readers.toReversed() : readers) {
    const toolchain = await Toolchain.open(prober, installation, options);
    if (!fits || (await fits(toolchain))) return toolchain;
  }
  return undefined;
}

/** Gives the text of each module. One process takes all of an archive's members, and writes each text beside its input. */
export async function disassemble(
  tool: string,
  library: LibraryFile,
  modules: readonly LibraryModule[],
  signal?: AbortSignal,
): Promise<string[]> {
  return inTemporaryFolder(async (cwd) => {
    for (const [index, { bytes }] of modules.entries()) await writeFile(join(cwd, `${index}.bc`), bytes);
    const command = [tool, ...modules.map((_, index) => `${index}.bc`)];
    const { failure, output } = await runProgram({ command, cwd, signal, limits: { seconds: Infinity } });
    if (failure) {
      const cause = /error: (.*)/.exec(output)?.[1] ?? `llvm-dis ${failure}`;
      throw new InputError(`cannot read '${library.fileName}': ${cause}`);
    }
    const texts: string[] = [];
    for (const index of modules.keys()) texts.push(await readFile(join(cwd, `${index}.ll`), "latin1"));
    return texts;
  });
}
