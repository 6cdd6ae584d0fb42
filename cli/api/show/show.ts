// One function of a library, or of what a source tree builds, as IR or as machine code.
import { dirname, join, resolve } from "node:path";
import type { BuildOptions } from "../../builder/options.ts";
import { openSurroundings } from "../../builder/surroundings.ts";
import { type Origin, originOf } from "../../checks/origins.ts";
import { FileView } from "../../disk/file-view.ts";
import { demangle } from "../../formats/demangle.ts";
import { definitionsIn } from "../../formats/ir-listing.ts";
import { type LibraryFile, readLibraryFile } from "../../formats/library.ts";
import { linesOf } from "../../formats/listing.ts";
import { readingFile } from "../../formats/malformed.ts";
import { listSpirv } from "../../formats/spirv-listing.ts";
import { findSymbols, notFound } from "../../inspect/find-symbols.ts";
import { refuseBuildOptions } from "../../options/refusals.ts";
import { configName, isLibclc } from "../../project/project.ts";
import { InputError } from "../../support/errors.ts";
import { disassemble, type ToolFinder, toolsThatRead } from "../../toolchain/reading.ts";
import { validOptions, validPath } from "../option-schemas.ts";
import { machineCode } from "./machine-code.ts";

export interface ShowOptions extends Omit<BuildOptions, "source"> {
  /** Machine code, in place of IR. */
  readonly asm?: boolean;
  /** The processor to make it for. It implies `asm`. */
  readonly cpu?: string;
}

export interface ShownDefinition {
  readonly name: string;
  readonly signature: string;
  /** The library, or the source file of a function that is gone from the library. */
  readonly file: string;
  readonly text: string;
  /** Where it comes from, if a source tree was given. */
  readonly origin?: Origin;
}

export interface ShowResult {
  readonly definitions: readonly ShownDefinition[];
}

/**
 * `subject` is a library, a source tree or a source file in one; without it, the current folder or the bundled library.
 * `name` is a signature, a family or a mangled name.
 */
export async function show(subject: string | undefined, name: string, given: ShowOptions = {}): Promise<ShowResult> {
  const valid = await validOptions("show", given);
  const options = { ...valid, asm: valid.asm === true || valid.cpu !== undefined };
  if (typeof name !== "string" || !name) throw new InputError("name a function, such as 'acos(float)'");
  const source = subject === undefined ? undefined : treeOf(validPath("subject", subject));
  if (subject !== undefined && source === undefined) {
    refuseBuildOptions(subject, options, ["outputDir"]);
    const libraries = [await readLibraryFile(subject)];
    const find = toolsThatRead(openSurroundings(options).prober, libraries, options);
    const definitions = await definitionsOf(libraries, name, find, options);
    if (definitions.length === 0) throw notFound(libraries, name, `'${subject}'`);
    return { definitions };
  }
  const { buildToShow } = await import("./libraries-to-show.ts");
  const { libraries, objects, find } = await buildToShow({ ...options, source });
  const definitions = await definitionsOf(libraries, name, find, options);
  if (definitions.length > 0)
    return { definitions: definitions.map((each) => ({ ...each, origin: originOf(each.name, objects) })) };
  const compiled = await definitionsOf(objects, name, find, options);
  const places = libraries.map(({ fileName }) => `'${fileName}'`).join(" or ");
  if (compiled.length === 0) {
    const { message } = notFound([...libraries, ...objects], name, `${places} or its objects`);
    throw new InputError(`${message}\nIf it is a static function that clang inlined, --clang-arg=-fno-inline keeps it`);
  }
  options.onEvent?.({
    type: "note",
    message: `'${name}' was inlined or dropped on the way to ${places}; this is what clang made`,
  });
  return { definitions: compiled };
}

/** The source tree that a path is, or lies in. Undefined if the path names a library. */
function treeOf(path: string): string | undefined {
  const view = new FileView();
  if (view.isFolder(path)) return path;
  if (!/\.(cl|inc|h|ll)$/.test(path) || !view.isFile(path)) return undefined;
  for (let folder = dirname(resolve(path)); folder !== "/"; folder = dirname(folder))
    if (view.isFile(join(folder, configName)) || isLibclc(view, folder)) return folder;
  throw new InputError(`'${path}' lies in no libclc tree, and under no ${configName}; name a library or a source tree`);
}

async function definitionsOf(
  libraries: readonly LibraryFile[],
  pattern: string,
  find: ToolFinder,
  options: ShowOptions,
): Promise<ShownDefinition[]> {
  const shown: ShownDefinition[] = [];
  for (const library of libraries) {
    const found = findSymbols(library, pattern);
    for (const module of new Set(found.map((each) => each.module))) {
      const own = found.filter((each) => each.module === module);
      const texts = new Map<string, string>();
      if (options.asm) {
        for (const each of own) texts.set(each.name, await machineCode(each, find, options));
      } else if (module.format === "spirv") {
        const { symbols } = readingFile(library.fileName, () => listSpirv(module.bytes));
        for (const { name } of own) texts.set(name, linesOf(name, symbols.get(name)!).join("\n"));
      } else {
        const [ir] = await disassemble(await find("llvm-dis"), library, [module], options.signal);
        const names = own.map(({ name }) => name);
        definitionsIn(ir!, names).forEach((text, name) => texts.set(name, text));
      }
      const file = module.member === undefined ? library.fileName : `${library.fileName}(${module.member})`;
      for (const [name, text] of texts) shown.push({ name, signature: demangle(name), file, text });
    }
  }
  return shown;
}
