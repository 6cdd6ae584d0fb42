// Builds a tree into a temporary folder, so that `show` can look at its libraries, or at the objects behind them.
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { sourceName } from "../../checks/origins.ts";
import { withRealPaths } from "../../disk/mounts.ts";
import { inTemporaryFolder } from "../../disk/temporary.ts";
import { type LibraryFile, readLibrary } from "../../formats/library.ts";
import type { LibraryPlan } from "../../plan/library-plan.ts";
import { resolveLibraries } from "../../project/library.ts";
import type { Project } from "../../project/project.ts";
import { selectTargets } from "../../project/targets.ts";
import { BuildError } from "../../support/errors.ts";
import { newestLlvm } from "../../toolchain/install.ts";
import { execute } from "../../builder/execute.ts";
import { hasMachineCode } from "./machine-code.ts";
import type { BuildOptions } from "../../builder/options.ts";
import type { ToolFinder } from "../../builder/reading-tools.ts";
import { openWorkspace, planIn } from "../../builder/workspace.ts";

export interface BuiltTree {
  readonly libraries: readonly LibraryFile[];
  /** Each under the name of its source. */
  readonly readObjects: () => Promise<LibraryFile[]>;
  readonly find: ToolFinder;
}

function defaultTarget({ targets, llvm }: Project, options: BuildOptions & { asm?: boolean }): string {
  const listed = selectTargets(targets);
  const circumstances = { ...options, llvm: { major: llvm.prefer ?? newestLlvm, minor: 0 } };
  const fit =
    options.asm && listed.find((each) => hasMachineCode(resolveLibraries(each, circumstances)[0]!.settings.triple));
  return (fit || listed[0]!).name;
}

export async function withTreeBuilt<T>(
  given: BuildOptions & { asm?: boolean },
  use: (tree: BuiltTree) => Promise<T>,
): Promise<T> {
  return inTemporaryFolder(async (outputDir) => {
    // Opened with the usual output folder, which a tree's globs pass over. A library that fails its checks is shown too.
    const opened = await openWorkspace(given);
    const targets = given.targets?.length ? given.targets : [defaultTarget(opened.project, given)];
    if (!given.targets?.length && opened.project.targets.length > 1)
      opened.notices.note(`showing the target '${targets[0]}'; -t names another`);
    const [workspace, options] = [
      { ...opened, outputDir },
      { ...given, targets, verify: false },
    ];
    const plan = await planIn(workspace, options);
    const deliver = async (libraries: readonly LibraryPlan[]): Promise<void> => {
      const late = libraries === plan.libraries ? plan.late : new Map<never, never>();
      const delivered = await execute(workspace, { ...plan, libraries, late }, { ...options, outputDir });
      const missing = libraries.filter((_, index) => !delivered[index]).map(({ library }) => `'${library.name}'`);
      if (missing.length > 0) throw new BuildError(`not built: ${missing.join(", ")}`);
    };
    const read = async (path: string, name: string): Promise<LibraryFile> =>
      readLibrary(await readFile(join(outputDir, path)), name);

    const readObjects = async (): Promise<LibraryFile[]> => {
      const objects = plan.libraries.flatMap(({ objects }) => objects);
      const files = new Map([
        ...plan.libraries[0]!.files,
        ...objects.map(({ object }, index) => [`.objects/${index}`, object] as const),
      ]);
      await deliver([{ ...plan.libraries[0]!, files }]);
      const found: LibraryFile[] = [];
      for (const [index, { source }] of objects.entries())
        found.push(await read(`.objects/${index}`, withRealPaths(plan.graph.mounts, sourceName(source))));
      return found;
    };
    await deliver(plan.libraries);
    const libraries = await Promise.all(plan.libraries.map(({ library }) => read(library.output, library.output)));
    return use({ libraries, readObjects, find: (name) => plan.selection.toolchain.locate(name) });
  });
}
