// One described library against the one that CMake builds: how they differ, and the settings that would make them equal.
import { posix } from "node:path";
import type { RoutedLibrary } from "../../plan/context.ts";
import type { Settings } from "../../project/schema.ts";
import { escapeBraces } from "../../project/template.ts";
import type { Tree } from "../../project/tree.ts";
import { InputError } from "../../support/errors.ts";
import type { SeenLibrary } from "../observe/observation.ts";
import type { Recipe } from "../recipe.ts";
import { recipeOf } from "./described-recipes.ts";
import { type Difference, isSameRecipe, namesBetween, recipeDifferences } from "./differences.ts";
import { flagFittings } from "./fit-flags.ts";
import { fitStructure } from "./fit-structure.ts";

export async function libraryDifferences(tree: Tree, library: RoutedLibrary, seen: SeenLibrary): Promise<Difference[]> {
  const files = ({ output, archive }: Pick<SeenLibrary, "output" | "archive">): string[] =>
    archive ? [output, archive] : [output];
  const names = [
    ...namesBetween("file", files(library), files(seen)),
    ...namesBetween("alias", library.aliases, seen.aliases),
  ];
  try {
    return [...recipeDifferences(await recipeOf(tree, library), seen.recipe), ...names.map((text) => ({ text }))];
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    const { problem } = error.cause instanceof InputError ? error.cause : error;
    return [{ text: `other sources, since ${problem.replaceAll(`${tree.mounts.src}/`, "")}` }];
  }
}

async function fitCommands(
  tree: Tree,
  library: RoutedLibrary,
  theirs: Recipe,
  afresh: boolean,
): Promise<Settings | undefined> {
  const settings = fitStructure(tree, library.settings, theirs, afresh);
  const ours = (): Promise<Recipe> => recipeOf(tree, { ...library, settings, archive: settings.archive && "archive" });
  let recipe = await ours();
  for (const fit of flagFittings) {
    if (isSameRecipe(recipe, theirs)) return settings;
    fit(settings, recipe, theirs);
    recipe = await ours();
  }
  // The last attempt stands, so that the proof can say what is left.
  return afresh || isSameRecipe(recipe, theirs) ? settings : undefined;
}

export async function fitLibrary(tree: Tree, library: RoutedLibrary, seen: SeenLibrary): Promise<Settings> {
  const failed = (error: unknown): undefined => {
    if (!(error instanceof InputError)) throw error;
  };
  const ours = await recipeOf(tree, library).catch(failed);
  const keepsCommands = ours !== undefined && isSameRecipe(ours, seen.recipe);
  const settings = keepsCommands
    ? structuredClone(library.settings)
    : ((await fitCommands(tree, library, seen.recipe, false).catch(failed)) ??
      (await fitCommands(tree, library, seen.recipe, true))!);

  const ending = settings.steps?.includes("spirv") ? ".spv" : ".bc";
  if ((settings.output === undefined ? library.name + ending : library.output) !== seen.output)
    settings.output = escapeBraces(seen.output);
  if (seen.archive && seen.archive !== library.archive)
    settings.archive = { ...settings.archive, output: escapeBraces(seen.archive) };
  if (namesBetween("", library.aliases, seen.aliases).length > 0) {
    const { device } = library;
    const suffix = `-${library.target.name}${posix.extname(seen.output)}`;
    const ofDevices = device && !settings.aliasOutput ? seen.aliases.filter((alias) => alias.endsWith(suffix)) : [];
    const inOrder = (present: readonly string[] = [], wanted: readonly string[]): string[] => [
      ...new Set([...present.filter((name) => wanted.includes(name)), ...wanted]),
    ];
    if (device)
      settings.devices![device] = inOrder(
        settings.devices![device],
        ofDevices.map((alias) => alias.slice(0, -suffix.length)),
      );
    const others = seen.aliases.filter((alias) => !ofDevices.includes(alias)).map(escapeBraces);
    if (settings.aliases ?? others.length > 0) settings.aliases = inOrder(settings.aliases, others);
  }
  return settings;
}
