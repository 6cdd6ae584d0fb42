// How a tree's commands differ from a description's, in words. With no difference, the description is proved.
import { isDeepStrictEqual } from "node:util";
import { rollup, sum } from "d3-array";
import { editsBetween, flagText } from "../flags.ts";
import type { Recipe, RecipeStep, SourceUnit } from "../recipe.ts";

export interface Difference {
  /** Undefined for what concerns the whole project. */
  readonly target?: string;
  readonly text: string;
  /** On how many compiles. */
  readonly compiles?: number;
  /** It puts installed files into another folder. */
  readonly movesFiles?: boolean;
}

const mostSaid = 6;

/** Words each name that only CMake has with `added`, and each that only the description has as `no ...`. */
export function changesBetween(
  ours: readonly string[],
  theirs: readonly string[],
  added = (name: string): string => name,
  removed = added,
): string[] {
  const [present, wanted] = [new Set(ours), new Set(theirs)];
  return [
    ...[...wanted].filter((name) => !present.has(name)).map(added),
    ...[...present].filter((name) => !wanted.has(name)).map((name) => `no ${removed(name)}`),
  ];
}

export function namesBetween(noun: string, ours: readonly string[], theirs: readonly string[]): string[] {
  return changesBetween(
    ours,
    theirs,
    (name) => `a new ${noun} '${name}'`,
    (name) => `${noun} '${name}'`,
  );
}

/** What decides a step's result. For a step with a known tool, its flags say all that its command would. */
const essenceOf = (step: RecipeStep): unknown => (step.tool ? [step.tool, step.flags] : step.command);

function unitChanges(ours: SourceUnit, theirs: SourceUnit): string[] {
  if (!ours.clang || !theirs.clang)
    return ours.clang === theirs.clang ? [] : [theirs.clang ? "preprocessing" : "no preprocessing"];
  const [present, wanted] = [ours.clang.includes, theirs.clang.includes];
  const folders = changesBetween(present, wanted, (folder) => `-I${folder.replace(/^src\//, "")}`);
  return [
    ...editsBetween(ours.clang.flags, theirs.clang.flags).flatMap(({ remove, add }) => {
      const changes = changesBetween(remove.map(flagText), add.map(flagText));
      return changes.length > 0 ? changes : "another order of flags";
    }),
    ...(folders.length > 2 || (folders.length === 0 && present.join() !== wanted.join())
      ? ["other include folders"]
      : folders),
  ];
}

function stepChanges(ours: readonly RecipeStep[], theirs: readonly RecipeStep[]): string[] {
  const programs = (steps: readonly RecipeStep[]): string => steps.map(({ command }) => command.run[0]).join(", ");
  if (programs(ours) !== programs(theirs)) return [`the steps ${programs(theirs) || "(none)"} after linking`];
  const words = (step: RecipeStep): readonly string[] => (step.tool ? step.flags : step.command.run);
  return theirs.flatMap((step, index) =>
    changesBetween(words(ours[index]!), words(step), (word) => `${word} for ${step.command.run[0]}`),
  );
}

/** Describing compares the same two several times. */
const equals = new WeakMap<Recipe, Recipe>();

export function isSameRecipe(ours: Recipe, theirs: Recipe): boolean {
  const essence = (recipe: Recipe): unknown => ({ ...recipe, steps: recipe.steps.map(essenceOf) });
  if (equals.get(ours) !== theirs && isDeepStrictEqual(essence(ours), essence(theirs))) equals.set(ours, theirs);
  return equals.get(ours) === theirs;
}

export function recipeDifferences(ours: Recipe, theirs: Recipe): Difference[] {
  if (isSameRecipe(ours, theirs)) return [];
  const unitsOf = ({ groups }: Recipe): Map<string, SourceUnit> =>
    new Map(groups.flatMap(({ units }) => units.map((unit) => [unit.source.replace(/^src\//, ""), unit])));
  const [present, wanted] = [unitsOf(ours), unitsOf(theirs)];
  const onCompiles = [...wanted].flatMap(([source, unit]) =>
    present.has(source) ? unitChanges(present.get(source)!, unit) : [],
  );
  const sources = namesBetween("source", [...present.keys()], [...wanted.keys()]);
  const isReordered = sources.length === 0 && [...present.keys()].join() !== [...wanted.keys()].join();
  const others = [
    ...stepChanges(ours.steps, theirs.steps),
    ...changesBetween(ours.groups[0]!.flags, theirs.groups[0]!.flags, (flag) => `${flag} for llvm-link`),
    ...(isReordered ? ["another order of sources"] : sources),
    ...Object.entries(theirs.generators)
      .filter(([name, command]) => name in ours.generators && !isDeepStrictEqual(ours.generators[name], command))
      .map(([name]) => `another command for '${name}'`),
  ];
  const found = [...onCompiles.map((text) => ({ text, compiles: 1 })), ...others.map((text) => ({ text }))];
  return found.length > 0 ? summed(found) : [{ text: "other commands" }];
}

function summed(differences: readonly Difference[]): Difference[] {
  const counts = rollup(
    differences,
    (alike) => sum(alike, ({ compiles }) => compiles),
    ({ text }) => text,
  );
  return Array.from(counts, ([text, compiles]) => ({ text, ...(compiles > 0 && { compiles }) }));
}

export function phrasesOf(differences: readonly Difference[]): string[] {
  return summed(differences).map(({ text, compiles }) =>
    compiles ? `${text} on ${compiles} ${compiles === 1 ? "compile" : "compiles"}` : text,
  );
}

export function inOneLine(phrases: readonly string[]): string {
  const more = phrases.length > mostSaid ? [`and ${phrases.length - mostSaid} more`] : [];
  return [...phrases.slice(0, mostSaid), ...more].join("; ");
}
