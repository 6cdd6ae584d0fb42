// Sorts the libraries that CMake builds into targets, and finds the described target that each is, or is most like.
import { posix } from "node:path";
import { type Circumstances, type Library, resolveLibraries } from "../../project/library.ts";
import type { SpirvRoute } from "../../project/schema.ts";
import { lookUpTarget, type Target } from "../../project/targets.ts";
import { flagText } from "../flags.ts";
import type { ConfiguredTree, SeenLibrary } from "../observe/observation.ts";
import { type Recipe, tripleOf, typicalFlags } from "../recipe.ts";

export interface SeenTarget {
  readonly name: string;
  /** By device; the only library of a target without devices is under "". */
  readonly libraries: Map<string, SeenLibrary>;
  /** Whether it is built only along with the others. */
  readonly isCompanion: boolean;
}

export function routeOf({ steps }: Recipe): SpirvRoute | undefined {
  const tools = steps.map(({ tool }) => tool);
  return tools.includes("backend") ? "backend" : tools.includes("llvm-spirv") ? "translator" : undefined;
}

const stemOf = (output: string): string => output.slice(0, -posix.extname(output).length);

export function seenTargets(
  observations: readonly ConfiguredTree[],
  described: readonly Target[],
  circumstances: Circumstances,
): SeenTarget[] {
  const found = new Map<string, SeenTarget>();
  for (const { targets: announced, libraries } of observations) {
    const known = [...announced.flatMap((name) => lookUpTarget(described, name) ?? []), ...described].flatMap(
      (target) => resolveLibraries(target, circumstances),
    );
    for (const library of libraries) {
      const stem = stemOf(library.output);
      const same = known.find(({ output }) => output === library.output);
      const owner = announced.toSorted((a, b) => b.length - a.length).find((name) => stem.includes(name));
      const isOnly = announced.length === 1 && libraries.length === 1;
      const name = same?.target.name ?? (isOnly ? announced[0] : owner) ?? stem.replace(/[^\w.+-]/g, "-");
      const device = same
        ? same.device
        : owner && /^([\w.+-]+)-$/.exec(posix.basename(stem).slice(0, -owner.length))?.[1];
      const isCompanion = same ? !same.target.listed : announced.length > 0 && !announced.includes(name);
      // A second library of a target, which no device tells apart, comes along under a name of its own.
      const isSecond =
        found.get(name)?.libraries.has(device ?? "") &&
        found.get(name)!.libraries.get(device ?? "")!.output !== library.output;
      const key = isSecond ? stem.replace(/[^\w.+-]/g, "-") : name;
      if (!found.has(key))
        found.set(key, { name: key, libraries: new Map(), isCompanion: isCompanion || isSecond === true });
      found.get(key)!.libraries.set(device ?? "", library);
    }
  }
  return [...found.values()];
}

const flagsOf = ({ settings }: Library): string[] => settings.flags?.clang?.map(flagText) ?? [];

export function sharesFlag(model: Library, { libraries }: SeenTarget): boolean {
  const flags = typicalFlags([...libraries.values()][0]!.recipe);
  return flagsOf(model).some((flag) => flags.includes(flag));
}

/** The described library that a new target is most like. The target takes its checks, inlining macro and short names. */
export function likestLibrary(candidates: readonly Library[], { libraries }: SeenTarget): Library | undefined {
  const { recipe } = [...libraries.values()][0]!;
  const [flags, triple] = [typicalFlags(recipe), tripleOf(recipe)];
  if (triple === undefined) return undefined;
  const likeness = (library: Library): number => {
    const { steps = [], triple: own = "" } = library.settings;
    // A flag that few targets have says more.
    const shared = flagsOf(library).filter((flag) => flags.includes(flag));
    return (
      shared.reduce((sum, flag) => sum + 1 / candidates.filter((each) => flagsOf(each).includes(flag)).length, 0) +
      4 * Number(steps.includes("spirv") === (routeOf(recipe) !== undefined)) +
      2 * Number(own.slice(0, 4) === triple.slice(0, 4)) +
      3 * Number(/^\w*64/.test(own) === /^\w*64/.test(triple)) +
      Number((library.device === undefined) === libraries.has(""))
    );
  };
  return candidates.filter(({ settings }) => settings.triple).toSorted((a, b) => likeness(b) - likeness(a))[0];
}
