// The libraries whose values are to be tested: a file as it is, or those of a source, built out of sight.
import { basename, join, resolve } from "node:path";
import { buildBytes } from "../../builder/build-bytes.ts";
import type { BuildOptions } from "../../builder/options.ts";
import { prepare } from "../../builder/prepare.ts";
import { openSurroundings } from "../../builder/surroundings.ts";
import { inTemporaryFolder } from "../../disk/temporary.ts";
import { writeWhole } from "../../disk/write-file.ts";
import { isBitcode } from "../../formats/bitstream.ts";
import { type LibraryFile, readLibrary, readLibraryFile } from "../../formats/library.ts";
import { isSpirv } from "../../formats/spirv-stream.ts";
import { BuildError, InputError } from "../../support/errors.ts";
import { Prober } from "../../toolchain/probe.ts";
import { toolchainThatReads } from "../../toolchain/reading.ts";
import { Toolchain, translatorName } from "../../toolchain/toolchain.ts";
import { oldestLlvmForValues } from "../../toolchain/versions.ts";
import type { Consumer, TestSubject, Workbench } from "../../values/place.ts";
import { Functions } from "../../values/rules/functions.ts";
import type { Rules } from "../../values/rules/table.ts";
import { isLibraryFile } from "../library-file.ts";
import { type CountedOptions, withWorkbench } from "./workbench.ts";

export interface Candidate {
  readonly name: string;
  readonly target?: string;
  readonly path: string;
  readonly values?: {
    readonly functions?: Rules;
    readonly names?: Readonly<Record<string, string>>;
    readonly constants?: Readonly<Record<string, number>>;
  };
  /** The toolchain that built it, if it comes from a source tree. */
  readonly toolchain?: Toolchain;
}

export interface OpenLibrary {
  readonly bench: Workbench;
  readonly subject: TestSubject;
  readonly functions: Functions;
}

/** Calls `work` with the library that `options.source` names, or with those of the source tree that it names. */
export async function withCandidates<T>(
  options: CountedOptions,
  work: (candidates: Candidate[]) => Promise<T>,
): Promise<T> {
  const { source } = options;
  if (isLibraryFile(source)) return work([{ name: source, path: source }]);
  // The checks would keep a library with a gap from having the rest of its values tested.
  const building = { ...options, verify: options.verify ?? false };
  const prepared = await prepare(building);
  const { libraries, actions } = await buildBytes(prepared, building);
  options.counts?.add(actions);
  return inTemporaryFolder((folder) => {
    const modules = libraries.filter(({ bytes }) => isBitcode(bytes) || isSpirv(bytes));
    const candidates = modules.map(({ plan: { library }, bytes }) => {
      const path = join(folder, library.output);
      writeWhole(path, bytes);
      const { toolchain } = prepared.plan.selection;
      return { name: library.name, target: library.target.name, path, values: library.settings.values, toolchain };
    });
    return work(candidates);
  });
}

async function translatesForItself(toolchain: Toolchain): Promise<boolean> {
  try {
    return (
      (await toolchain.prober.llvmVersion(await toolchain.locate(translatorName))).major === toolchain.version.major
    );
  } catch (error) {
    if (error instanceof InputError) return false;
    throw error;
  }
}

/** `own` is the toolchain that built the library. It is taken if it can run the tests. */
async function toolchainFor(
  file: LibraryFile,
  translates: boolean,
  own: Toolchain | undefined,
  prober: Prober,
  options: BuildOptions,
): Promise<Toolchain> {
  const fits = translates ? translatesForItself : undefined;
  if (own && own.version.major >= oldestLlvmForValues && (!fits || (await fits(own)))) return own;
  // For a source, --llvm and --clang have chosen the compiler, and the tests may need another LLVM.
  const chosen = own ? { llvmSpirv: options.llvmSpirv } : options;
  const needs = { oldest: oldestLlvmForValues, prefersNewest: translates, fits };
  const toolchain = await toolchainThatReads(prober, [file], chosen, needs);
  if (toolchain) return toolchain;
  const needed = Math.max(oldestLlvmForValues, file.modules[0]!.llvmMajor ?? 0);
  const wanted = `LLVM ${needed} or newer${translates ? " with an llvm-spirv of the same version" : ""}`;
  throw new InputError(
    `testing '${file.fileName}' needs ${wanted}; run 'clcforge doctor --install', or name one with --llvm`,
  );
}

async function translated(bench: Workbench, { file, path }: TestSubject["original"]): Promise<TestSubject["bitcode"]> {
  const tool = await bench.toolchain.tool(translatorName);
  const output = "out/library.bc";
  bench.add({
    kind: "translate",
    subject: file.fileName,
    tool,
    args: ["-r", path, "-o", output],
    inputs: [path],
    outputs: [output],
    cost: 0.5,
  });
  await bench.make([output]).catch((error: unknown) => {
    if (!(error instanceof BuildError)) throw error;
    throw new InputError(`'${tool.command[0]}' cannot read '${file.fileName}'; name a newer one with --llvm-spirv`);
  });
  return { file: readLibrary(await bench.read(output), file.fileName), path: output };
}

export async function withLibrary<T>(
  candidate: Candidate,
  consumer: Consumer | undefined,
  options: CountedOptions,
  work: (library: OpenLibrary) => Promise<T>,
): Promise<T> {
  const { name, path, values = {} } = candidate;
  const file = await readLibraryFile(path);
  if (file.format === "archive")
    throw new InputError(`'${name}' is an archive; test the .bc or .spv file that is linked from it`);
  const { store, prober, notices } = openSurroundings(options);
  const translates = file.format === "spirv" && !consumer;
  const toolchain = await toolchainFor(file, translates, candidate.toolchain, prober, options);
  const original = { file, path: file.format === "spirv" ? "library.spv" : "library.bc" };
  return withWorkbench(
    { name: basename(name), toolchain, store, options, mounts: { [original.path]: resolve(path) } },
    async (bench) => {
      const bitcode = translates ? await translated(bench, original) : original;
      const names = bitcode.file.exports.flatMap(({ name, kind }) => (kind === "variable" ? [] : name));
      const subject = { original, bitcode, constants: values.constants ?? {} };
      const functions = consumer?.functions(values.functions) ?? new Functions(names, values.functions, values.names);
      const result = await work({ bench, subject, functions });
      notices.raise();
      return result;
    },
  );
}
