// Makes a library ready for its builtins to be run: finds an LLVM that reads it, translates it, and lists its functions.
import { basename, resolve } from "node:path";
import type { BuildOptions } from "../../builder/options.ts";
import { openSurroundings } from "../../builder/surroundings.ts";
import { kindOf } from "../../delivery/triples.ts";
import { type LibraryFile, readLibrary, readLibraryFile } from "../../formats/library.ts";
import { isMangled } from "../../formats/demangle.ts";
import { isNative } from "../../values/place.ts";
import { matcher } from "../../opencl/patterns.ts";
import { BuildError, InputError } from "../../support/errors.ts";
import type { Prober } from "../../toolchain/probe.ts";
import { toolchainThatReads } from "../../toolchain/reading.ts";
import { type Toolchain, translatorName } from "../../toolchain/toolchain.ts";
import { oldestLlvmForValues } from "../../toolchain/versions.ts";
import { type Arithmetic, arithmeticOf, traitsNamed } from "../../values/arithmetic.ts";
import type { Consumer, TestSubject, Workbench } from "../../values/place.ts";
import { Functions } from "../../values/rules/functions.ts";
import { isOfVendor, vendorConstants } from "../../values/rules/spelt-names.ts";
import type { Candidate } from "./candidates.ts";
import type { RunOptions } from "./options.ts";
import { type CountedOptions, withWorkbench } from "./workbench.ts";

export interface OpenLibrary {
  readonly bench: Workbench;
  readonly subject: TestSubject;
  readonly functions: Functions;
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
  files: readonly LibraryFile[],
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
  const toolchain = await toolchainThatReads(prober, files, chosen, needs);
  if (toolchain) return toolchain;
  const needed = Math.max(oldestLlvmForValues, ...files.map(({ modules }) => modules[0]!.llvmMajor ?? 0));
  const wanted = `LLVM ${needed} or newer${translates ? " with an llvm-spirv of the same version" : ""}`;
  throw new InputError(
    `testing '${files[0]!.fileName}' needs ${wanted}; run 'clcforge doctor --install', or name one with --llvm`,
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
    throw new InputError(
      `'${tool.command[0]}' cannot read '${file.fileName}'; name a newer one with --llvm-spirv (if that one is older than the clang that builds the library, add --spirv-route backend)`,
    );
  });
  return { file: readLibrary(await bench.read(output), file.fileName), path: output };
}

async function readOthers(paths: readonly string[], consumer: Consumer | undefined): Promise<LibraryFile[]> {
  if (consumer && paths.length > 0)
    throw new InputError("--with cannot help, since Mesa loads one library alone; leave it out");
  const files = await Promise.all(paths.map(readLibraryFile));
  const unfit = files.find(({ format }) => format !== "bitcode");
  if (unfit) throw new InputError(`--with: '${unfit.fileName}' is not LLVM bitcode; name a .bc file`);
  return files;
}

/** A description says what its target's consumer supplies, and for a file the triple does. */
function unlinkableIn(files: readonly LibraryFile[], { imports }: Candidate, constants: object): string[] {
  const isSupplied = matcher(imports ?? kindOf(files[0]!).needs.flatMap((need) => need.imports ?? []));
  const defined = new Set(files.flatMap(({ exports }) => exports.map(({ name }) => name)));
  // The linker of a library for this machine finds out by itself what the C library has.
  const isOfSystem = (name: string): boolean => imports === undefined && isNative(files[0]!) && !isMangled(name);
  const open = files.flatMap((file) => file.imports).filter(({ linkage }) => linkage !== "extern_weak");
  return open
    .map(({ name }) => name)
    .filter((name) => !defined.has(name) && !isSupplied(name) && !Object.hasOwn(constants, name) && !isOfSystem(name));
}

function knownArithmetic(file: LibraryFile): Arithmetic | undefined {
  const { arithmetic } = kindOf(file);
  return arithmetic && file.exports.some(({ name }) => isOfVendor(name)) ? { ...arithmetic, flush: [] } : arithmetic;
}

export async function withLibrary<T>(
  candidate: Candidate,
  consumer: Consumer | undefined,
  options: CountedOptions & RunOptions,
  work: (library: OpenLibrary) => Promise<T>,
): Promise<T> {
  const { name, path, values = {}, taken } = candidate;
  const file = await readLibraryFile(path);
  if (file.format === "archive")
    throw new InputError(`'${name}' is an archive; test the .bc or .spv file that is linked from it`);
  const others = await readOthers(options.with ?? [], consumer);
  const { store, prober, notices } = openSurroundings(options);
  const translates = file.format === "spirv" && !consumer;
  const toolchain = await toolchainFor([file, ...others], translates, candidate.toolchain, prober, options);
  const original = { file, path: file.format === "spirv" ? "library.spv" : "library.bc" };
  const ofOthers = Object.fromEntries(others.map(({ fileName }, index) => [`with${index}.bc`, resolve(fileName)]));
  const mounts = { [original.path]: resolve(path), ...ofOthers };
  return withWorkbench({ name: basename(name), toolchain, store, options, mounts }, async (bench) => {
    const bitcode = translates ? await translated(bench, original) : original;
    const subject = {
      original,
      bitcode,
      others: Object.keys(ofOthers),
      constants: { ...vendorConstants, ...values.constants },
      unlinkable: unlinkableIn([file, ...others], candidate, values.constants ?? {}),
      arithmetic: arithmeticOf(values.arithmetic ?? knownArithmetic(file), traitsNamed(options.arithmetic ?? "ieee")),
    };
    const names = bitcode.file.exports.flatMap(({ name, kind }) => (kind === "variable" ? [] : name));
    const functions =
      consumer?.functions(values.functions) ??
      new Functions(taken ? names.filter(matcher(taken)) : names, values, file.modules[0]!.pointerBits);
    const result = await work({ bench, subject, functions });
    notices.raise();
    return result;
  });
}
