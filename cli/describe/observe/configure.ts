// Runs a tree's own CMake in a scratch folder. It builds nothing.
import { mkdirSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import type { Tree } from "../../project/tree.ts";
import { InputError } from "../../support/errors.ts";
import { inheritedEnvironment, type Limits } from "../../support/run-program.ts";
import type { LlvmVersion, Prober } from "../../toolchain/probe.ts";
import { layOutLlvm, type Programs } from "./stand-in-llvm.ts";
import { TreeCopy, type TreeListing } from "./tree-copy.ts";

export type CMakeVariables = Readonly<Record<string, string>>;

export interface Machine {
  readonly cmake: string;
  readonly ninja: string;
  readonly llvm: LlvmVersion;
  readonly programs: Programs;
  /** The variables of the environment that the tree's CMake names. */
  readonly env: Readonly<Record<string, string>>;
}

export interface Configured {
  /** CMake's build folder. */
  readonly folder: string;
  readonly log: string;
}

/** Given in place of the folders that only an install knows. */
export const installMarks = {
  prefix: "/clcforge-prefix",
  datadir: "clcforge-datadir",
  includedir: "clcforge-includedir",
};

export class ConfigureError extends InputError {}

export class Scratch {
  readonly folder: string;
  readonly copy: TreeCopy;
  readonly bin: string;
  readonly machine: Machine;
  readonly tree: Tree;
  readonly #llvm: CMakeVariables;
  #builds = 0;

  constructor(folder: string, tree: Tree, listing: TreeListing, machine: Machine) {
    this.folder = folder;
    this.tree = tree;
    this.machine = machine;
    this.copy = new TreeCopy(tree, listing, join(folder, "tree"));
    this.bin = join(folder, "llvm/bin");
    this.#llvm = layOutLlvm(dirname(this.bin), machine.llvm, machine.programs);
  }

  async configure(prober: Prober, chosen: CMakeVariables, limits: Limits): Promise<Configured> {
    const folder = join(this.folder, `build-${++this.#builds}.d`);
    // CMake answers this question with its install rules.
    const query = join(folder, ".cmake/api/v1/query/codemodel-v2");
    mkdirSync(dirname(query), { recursive: true });
    writeFileSync(query, "");
    const variables = {
      CMAKE_BUILD_TYPE: "Release",
      CMAKE_SIZEOF_VOID_P: process.arch.includes("64") ? "8" : "4",
      CMAKE_INSTALL_PREFIX: installMarks.prefix,
      "CMAKE_INSTALL_DATADIR:PATH": installMarks.datadir,
      "CMAKE_INSTALL_INCLUDEDIR:PATH": installMarks.includedir,
      ...chosen,
      ...this.#llvm,
      CMAKE_MAKE_PROGRAM: this.machine.ninja,
    };
    const definitions = Object.entries(variables).map(([name, value]) => `-D${name}=${value}`);
    const PATH = [this.bin, inheritedEnvironment().PATH].join(delimiter);
    const { failure, output, status } = await prober.run({
      command: [this.machine.cmake, "-S", this.copy.root, "-B", folder, "-G", "Ninja", "-Wno-dev", ...definitions],
      cwd: folder,
      env: { ...this.machine.env, PATH, PWD: folder, HOME: this.folder, TMPDIR: this.folder },
      limits,
    });
    if (!failure) return { folder, log: output };
    const root = this.tree.mounts.src!;
    const errors = output
      .match(/^CMake Error.*\n(?:(?: .*|Call Stack.*)?\n)*/gm)
      ?.slice(0, 3)
      .join("");
    const said = (errors ?? output.split("\n").slice(-10).join("\n")).replaceAll(this.copy.root, root).trimEnd();
    const Failure = status === undefined ? InputError : ConfigureError;
    throw new Failure(`CMake ${failure} on '${root}/CMakeLists.txt':\n${said}`);
  }
}
