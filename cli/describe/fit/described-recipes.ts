// The recipes that a description gives. Describing asks for each several times, so it is planned once.
import memoize from "memoize";
import type { RoutedLibrary } from "../../plan/context.ts";
import { sketch } from "../../plan/sketch.ts";
import type { Tree } from "../../project/tree.ts";
import { type Recipe, RecipeReader } from "../recipe.ts";
import { runsOfSketch } from "../run.ts";

async function readRecipe(tree: Tree, library: RoutedLibrary): Promise<Recipe> {
  const planned = await sketch(tree, library);
  const [file, archive] = planned.files.values();
  return new RecipeReader(tree, runsOfSketch(planned)).read(file!, archive);
}

const keyOf = (library: RoutedLibrary): string =>
  JSON.stringify({ ...library, target: undefined, settings: { ...library.settings, checks: undefined } });

const readerFor = memoize(
  (tree: Tree) =>
    memoize((library: RoutedLibrary) => readRecipe(tree, library), { cacheKey: ([library]) => keyOf(library) }),
  { cache: new WeakMap() },
);

export function recipeOf(tree: Tree, library: RoutedLibrary): Promise<Recipe> {
  return readerFor(tree)(library);
}
