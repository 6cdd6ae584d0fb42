// What a library holds. It needs no toolchain.
import { readLibraryFile } from "../formats/library.ts";
import { type LibrarySummary, summarise } from "../inspect/summary.ts";
import { validOptions, validPath } from "./option-schemas.ts";

export interface InspectOptions {
  /** Families (`*` stands for any text), mangled names or signatures. Only these exports and imports are reported. */
  readonly filter?: readonly string[];
  /** Also rank functions, internal ones too, and families by their number of instructions. */
  readonly sizes?: boolean;
}

export async function inspect(library: string, options: InspectOptions = {}): Promise<LibrarySummary> {
  const { filter, sizes } = await validOptions("inspect", options);
  return summarise(await readLibraryFile(validPath("library", library)), filter, sizes);
}
