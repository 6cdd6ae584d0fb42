// Changes a library's settings until they give a recipe's sources, include folders, generators and steps.
import { posix } from "node:path";
import { isDeepStrictEqual } from "node:util";
import type { Flag, Settings, SourceSettings, Step } from "../../project/schema.ts";
import { referencesIn } from "../../project/template.ts";
import type { Tree } from "../../project/tree.ts";
import { flagText, groupedFlags } from "../flags.ts";
import { type Group, immaterial, type Recipe, type RecipeStep, tripleOf } from "../recipe.ts";
import { fitSources, listedSources, writtenPath } from "./fit-sources.ts";

type ToolName = keyof NonNullable<Settings["flags"]>;

/** By the index of each group but the first, the name of its layer. */
export function layerNames({ steps = [] }: Settings, { groups }: Recipe): string[] {
  const used = referencesIn(steps, "layer");
  const known = ["", ...new Set(used)];
  return groups.map((_, index) => known[index] ?? `layer${index}`);
}

/** For a source's own -I folders, which follow those of the settings. */
export function foldersAfter(mode: SourceSettings["includeFolders"], { units }: Group): (source: string) => string[] {
  const inTree = (source: string): string[] => (/^(src)?\//.test(source) ? [posix.dirname(source)] : []);
  const all = [...new Set(units.flatMap(({ source }) => inTree(source)))];
  return mode === "all"
    ? () => all
    : mode === "none"
      ? () => []
      : (source) => (source.endsWith(".ll") ? [] : inTree(source));
}

function fitIncludes(
  tree: Tree,
  group: Group,
  present: readonly string[],
  mode: SourceSettings["includeFolders"] = "own",
): { includes: string[]; mode: typeof mode } {
  const compiled = group.units.flatMap(({ source, clang }) => (clang ? { source, folders: clang.includes } : []));
  const staged = present.map((folder) =>
    folder.startsWith("{folderOf:") ? folder : tree.canonicalFolder(tree.staged(folder)),
  );
  const gives = (first: readonly string[], after: readonly string[], folders: readonly string[]): boolean =>
    [...new Set([...first, ...after])].join() === folders.join();
  const after = foldersAfter(mode, group);
  if (compiled.every(({ source, folders }) => gives(staged, after(source), folders)))
    return { includes: [...present], mode };
  const fits = ([mode, "own", "all", "none"] as const).flatMap((candidate) => {
    const after = foldersAfter(candidate, group);
    const leading = compiled.map(({ source, folders }) => {
      const own = after(source);
      return folders.slice(0, folders.findLastIndex((folder) => !own.includes(folder)) + 1);
    });
    if (!compiled.every(({ source, folders }, index) => gives(leading[index]!, after(source), folders))) return [];
    // What only some sources have becomes a flag of theirs.
    const parting = leading[0]!.findIndex((folder, index) => leading.some((folders) => folders[index] !== folder));
    const includes = leading[0]!.slice(0, parting < 0 ? undefined : parting).map(writtenPath);
    return { includes, mode: candidate, isExact: leading.every(({ length }) => length === includes.length) };
  });
  // The mode `none` always fits.
  return fits.find(({ isExact }) => isExact) ?? fits[0]!;
}

/** libclc's prepare_builtins also drops the OpenCL version. ROCm's, which has the same name, keeps it. */
function linkonceStep(tree: Tree): Step {
  const dropped = "opencl.ocl.version";
  const sources = tree.glob("src/utils/**/prepare[-_]builtins.cpp");
  const drops = sources.every((path) => tree.view.bytes(tree.real(path)).includes(dropped));
  return { linkonce: drops ? { dropMetadata: [dropped] } : {} };
}

function fitSteps(
  tree: Tree,
  settings: Settings,
  { steps }: Recipe,
  names: readonly string[],
): [Step[], Map<ToolName, readonly string[]>] {
  const flags = new Map<ToolName, readonly string[]>();
  const stepFor = (step: RecipeStep): Step => {
    const { tool, command } = step;
    if (tool === "linkonce")
      return settings.steps?.find((each) => typeof each === "object" && "linkonce" in each) ?? linkonceStep(tree);
    // The back end's first flag is its triple, which the plan supplies.
    const own = step.tool && step.flags.slice(tool === "backend" ? 1 : 0);
    if (tool && own && isDeepStrictEqual(flags.get(tool) ?? own, own)) {
      flags.set(tool, own);
      return tool === "opt" ? "opt" : "spirv";
    }
    return {
      ...command,
      run: command.run.map((word) => word.replace(/\{layer:(\d+)\}/, (_, index: number) => `{layer:${names[index]}}`)),
    };
  };
  return [steps.map(stepFor), flags];
}

/** `afresh` keeps nothing of the lists and flags that the settings have. */
export function fitStructure(tree: Tree, present: Settings, recipe: Recipe, afresh: boolean): Settings {
  const settings = structuredClone(present);
  const set = <K extends keyof Settings>(key: K, value: Settings[K], standard: Settings[K]): void => {
    if (!isDeepStrictEqual(settings[key] ?? standard, value)) settings[key] = value;
  };
  const setFlags = (tool: ToolName, wanted: readonly string[]): void => {
    const material = groupedFlags(settings.flags?.[tool]?.flat() ?? []).filter(
      (flag: Flag) => !immaterial.test(flagText(flag)),
    );
    if (!isDeepStrictEqual(material.flat(), wanted)) (settings.flags ??= {})[tool] = groupedFlags(wanted);
  };
  const names = layerNames(present, recipe);
  const units = recipe.groups.flatMap((group) => group.units);
  const [steps, stepFlags] = fitSteps(tree, present, recipe, names);
  // Only the translator is known to make nothing of the order of uses.
  if (!isDeepStrictEqual(steps, present.steps) && settings.flags?.clang)
    settings.flags.clang = settings.flags.clang.filter((flag) => !immaterial.test(flagText(flag)));
  settings.triple ??= tripleOf(recipe);
  set("steps", steps, []);
  // CMake's flags name the extensions that it wants.
  if (settings.spirv?.extensions) settings.spirv.extensions = {};
  stepFlags.forEach((flags, tool) => setFlags(tool, flags));
  set("combine", recipe.groups[0]!.combine, "link");
  if (recipe.groups[0]!.combine === "link") setFlags("llvm-link", recipe.groups[0]!.flags);
  const assembled = units.find(({ assembler }) => assembler);
  if (assembled) {
    setFlags("llvm-as", assembled.assembler!);
    set("preprocessIr", assembled.clang !== undefined, false);
  }
  if (recipe.objectSuffix) set("objectSuffix", recipe.objectSuffix, ".bc");
  set("generators", { ...present.generators, ...recipe.generators }, {});
  if (!recipe.archive) delete settings.archive;
  else if (
    !isDeepStrictEqual(
      present.archive?.layers,
      recipe.archive.slice(1).map((index) => names[index]),
    )
  )
    settings.archive = { ...present.archive, layers: recipe.archive.slice(1).map((index) => names[index]!) };
  if (afresh) {
    setFlags("clang", []);
    set("perFile", {}, {});
    set("rules", {}, {});
    set("constants", {}, {});
  }

  const layers = names.slice(1).map((name) => [name, settings.layers?.[name] ?? {}] as const);
  set("layers", Object.fromEntries(layers), {});
  recipe.groups.forEach((group, index) => {
    const part: NonNullable<Settings["layers"]>[string] | Settings =
      index === 0 ? settings : settings.layers![names[index]!]!;
    const wanted = group.units.map(({ source }) => source);
    const sources = afresh
      ? listedSources(wanted, part.sources)
      : fitSources(tree, Object.keys(settings.generators ?? {}), wanted, part.sources);
    const before = part.includes ?? settings.includes ?? [];
    const { includes, mode } = fitIncludes(tree, group, before, sources.includeFolders);
    part.sources = mode === (sources.includeFolders ?? "own") ? sources : { ...sources, includeFolders: mode };
    if (!isDeepStrictEqual(includes, before)) part.includes = includes;
    if (afresh && index > 0) Object.assign(part, { flags: [], without: [] });
  });
  return settings;
}
