// The differences between two libraries. Only bitcode that differs in its bytes needs a tool, llvm-dis.
import { disassemble, type ReadingOptions, toolsThatRead } from "../builder/reading-tools.ts";
import { compareLibraries, type CompareOptions, type Comparison } from "../inspect/compare.ts";
import { readLibraryFile } from "../formats/library.ts";
import { validOptions, validPath } from "./option-schemas.ts";

export type DiffOptions = ReadingOptions & CompareOptions;

export async function diff(first: string, second: string, given: DiffOptions = {}): Promise<Comparison> {
  const options = validOptions("diff", given);
  const libraries = [
    await readLibraryFile(validPath("first", first)),
    await readLibraryFile(validPath("second", second)),
  ] as const;
  const find = toolsThatRead(libraries, options);
  return compareLibraries(
    ...libraries,
    async (library, modules) => disassemble(await find("llvm-dis"), library, modules, options.signal),
    options,
  );
}
