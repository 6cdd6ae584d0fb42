// Changes a library's settings until each source gets a recipe's flags: first for all, then by layer, then by file.
import { posix } from "node:path";
import { groups } from "d3-array";
import type { Flag, Settings } from "../../project/schema.ts";
import { editsBetween, type FlagEdit, flagText, groupedFlags, holds } from "../flags.ts";
import type { Recipe, SourceUnit } from "../recipe.ts";
import { layerNames } from "./fit-structure.ts";

type Fitting = (settings: Settings, ours: Recipe, theirs: Recipe) => void;

interface Changes {
  flags?: Flag[];
  without?: Flag[];
}

function editsOf({ clang: ours }: SourceUnit, { clang: theirs }: SourceUnit): FlagEdit[] {
  if (!ours || !theirs) return [];
  const folders = theirs.includes.filter((folder) => !ours.includes.includes(folder));
  const add = folders.map((folder) => `-I${folder.replace(/^src\b/, "{src}")}`);
  return [...editsBetween(ours.flags, theirs.flags), ...(add.length > 0 ? [{ remove: [], add }] : [])];
}

function editsIn(ours: Recipe, theirs: Recipe, group: number): Map<SourceUnit, FlagEdit[]> {
  const compiled = [...theirs.groups[group]!.units.entries()].filter(([, { clang }]) => clang);
  return new Map(compiled.map(([index, unit]) => [unit, editsOf(ours.groups[group]?.units[index] ?? unit, unit)]));
}

function joined(edits: readonly FlagEdit[]): FlagEdit {
  return { remove: edits.flatMap(({ remove }) => remove), add: edits.flatMap(({ add }) => add) };
}

/** The edits that most sources of a group need. */
function usualEdit(ours: Recipe, theirs: Recipe, group: number): FlagEdit {
  const units = editsIn(ours, theirs, group);
  const alike = groups([...units.values()].flat(), (edit) => JSON.stringify(edit));
  return joined(alike.flatMap(([, edits]) => (edits.length * 2 > units.size ? edits[0]! : [])));
}

function edited(flags: readonly Flag[] = [], { remove, add }: FlagEdit): Flag[] {
  return [...flags.filter((flag) => !holds(remove, groupedFlags([flag].flat())[0]!)), ...add];
}

function change(changes: Changes, edit: FlagEdit): void {
  const inherited = edit.remove.filter((flag) => !holds(changes.flags ?? [], flag));
  if (changes.flags ?? edit.add.length > 0) changes.flags = edited(changes.flags, edit);
  if (inherited.length > 0) changes.without = [...(changes.without ?? []), ...inherited];
}

const forAll: Fitting = (settings, ours, theirs) => {
  const { remove, add } = usualEdit(ours, theirs, 0);
  const triple = add.find((flag) => flagText(flag).startsWith("--target="));
  if (triple) settings.triple = flagText(triple).slice("--target=".length);
  const flags = edited(settings.flags?.clang, { remove, add: add.filter((flag) => flag !== triple) });
  if (settings.flags?.clang ?? flags.length > 0) (settings.flags ??= {}).clang = flags;
};

const byLayer: Fitting = (settings, ours, theirs) => {
  layerNames(settings, theirs).forEach(
    (name, index) => index > 0 && change(settings.layers![name]!, usualEdit(ours, theirs, index)),
  );
};

function globOf(paths: readonly string[]): string {
  const escaped = (text: string): string => text.replace(/[[\](){}]/g, "\\$&");
  const [folder, names] = [posix.dirname(paths[0]!), paths.map((path) => escaped(posix.basename(path)))];
  return posix.join(escaped(folder), names.length > 1 ? `@(${names.join("|")})` : names[0]!).replace(/^src\//, "");
}

const byFile: Fitting = (settings, ours, theirs) => {
  const alike = new Map<string, { edit: FlagEdit; paths: string[] }>();
  for (const [{ source }, edits] of theirs.groups.flatMap((_, index) => [...editsIn(ours, theirs, index)])) {
    if (edits.length === 0) continue;
    const key = JSON.stringify([posix.dirname(source), edits]);
    alike.set(key, { edit: joined(edits), paths: [...(alike.get(key)?.paths ?? []), source] });
  }
  for (const { edit, paths } of alike.values()) change(((settings.perFile ??= {})[globOf(paths)] ??= {}), edit);
};

/** These run in order. Each sees the recipe of the settings as the one before has left them. */
export const flagFittings = [forAll, byLayer, byFile];
