// `build --diff`: each library that a build delivers, against the one that lay in its place.
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { readLibrary, readLibraryFile } from "../formats/library.ts";
import { compareLibraries } from "../inspect/compare.ts";
import type { Plan } from "../plan/plan.ts";
import type { Selection } from "../plan/selection.ts";
import { InputError } from "../support/errors.ts";
import { disassemble, requireReadable } from "../toolchain/reading.ts";
import type { BuildOutput, LibraryChange } from "./events.ts";
import type { Workspace } from "./workspace.ts";

/** Reads the libraries that a build is about to replace. Gives the function that compares the new ones with them. */
export async function watchReplacements(
  { outputDir, notices: { note, warn } }: Workspace,
  { libraries, selection: { toolchain } }: Plan & { selection: Selection },
): Promise<(outputs: readonly BuildOutput[]) => Promise<LibraryChange[]>> {
  const earlier = new Map<string, Buffer | undefined>();
  for (const { library } of libraries) {
    const path = join(outputDir, library.output);
    earlier.set(path, await readFile(path).catch(() => undefined));
  }
  return async (outputs) => {
    const changes: LibraryChange[] = [];
    for (const { path, library } of outputs.filter(({ path }) => earlier.has(path))) {
      const bytes = earlier.get(path);
      if (!bytes) {
        note(`'${path}' replaces no library, so there is nothing to compare`);
        continue;
      }
      try {
        const pair = [readLibrary(bytes, `the earlier ${path}`), await readLibraryFile(path)] as const;
        const comparison = await compareLibraries(...pair, async (file, modules) => {
          requireReadable(file, toolchain.version.major);
          return disassemble(await toolchain.locate("llvm-dis"), file, modules, toolchain.prober.signal);
        });
        changes.push({ library, path, comparison });
      } catch (error) {
        // The library is delivered by now, and is none the worse.
        if (!(error instanceof InputError)) throw error;
        warn("uncompared", `'${path}' was not compared: ${error.problem}`);
      }
    }
    return changes;
  };
}
