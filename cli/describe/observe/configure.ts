// Runs a tree's own CMake where the tree lies, with its build folder in a scratch folder. It builds nothing.
import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { isWithin } from "../../disk/paths.ts";
import type { Tree } from "../../project/tree.ts";
import { InputError } from "../../support/errors.ts";
import { inheritedEnvironment, type Limits } from "../../support/run-program.ts";
import type { LlvmVersion, Prober } from "../../toolchain/probe.ts";
import {
  clangPackageIn,
  layOutLlvm,
  layOutPrograms,
  llvmVariables,
  type Programs,
  standInCompilers,
  unanswered,
} from "./stand-in-llvm.ts";
import { dataOfCMake, readTrace, type TracedCommand } from "./trace.ts";

export type CMakeVariables = Readonly<Record<string, string>>;

export interface Machine {
  readonly cmake: string;
  readonly ninja: string;
  readonly llvm: LlvmVersion;
  readonly programs: Programs;
  /** LLVM's own prefix, if it has its CMake package and llvm-config. */
  readonly llvmPrefix?: string;
  /** Whether there are compilers for C and C++. */
  readonly hasCompilers: boolean;
}

export interface Configured {
  /** CMake's build folder. */
  readonly folder: string;
  readonly log: string;
  readonly trace: readonly TracedCommand[];
}

/** Given in place of the folders that only an install knows. */
export const installMarks = {
  prefix: "/clcforge-prefix",
  datadir: "clcforge-datadir",
  includedir: "clcforge-includedir",
};

export class ConfigureError extends InputError {}

/** The user's own environment, less what would change how clcforge runs CMake, and its secrets. */
function environmentFor(bin: string): Record<string, string> {
  const own = Object.entries(process.env).filter(
    ([name]) => !/^(CLCFORGE_|CMAKE_GENERATOR|MAKEFLAGS$|PWD$)/.test(name),
  );
  const inherited = inheritedEnvironment();
  return {
    ...(Object.fromEntries(own) as Record<string, string>),
    ...inherited,
    PATH: [bin, inherited.PATH].join(delimiter),
  };
}

export class Scratch {
  readonly folder: string;
  readonly root: string;
  /** The toolchain's programs, under their plain names. */
  readonly bin: string;
  readonly machine: Machine;
  readonly tree: Tree;
  readonly #standInPrefix: string;
  #builds = 0;

  constructor(folder: string, tree: Tree, machine: Machine) {
    this.folder = folder;
    this.tree = tree;
    this.root = tree.mounts.src!;
    this.machine = machine;
    this.bin = join(folder, "bin");
    layOutPrograms(this.bin, machine.programs);
    this.#standInPrefix = join(folder, "llvm");
    layOutLlvm(this.#standInPrefix, machine.llvm, machine.programs);
  }

  /** It takes the real LLVM and compilers if they are there and serve. Otherwise stand-ins do, as far as they can. */
  async configure(prober: Prober, chosen: CMakeVariables, limits: Limits): Promise<Configured> {
    const { llvmPrefix, hasCompilers } = this.machine;
    const attempts = [{ hasLlvm: false, hasCompilers: false }];
    if (llvmPrefix !== undefined || hasCompilers) attempts.unshift({ hasLlvm: llvmPrefix !== undefined, hasCompilers });
    let failure: ConfigureError | undefined;
    for (const attempt of attempts) {
      const result = await this.#attempt(prober, chosen, limits, attempt);
      const standIns = { llvm: attempt.hasLlvm ? undefined : this.#standInPrefix, compilers: !attempt.hasCompilers };
      const asked = unanswered(result.trace, standIns);
      if (asked && failure) throw failure;
      if (asked) {
        const advice = `; install LLVM ${this.machine.llvm.major}'s development files and a C++ compiler`;
        throw new InputError(`this tree's CMake reads ${asked.question}, which clcforge cannot tell it`, {
          ...asked,
          advice,
        });
      }
      if (!result.failure) return result;
      failure = result.failure;
    }
    throw failure!;
  }

  async #attempt(
    prober: Prober,
    chosen: CMakeVariables,
    limits: Limits,
    { hasLlvm, hasCompilers }: { hasLlvm: boolean; hasCompilers: boolean },
  ): Promise<Configured & { failure?: ConfigureError }> {
    const { cmake, ninja, llvmPrefix = "", programs } = this.machine;
    const folder = join(this.folder, `build-${++this.#builds}.d`);
    mkdirSync(folder);
    const python = prober.onPath("python3");
    const variables = {
      CMAKE_BUILD_TYPE: "Release",
      CMAKE_INSTALL_PREFIX: installMarks.prefix,
      "CMAKE_INSTALL_DATADIR:PATH": installMarks.datadir,
      "CMAKE_INSTALL_INCLUDEDIR:PATH": installMarks.includedir,
      ...(!hasCompilers && { CMAKE_SIZEOF_VOID_P: process.arch.includes("64") ? "8" : "4" }),
      // Generators run with this Python, whichever one CMake would have preferred.
      ...(python && { Python3_EXECUTABLE: python }),
      // CMake would go on to the package of any other version of clang that it can find.
      ...(hasLlvm && !existsSync(clangPackageIn(llvmPrefix)) && { Clang_DIR: clangPackageIn(this.#standInPrefix) }),
      ...chosen,
      ...llvmVariables(hasLlvm ? llvmPrefix : this.#standInPrefix),
      ...(!hasCompilers && standInCompilers(join(this.bin, "clang"))),
      // Distributions keep the translator apart from LLVM's other tools, so a user's own build names it too.
      ...("llvm-spirv" in programs && { LLVM_SPIRV: join(this.bin, "llvm-spirv") }),
      CMAKE_PROGRAM_PATH: this.bin,
      CMAKE_AR: join(this.bin, "llvm-ar"),
      CMAKE_RANLIB: join(this.bin, "llvm-ranlib"),
      CMAKE_MAKE_PROGRAM: ninja,
    };
    const definitions = Object.entries(variables).map(([name, value]) => `-D${name}=${value}`);
    const traceFile = `${folder}.trace`;
    const tracing = ["--trace-expand", "--trace-format=json-v1", `--trace-redirect=${traceFile}`];
    const { failure, output, status } = await prober.run({
      command: [cmake, "-S", this.root, "-B", folder, "-G", "Ninja", "-Wno-dev", ...tracing, ...definitions],
      cwd: folder,
      env: { ...environmentFor(this.bin), PWD: folder },
      limits,
    });
    const errors = output.match(/^CMake Error.*\n(?:(?: .*|Call Stack.*)?\n)*/gm);
    const said = (errors?.slice(0, 3).join("") ?? output.split("\n").slice(-10).join("\n")).trimEnd();
    const message = `CMake ${failure} on '${this.root}/CMakeLists.txt':\n${said}`;
    if (failure && status === undefined) throw new InputError(message);
    const trace = readTrace(existsSync(traceFile) ? readFileSync(traceFile, "utf8") : "", (file) =>
      this.#isModule(file),
    );
    return { folder, log: output, trace, failure: failure ? new ConfigureError(message) : undefined };
  }

  /** Whether a file of CMake code belongs to CMake or to LLVM, or was written by one of them. */
  #isModule(file: string): boolean {
    if (isWithin(this.root, file)) return false;
    if (isWithin(this.folder, file)) return /\/(CMakeFiles|cmake)\//.test(file.slice(this.folder.length));
    return /\/lib(32|64)?(\/[^/]+-linux-[^/]+)?\/cmake\//.test(file) || dataOfCMake.test(file);
  }
}
