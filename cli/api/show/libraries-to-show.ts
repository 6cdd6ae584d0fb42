// Builds a tree, so that `show` can look at its libraries, or at the objects behind them.
import { buildBytes } from "../../builder/build-bytes.ts";
import { openWorkspace, planIn } from "../../builder/open-workspace.ts";
import type { BuildOptions } from "../../builder/options.ts";
import { sourceName } from "../../checks/origins.ts";
import { withRealPaths } from "../../disk/mounts.ts";
import { type LibraryFile, readLibrary } from "../../formats/library.ts";
import { resolveLibraries } from "../../project/library.ts";
import type { Project } from "../../project/project.ts";
import { selectTargets } from "../../project/targets.ts";
import type { ToolFinder } from "../../toolchain/reading.ts";
import { newestLlvm } from "../../toolchain/versions.ts";
import { hasMachineCode } from "./machine-code.ts";

export interface BuiltTree {
  readonly libraries: readonly LibraryFile[];
  /** Each under the name of its source. */
  readonly objects: readonly LibraryFile[];
  readonly find: ToolFinder;
}

function defaultTarget({ targets, llvm }: Project, options: BuildOptions & { asm?: boolean }): string {
  const listed = selectTargets(targets);
  const circumstances = { ...options, llvm: { major: llvm.prefer ?? newestLlvm, minor: 0 } };
  const fit =
    options.asm && listed.find((each) => hasMachineCode(resolveLibraries(each, circumstances)[0]!.settings.triple));
  return (fit || listed[0]!).name;
}

export async function buildToShow(given: BuildOptions & { asm?: boolean }): Promise<BuiltTree> {
  const workspace = await openWorkspace(given);
  const targets = given.targets?.length ? given.targets : [defaultTarget(workspace.project, given)];
  if (!given.targets?.length && workspace.project.targets.length > 1)
    workspace.notices.note(`showing the target '${targets[0]}'; -t names another`);
  // A library that fails its checks is shown too.
  const options = { ...given, targets, verify: false };
  const plan = await planIn(workspace, options);
  const { libraries } = await buildBytes({ workspace, plan }, options, { withObjects: true });
  const nameOf = (source: string): string => withRealPaths(plan.graph.mounts, sourceName(source));
  return {
    libraries: libraries.map(({ plan: { library }, bytes }) => readLibrary(bytes, library.output)),
    objects: libraries.flatMap(({ objects }) => objects.map(({ source, bytes }) => readLibrary(bytes, nameOf(source)))),
    find: (name) => plan.selection.toolchain.locate(name),
  };
}
