// The differences between two libraries. Only bitcode that differs in its bytes needs a tool, llvm-dis.
import type { PlanningOptions } from "../builder/options.ts";
import { openSurroundings } from "../builder/surroundings.ts";
import { readLibraryFile } from "../formats/library.ts";
import { compareLibraries, type CompareOptions, type Comparison } from "../inspect/compare.ts";
import { disassemble, toolsThatRead } from "../toolchain/reading.ts";
import { validOptions, validPath } from "./option-schemas.ts";

export type DiffOptions = Pick<PlanningOptions, "llvm" | "cacheDir" | "signal"> & CompareOptions;

export async function diff(first: string, second: string, given: DiffOptions = {}): Promise<Comparison> {
  const options = await validOptions("diff", given);
  const libraries = [
    await readLibraryFile(validPath("first", first)),
    await readLibraryFile(validPath("second", second)),
  ] as const;
  const find = toolsThatRead(openSurroundings(options).prober, libraries, options);
  return compareLibraries(
    ...libraries,
    async (library, modules) => disassemble(await find("llvm-dis"), library, modules, options.signal),
    options,
  );
}
