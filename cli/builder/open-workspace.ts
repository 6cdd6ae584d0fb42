// Opens the workspace of a request, and plans its build there.
import { resolve } from "node:path";
import { idleEdits } from "../plan/idle-edits.ts";
import { hasOldMarker } from "../plan/mend-steps.ts";
import { patchesLeftOut } from "../plan/mends.ts";
import { type Plan, planBuild } from "../plan/plan.ts";
import { select, type Selection } from "../plan/selection.ts";
import { openProject } from "../project/project.ts";
import { InputError } from "../support/errors.ts";
import { translatorName } from "../toolchain/toolchain.ts";
import { followTree, unfollowed } from "./follow-tree.ts";
import { type BuildOptions, defaults, type PlanningOptions } from "./options.ts";
import { ownWork, writtenTo } from "./output/guard.ts";
import { openSurroundings } from "./surroundings.ts";
import { roundOf } from "./watch/round.ts";
import type { Workspace } from "./workspace.ts";

/** Opens the project as its descriptions have it, without asking its CMake. `afresh` passes over the tree's own description. */
export function openDescribed(options: BuildOptions & { afresh?: boolean }): Workspace {
  if (options.outputDir === "") throw new InputError("-o is empty; name a folder, or leave the option out");
  const surroundings = openSurroundings(options);
  const { view, store, notices } = surroundings;
  const outputDir = resolve(options.outputDir ?? defaults.outputDir);
  roundOf(options.signal)?.follow(view, () => ownWork(outputDir, store));
  const project = openProject(view, options, writtenTo(view, outputDir, store));
  notices.accept(project.descriptions.flatMap(({ data }) => data.accept ?? []));
  return { ...surroundings, project, outputDir };
}

export async function openWorkspace(options: BuildOptions): Promise<Workspace> {
  return followTree(openDescribed(options), options);
}

/** Opens the workspace for a command that delivers nothing. A patch that cannot be followed is then only a warning. */
export async function openToRead(options: BuildOptions): Promise<Workspace> {
  const workspace = await openWorkspace(options);
  for (const concern of unfollowed(workspace.cmake)) workspace.notices.warnOf(concern);
  workspace.notices.raise();
  return workspace;
}

export async function planIn(
  { prober, project, cmake, notices }: Workspace,
  options: PlanningOptions,
): Promise<Plan & { selection: Selection }> {
  const selection = await select(prober, project, options);
  const { toolchain, libraries } = selection;
  for (const concern of unfollowed(cmake, libraries)) notices.refuse(concern);
  notices.raise();
  const routes = new Set(libraries.map(({ route }) => route));
  const tools = [
    `LLVM ${toolchain.version.text} (${toolchain.clang})`,
    ...(routes.has("translator") ? [await toolchain.locate(translatorName)] : []),
    ...(routes.has("backend") ? ["its SPIR-V back end"] : []),
  ];
  const subject = project.release ? `libclc ${project.release.name}` : project.root;
  options.onEvent?.({ type: "note", message: `${subject} with ${tools.join(" and ")}` });
  const planning = { ...options, verify: options.verify ?? true, accept: notices.accepted };
  const plan = await planBuild(project, selection, planning, notices.warn);
  for (const { mend, file, digest } of plan.libraries.flatMap(({ library }) => patchesLeftOut(project.tree, library)))
    notices.refuse({
      names: [`unfollowed:${file}`],
      message: `'${file}' is patched (its digest is ${digest}), and the mend '${mend}' compiles other code in its place. Move the patch to another source, or turn the mend off in a description`,
    });
  for (const { message, servesOthers } of idleEdits(project, plan, { ...options, llvm: toolchain.version })) {
    // In a project's own description, it is usual that some flags are for other targets.
    if (!servesOthers) notices.warn("noEffect", message);
    else if (options.config !== undefined) notices.note(message);
  }
  const objects = plan.libraries.flatMap((library) => library.objects);
  if (options.asPublished && (await hasOldMarker({ probed: toolchain }, objects)))
    notices.warn(
      "oldMarker",
      `clang ${toolchain.version.major} writes the clspv marker only as an attribute, which clspv has not read since May 2024; ` +
        "leave out --as-published, or install with a clspv-* layout, which adds the metadata that it reads",
    );
  notices.raise();
  return { ...plan, selection };
}
