// A module laid out for comparison: nothing in it depends on how the file happens to number things.
import { createHash } from "node:crypto";

export interface ListedSymbol {
  /** Linkage, type and whatever else stands in front of the code, but for `attributes`. */
  readonly declaration: string;
  readonly attributes: readonly string[];
  /** A function's instructions or a variable's value, one part a line. */
  readonly body: string;
}

export interface Listing {
  /** Everything that belongs to no symbol, such as the triple and named metadata. */
  readonly properties: Map<string, string>;
  readonly symbols: Map<string, ListedSymbol>;
}

/** Stands for the content of something numbered: itself while that is short enough to read, else with a digest. */
export function shorten(spelling: string): string {
  if (spelling.length <= 100) return spelling;
  return `${spelling.slice(0, 40)}...${createHash("sha256").update(spelling).digest("hex").slice(0, 12)}`;
}
