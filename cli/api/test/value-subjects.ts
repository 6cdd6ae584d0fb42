// The libraries whose values are to be tested: a file as it is, or those of a source, built out of sight.
import { readFileSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { requireReadable } from "../../checks/validators.ts";
import { FileView } from "../../disk/file-view.ts";
import { inTemporaryFolder } from "../../disk/temporary.ts";
import { writeWhole } from "../../disk/write-file.ts";
import type { Engine } from "../../engine/engine.ts";
import { isBitcode } from "../../formats/bitstream.ts";
import { type LibraryFile, readLibrary, readLibraryFile } from "../../formats/library.ts";
import { isSpirv } from "../../formats/spirv-stream.ts";
import type { LibraryPlan } from "../../plan/library-plan.ts";
import { cacheFolder, Store } from "../../store/store.ts";
import { BuildError, InputError } from "../../support/errors.ts";
import { findLlvm } from "../../toolchain/discover.ts";
import { oldestLlvmForValues } from "../../toolchain/host-compiler.ts";
import { Prober } from "../../toolchain/probe.ts";
import { Toolchain, translatorName } from "../../toolchain/toolchain.ts";
import { Functions } from "../../values/rules/functions.ts";
import type { Consumer, Subject, Workbench } from "../../values/place.ts";
import { type Rules } from "../../values/rules/table.ts";
import type { BuildOutput } from "../../builder/events.ts";
import { execute } from "../../builder/execute.ts";
import { Notices } from "../../builder/notices.ts";
import type { BuildOptions } from "../../builder/options.ts";
import { prepare } from "../../builder/prepare.ts";
import { withWorkbench } from "./workbench.ts";

export interface Candidate {
  readonly name: string;
  readonly target?: string;
  readonly path: string;
  readonly values?: {
    readonly functions?: Rules;
    readonly names?: Readonly<Record<string, string>>;
    readonly constants?: Readonly<Record<string, number>>;
  };
  /** The one that built it. */
  readonly toolchain?: Toolchain;
}

export interface OpenLibrary {
  readonly bench: Workbench;
  readonly subject: Subject;
  readonly functions: Functions;
}

const needingSource = {
  targets: "-t",
  config: "--config",
  release: "--release",
  bundled: "--bundled",
  inlining: "--inlining",
  asPublished: "--as-published",
  variables: "--set",
  fromCmake: "--from-cmake",
  cmakeVariables: "-D",
  incremental: "--incremental",
};

const isModule = (bytes: Uint8Array): boolean => isBitcode(bytes) || isSpirv(bytes);

export function isLibraryFile(source: string | undefined): source is string {
  return source !== undefined && (new FileView().isFile(source) || /\.(bc|spv)$/.test(source));
}

export function refuseSourceOptions(file: string, options: BuildOptions): void {
  const misplaced = Object.entries(needingSource).find(([key]) => options[key as keyof BuildOptions] !== undefined);
  if (misplaced)
    throw new InputError(
      `${misplaced[1]} is for a source, and '${file}' is taken as a library; leave it out, or name the source tree instead`,
    );
}

/** `options.source` may be a library's file. */
export async function withCandidates<T>(
  options: BuildOptions,
  work: (candidates: Candidate[]) => Promise<T>,
): Promise<T> {
  const { source } = options;
  if (isLibraryFile(source)) {
    refuseSourceOptions(source, options);
    return work([{ name: source, path: source }]);
  }
  // The checks would keep a library with a gap from having the rest of its values tested.
  const building = { ...options, verify: options.verify ?? false };
  const { workspace, plan, kept } = await prepare(building);
  return inTemporaryFolder(async (folder) => {
    const deliver = async (engine: Engine, { library, files }: LibraryPlan): Promise<BuildOutput[] | undefined> => {
      const [staged, path] = [files.get(library.output)!, join(folder, library.output)];
      const data = await engine.read(staged);
      if (data) writeWhole(path, data);
      return (
        data && [
          { target: library.target.name, library: library.name, path, sha256: engine.digest(staged), aliases: [] },
        ]
      );
    };
    const delivered = await execute(workspace, plan, building, { kept, deliverer: { deliver } });
    const missing = plan.libraries.filter((_, index) => !delivered[index]).map(({ library }) => `'${library.name}'`);
    if (missing.length > 0) throw new BuildError(`not built: ${missing.join(", ")}`);
    return work(
      plan.libraries.flatMap(({ library: { name, settings } }, index) =>
        delivered[index]!.filter(({ path }) => isModule(readFileSync(path))).map(({ target, path }) => ({
          name,
          target,
          path,
          values: settings.values,
          toolchain: plan.selection.toolchain,
        })),
      ),
    );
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

/** The oldest that reads bitcode, which is likely the one that wrote it; to translate SPIR-V, the newest with a translator. */
async function toolchainFor(
  file: LibraryFile,
  translates: boolean,
  own: Toolchain | undefined,
  prober: Prober,
  options: BuildOptions,
): Promise<Toolchain> {
  if (own && own.version.major >= oldestLlvmForValues && (!translates || (await translatesForItself(own)))) return own;
  const needed = Math.max(oldestLlvmForValues, file.modules[0]!.llvmMajor ?? 0);
  const chosen = own ? {} : options;
  const found = (await findLlvm(prober, chosen))
    .filter(({ major }) => major >= oldestLlvmForValues)
    .sort((a, b) => a.major - b.major);
  for (const installation of translates ? found.toReversed() : found.filter(({ major }) => major >= needed)) {
    const toolchain = await Toolchain.open(prober, installation, chosen);
    if (!translates || (await translatesForItself(toolchain))) return toolchain;
  }
  if (found.length > 0) requireReadable(file, found.at(-1)!.major);
  const wanted = `LLVM ${needed} or newer${translates ? " with an llvm-spirv of the same version" : ""}`;
  throw new InputError(
    `testing '${file.fileName}' needs ${wanted}; run 'clcforge doctor --install', or name one with --llvm`,
  );
}

async function translated(bench: Workbench, { file, path }: Subject["original"]): Promise<Subject["bitcode"]> {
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
  options: BuildOptions,
  work: (library: OpenLibrary) => Promise<T>,
): Promise<T> {
  const { name, path, values = {} } = candidate;
  const file = await readLibraryFile(path);
  if (file.format === "archive")
    throw new InputError(`'${name}' is an archive; test the .bc or .spv file that is linked from it`);
  const notices = new Notices(options);
  const store = new Store(cacheFolder(options.cacheDir), (message) => notices.warn("cache", message));
  const translates = file.format === "spirv" && !consumer;
  const toolchain = await toolchainFor(
    file,
    translates,
    candidate.toolchain,
    new Prober(new FileView(), store, options.signal, options.jobs),
    options,
  );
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
