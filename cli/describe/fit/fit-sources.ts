// The source settings that give a list of sources. They keep reading the tree's own lists wherever those can serve.
import type { SourceSettings } from "../../project/schema.ts";
import { readSources } from "../../project/sources.ts";
import { escapeBraces } from "../../project/template.ts";
import type { Tree } from "../../project/tree.ts";
import { InputError } from "../../support/errors.ts";

/** A staged path as a description writes it. */
export function writtenPath(staged: string): string {
  return staged === "src"
    ? "{src}"
    : staged.startsWith("{folderOf:")
      ? staged
      : escapeBraces(staged.replace(/^src\//, ""));
}

export function listedSources(wanted: readonly string[], present: SourceSettings = {}): SourceSettings {
  const neutral = { first: [], folders: [], exclude: [], overrideBy: "entry", irFirst: false } satisfies SourceSettings;
  const needed = Object.entries(neutral).filter(([key]) => key in present);
  return { ...present, ...Object.fromEntries(needed), files: wanted.map(writtenPath) };
}

export function fitSources(
  tree: Tree,
  generators: readonly string[],
  wanted: readonly string[],
  present: SourceSettings = {},
): SourceSettings {
  const read = (settings: SourceSettings): string[] => {
    try {
      return readSources(tree, settings, generators).sources.map(({ path }) => path);
    } catch (error) {
      if (error instanceof InputError) return [];
      throw error;
    }
  };
  const fits = (settings: SourceSettings): boolean => read(settings).join("\n") === wanted.join("\n");
  if (fits(present)) return present;
  const inLists = new Set(read({ ...present, first: [], files: [] }));
  const [start, end] = [
    wanted.findIndex((path) => inLists.has(path)),
    wanted.findLastIndex((path) => inLists.has(path)),
  ];
  const ends = {
    first: wanted.slice(0, Math.max(start, 0)),
    files: wanted.slice(end + 1),
    exclude: [...(present.exclude ?? []), ...[...inLists].filter((path) => !wanted.includes(path))],
  };
  const changed = Object.entries(ends).filter(([key, paths]) => key in present || paths.length > 0);
  const edited = { ...present, ...Object.fromEntries(changed.map(([key, paths]) => [key, paths.map(writtenPath)])) };
  return start >= 0 && fits(edited) ? edited : listedSources(wanted, present);
}
