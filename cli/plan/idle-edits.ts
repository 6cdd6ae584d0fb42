// Finds the flags in a user's descriptions that change no command, by settling each library without them.
import { isDeepStrictEqual } from "node:util";
import { actionsFor } from "../engine/action.ts";
import { type Circumstances, resolveLibraries } from "../project/library.ts";
import { isListEdit } from "../project/list-edit.ts";
import { merge } from "../project/merge.ts";
import { isUsersOwn, type Project } from "../project/project.ts";
import type { ConditionalPatch, Settings, SpirvRoute } from "../project/schema.ts";
import type { Patch, Target } from "../project/targets.ts";
import { InputError } from "../support/errors.ts";
import type { Plan } from "./plan.ts";
import { spirvFlags } from "./spirv-flags.ts";

type ToolName = keyof NonNullable<Settings["flags"]>;

interface Edit {
  readonly patch: Patch;
  /** Its index under `when`. */
  readonly clause?: number;
  readonly path: readonly ["flags", ToolName] | readonly ["spirv", "extensions"];
  /** Whether it asks for a change, and does so under no condition. */
  readonly meansChange: boolean;
}

export interface IdleEdit {
  readonly message: string;
  /** Whether it changes a command of a target that was not chosen. */
  readonly servesOthers: boolean;
}

/** A target as one build takes it. The tools are unknown for one that was not chosen. */
interface EditedLibrary {
  readonly target: Target;
  readonly route?: SpirvRoute;
  readonly tools?: ReadonlySet<string>;
}

const otherRoute: Partial<Record<string, ToolName>> = { "llvm-spirv": "backend", backend: "llvm-spirv" };

function editsOf(patch: Patch): Edit[] {
  return [patch.value, ...(patch.value.when ?? [])].flatMap(({ flags = {}, spirv }, index) => {
    const clause = index > 0 ? index - 1 : undefined;
    const ofTools = Object.entries(flags).map(([tool, list]): Edit => ({
      patch,
      clause,
      path: ["flags", tool as ToolName],
      meansChange: !index && isListEdit(list),
    }));
    return spirv?.extensions
      ? [...ofTools, { patch, clause, path: ["spirv", "extensions"], meansChange: !index }]
      : ofTools;
  });
}

function without(target: Target, { patch, clause, path: [outer, inner] }: Edit): Target {
  const value = structuredClone(patch.value);
  const holder: ConditionalPatch = clause === undefined ? value : value.when![clause]!;
  holder[outer] = merge({ ...holder[outer] }, { [inner]: null }) as object;
  return {
    ...target,
    patches: target.patches.map((each) => (each.value === patch.value ? { ...patch, value } : each)),
  };
}

/** The part of a library's commands that the edit may change; undefined if that tool does not run. */
function wordsUsed(settings: Settings, { path: [, key] }: Edit, { route, tools }: EditedLibrary): unknown {
  const { steps = [], flags } = settings;
  if (key === "extensions" || key === "backend" || key === "llvm-spirv") {
    const own = route ?? (key === "backend" ? "backend" : "translator");
    const isRun = steps.includes("spirv") && key !== (own === "backend" ? "llvm-spirv" : "backend");
    return isRun ? spirvFlags(settings, own) : undefined;
  }
  const isRun = key === "opt" ? steps.includes("opt") : (tools?.has(key) ?? true);
  return isRun ? (flags?.[key] ?? []) : undefined;
}

function effectOn(subject: EditedLibrary, edit: Edit, circumstances: Circumstances): "command" | "setting" | "none" {
  const settle = (target: Target): Settings[] =>
    resolveLibraries(target, { ...circumstances, spirvRoute: subject.route }).map(({ settings }) => settings);
  try {
    const [before, after] = [settle(without(subject.target, edit)), settle(subject.target)];
    const [was, is] = [before, after].map((all) => all.map((settings) => wordsUsed(settings, edit, subject)));
    return !isDeepStrictEqual(was, is) ? "command" : isDeepStrictEqual(before, after) || is![0] ? "none" : "setting";
  } catch (error) {
    // A later edit builds on this one.
    if (error instanceof InputError) return "command";
    throw error;
  }
}

function causeOf({ path: [, key] }: Edit, isToolUnused: boolean, subjects: readonly EditedLibrary[]): string {
  if (!isToolUnused) return "the flags are the same without it";
  if (key === "extensions") return "no chosen target that it applies to writes SPIR-V";
  const route = subjects.find(({ route }) => route)?.route;
  if (!route || !otherRoute[key])
    return `no chosen target that it applies to runs ${key === "backend" ? "the back end" : key}`;
  const writer = route === "backend" ? "the back end" : "llvm-spirv";
  return `${writer} writes the SPIR-V here; set flags.${otherRoute[key]} too, or spirv.extensions for an extension on both routes`;
}

export function idleEdits(project: Project, { graph, libraries }: Plan, circumstances: Circumstances): IdleEdit[] {
  const own = [...project.targets, ...libraries.map(({ library }) => library.target)]
    .flatMap(({ patches }) => patches)
    .filter(({ file }) => isUsersOwn(file));
  const edits = [...new Map(own.map((patch) => [patch.value, patch])).values()].flatMap(editsOf);
  if (edits.length === 0) return [];
  const chosen = libraries.map(({ library: { target, route }, files }) => ({
    target,
    route,
    tools: new Set(actionsFor(graph, files.values()).map(({ tool }) => tool.name)),
  }));
  const others = project.targets.filter(({ name }) => !chosen.some(({ target }) => target.name === name));

  return edits.flatMap((edit) => {
    const { patch, clause, path, meansChange } = edit;
    const isReached = ({ patches }: Target): boolean => patches.some(({ value }) => value === patch.value);
    const subjects = chosen.filter(({ target }) => isReached(target));
    let isToolUnused = false;
    for (const subject of subjects) {
      const effect = effectOn(subject, edit, circumstances);
      if (effect === "command") return [];
      isToolUnused ||= effect === "setting";
    }
    if (subjects.length === 0 || !(isToolUnused || meansChange)) return [];
    const route = subjects.find(({ route }) => route)?.route;
    const coversBoth = edits.some((other) => other.patch.file === patch.file && other.path[1] === otherRoute[path[1]]);
    if (route && isToolUnused && coversBoth) return [];
    const servesOthers = others
      .filter(isReached)
      .some((target) => effectOn({ target, route }, edit, circumstances) === "command");
    const key = [...patch.key, ...(clause === undefined ? [] : ["when", clause]), ...path];
    const { message } = patch.file.error(
      key,
      `this changes no command, since ${causeOf(edit, isToolUnused, subjects)}`,
    );
    return { message, servesOthers };
  });
}
