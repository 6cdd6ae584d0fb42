// Links a kernel with the builtins that it needs. llvm-link drops a linkonce_odr definition that nothing has used yet,
// so libraries are offered again and again, until none has anything more to give.
import { readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { group } from "d3-array";
import { withoutNoise } from "../../builder/action-events.ts";
import type { PlanningOptions } from "../../builder/options.ts";
import { refuseWritingOver } from "../../builder/output/guard.ts";
import { openSurroundings } from "../../builder/surroundings.ts";
import { FileView } from "../../disk/file-view.ts";
import { writeNamedOutput } from "../../disk/named-output.ts";
import { inTemporaryFolder } from "../../disk/temporary.ts";
import { demangle } from "../../formats/demangle.ts";
import { type LibraryFile, readLibraryFile } from "../../formats/library.ts";
import { BuildError, errorMessage, InputError } from "../../support/errors.ts";
import { runProgram } from "../../support/run-program.ts";
import { toolchainThatReads } from "../../toolchain/reading.ts";

export interface LinkOptions extends Pick<
  PlanningOptions,
  "llvm" | "clang" | "clangArgs" | "optArgs" | "cacheDir" | "signal" | "onEvent"
> {
  /** An OpenCL C source, or bitcode. */
  readonly kernel: string;
  /** Bitcode libraries and modules of control constants, in any order. Of two definitions of a function, the first wins. */
  readonly libraries: readonly string[];
  /** Written as text if it ends in `.ll`, and otherwise as bitcode. */
  readonly output: string;
}

export interface LinkResult {
  readonly output: string;
  /** The libraries that gave something. */
  readonly used: readonly string[];
  readonly unresolved: readonly { readonly name: string; readonly demangled: string }[];
}

type RunTool = (tool: string, args: readonly string[]) => Promise<string>;

const asksForText = (arg: string): boolean => /^--?S$/.test(arg);

async function readBitcodeFile(path: string): Promise<LibraryFile> {
  const library = await readLibraryFile(path);
  if (library.format === "spirv") throw new InputError(`'${path}' is SPIR-V, and only bitcode can be linked`);
  return library;
}

function commonTriple(inputs: readonly LibraryFile[]): string | undefined {
  const triples = inputs.flatMap(({ fileName, modules }) =>
    modules[0]?.triple ? { fileName, triple: modules[0].triple } : [],
  );
  const architecture = (triple: string): string => triple.split("-")[0]!;
  const other = triples.find(({ triple }) => architecture(triple) !== architecture(triples[0]!.triple));
  if (other) {
    throw new InputError(
      `'${triples[0]!.fileName}' is for ${triples[0]!.triple} but '${other.fileName}' for ${other.triple}; link files of one target`,
    );
  }
  return triples[0]?.triple;
}

/** Refuses two libraries that give one constant different values. llvm-link would silently take the first. */
async function refuseConflicts(inputs: readonly LibraryFile[], run: RunTool): Promise<void> {
  const variables = inputs
    .filter(({ format }) => format === "bitcode")
    .flatMap(({ exports, fileName }) =>
      exports.flatMap(({ name, kind }) => (kind === "variable" ? { name, fileName } : [])),
    );
  for (const [name, libraries] of group(variables, ({ name }) => name)) {
    if (libraries.length < 2) continue;
    const values: string[] = [];
    for (const { fileName } of libraries) {
      const text = await run("llvm-extract", ["-S", `--glob=${name}`, "-o", "-", resolve(fileName)]);
      const line = text.split("\n").find((each) => each.startsWith(`@${name} = `)) ?? "";
      values.push(line.replace(/^.*? (constant|global) |, (align|section|comdat|!).*$/g, ""));
    }
    const other = values.findIndex((value) => value !== values[0]);
    if (other > 0) {
      const [first, second] = [0, other].map(
        (index) => `${values[index]!.slice(0, 40)} in '${libraries[index]!.fileName}'`,
      );
      throw new InputError(`'${name}' is ${first} but ${second}; pass only one of them`);
    }
  }
}

async function resolveImports(
  start: string,
  libraries: readonly LibraryFile[],
  folder: string,
  run: RunTool,
): Promise<{ linked: string; used: Set<string> }> {
  const used = new Set<string>();
  const tried = new Set<string>();
  for (let linked = start, round = 0; ; round++) {
    const wanted = new Set(
      (await readLibraryFile(linked)).imports.map(({ name }) => name).filter((name) => !tried.has(name)),
    );
    const next = libraries.find(({ exports }) => exports.some(({ name }) => wanted.has(name)));
    if (!next) return { linked, used };
    for (const { name } of next.exports) if (wanted.has(name)) tried.add(name);
    used.add(next.fileName);
    const output = join(folder, `${round}.bc`);
    await run("llvm-link", ["-o", output, linked, "--only-needed", resolve(next.fileName)]);
    linked = output;
  }
}

export async function linkKernel(options: LinkOptions): Promise<LinkResult> {
  const { kernel, clangArgs = [], optArgs = [], signal } = options;
  if (options.libraries.length === 0) throw new InputError("name at least one library with --library");
  if (!new FileView().isFile(kernel)) throw new InputError(`the kernel '${kernel}' is not a file`);
  const output = resolve(options.output);
  refuseWritingOver(
    new FileView(),
    [output],
    [kernel, ...options.libraries].map((path) => resolve(path)),
  );
  const libraries = await Promise.all(options.libraries.map(readBitcodeFile));
  const isSource = kernel.endsWith(".cl");
  const inputs = isSource ? libraries : [await readBitcodeFile(kernel), ...libraries];
  const triple = commonTriple(inputs);
  const toolchain = await toolchainThatReads(openSurroundings(options).prober, inputs, options);
  if (!toolchain)
    throw new InputError("no fitting LLVM is installed; run 'clcforge doctor --install', or name one with --llvm");
  const run: RunTool = async (tool, args) => {
    const { failure, output } = await runProgram({
      command: [await toolchain.locate(tool), ...args],
      signal,
      limits: { seconds: Infinity },
    });
    if (failure) throw new BuildError(`${tool} ${failure} on '${kernel}':\n${output.trimEnd()}`);
    const message = withoutNoise(output).trimEnd();
    if (message && tool !== "llvm-extract") options.onEvent?.({ type: "note", message });
    return output;
  };

  return inTemporaryFolder(async (folder) => {
    const start = isSource ? join(folder, "kernel.bc") : resolve(kernel);
    // Without these, clang would link the device libraries that it finds on the machine.
    const alone = ["-nogpulib", "-Wno-unused-command-line-argument"];
    const target = triple ? [`--target=${triple}`] : [];
    if (isSource)
      await run("clang", [
        ...target,
        ...alone,
        "-c",
        "-emit-llvm",
        ...clangArgs,
        "-o",
        start,
        "-x",
        "cl",
        resolve(kernel),
      ]);
    const own = await readLibraryFile(start);
    await refuseConflicts([own, ...libraries], run);
    const { linked, used } = await resolveImports(start, libraries, folder, run);

    const [kept, optimised] = [join(folder, "exports.txt"), join(folder, "optimised.bc")];
    writeFileSync(kept, own.exports.map(({ name }) => `${name}\n`).join(""));
    await run("opt", [
      "-passes=internalize,default<O3>",
      `-internalize-public-api-file=${kept}`,
      ...optArgs.filter((arg) => !asksForText(arg)),
      "-o",
      optimised,
      linked,
    ]);
    const unresolved = (await readLibraryFile(optimised)).imports.map(({ name }) => ({
      name,
      demangled: demangle(name),
    }));
    let content = readFileSync(optimised);
    if (output.endsWith(".ll") || optArgs.some(asksForText)) {
      const text = join(folder, "optimised.ll");
      await run("llvm-dis", ["-o", text, optimised]);
      // Its first line names the temporary file.
      content = readFileSync(text);
      content = content.subarray(content.indexOf("\n") + 1);
    }
    await writeNamedOutput(resolve(output), content).catch((error: unknown) => {
      throw new BuildError(`cannot write '${output}' (${errorMessage(error)}); choose another file with -o`);
    });
    return { output, used: [...used], unresolved };
  });
}
