// The recipes that a description gives. Describing asks for each several times, so it is planned once.
import { setImmediate } from "node:timers/promises";
import memoize from "memoize";
import type { RoutedLibrary } from "../../plan/context.ts";
import { sketch } from "../../plan/sketch.ts";
import { type Circumstances, resolveLibraries } from "../../project/library.ts";
import type { Project } from "../../project/project.ts";
import { fullNamesRequested } from "../../project/targets.ts";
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

/** Reads the recipes while CMake is still running. If one fails, the error waits for whoever asks for that recipe. */
export async function readRecipesAhead(
  { tree, targets }: Project,
  requests: readonly string[] | undefined,
  circumstances: Circumstances,
): Promise<void> {
  const names = fullNamesRequested(targets, requests);
  const wanted = targets.filter(({ name, listed }) => names.includes(name) || (listed && names.includes("all")));
  await Promise.allSettled(
    wanted.map(async (target) => {
      await setImmediate();
      const unrouted = { ...circumstances, spirvRoute: undefined };
      const isSpirv = resolveLibraries(target, unrouted)[0]!.settings.steps?.includes("spirv");
      const chosen = isSpirv ? circumstances : unrouted;
      for (const library of resolveLibraries(target, chosen)) {
        await setImmediate();
        await recipeOf(tree, { ...library, route: chosen.spirvRoute });
      }
    }),
  );
}
