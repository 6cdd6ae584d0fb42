// The files of a tree and the text of its CMake code, as far as they are needed before CMake is asked.
import { isCMakeCode } from "../../project/logic.ts";
import type { Tree } from "../../project/tree.ts";

export interface TreeListing {
  /** Staged paths. */
  readonly files: readonly string[];
  readonly code: string;
}

export const isSourceOrHeader = (path: string): boolean => /\.(cl|ll|h|inc|def)$/.test(path);

export function listingOf(tree: Tree): TreeListing {
  const files = tree.filesUnder("src", { skipsBuilds: true });
  const texts = files.filter(isCMakeCode).map((path) => tree.view.bytes(tree.real(path)).toString());
  return { files, code: texts.join("\n") };
}
