// Project + toolchain → the graph of actions, and the files that it delivers. It runs none of them.
import memoize from "memoize";
import picomatch from "picomatch";
import type { Project } from "../project/project.ts";
import { blaming } from "../project/targets.ts";
import { InputError } from "../support/errors.ts";
import { isLlvmTool } from "../toolchain/toolchain.ts";
import { llvmMount } from "./clang-action.ts";
import type { LibraryContext, PlanOptions, RoutedLibrary } from "./context.ts";
import { GraphBuilder } from "./graph-builder.ts";
import { type LatePlan, type LibraryPlan, LibraryPlanner } from "./library-plan.ts";
import { mended } from "./mends.ts";
import { targetsNeeded, toolsNeeded } from "./needs.ts";
import type { Selection } from "./selection.ts";

export interface Plan {
  readonly graph: GraphBuilder;
  /** Each is complete, and makes its library whole. Exports show these. */
  readonly libraries: readonly LibraryPlan[];
  readonly late: ReadonlyMap<RoutedLibrary, LatePlan>;
}

export async function planBuild(
  project: Project,
  selection: Selection,
  options: PlanOptions,
  warn: LibraryContext["warn"],
): Promise<Plan> {
  const { tree } = project;
  const { toolchain } = selection;
  const graph = new GraphBuilder({ ...tree.mounts, [llvmMount]: toolchain.prefix });
  const planners = new Map<RoutedLibrary, LibraryPlanner>();
  const planOf = memoize(async (described: RoutedLibrary): Promise<LibraryPlan> => {
    const library = options.asPublished ? described : blaming(described.target.origin, () => mended(tree, described));
    const shared = {
      tree,
      toolchain,
      probed: toolchain,
      graph,
      options,
      library,
      warn,
      folder: `out/${library.name}`,
    };
    const dependency = async (name: string): Promise<string> => {
      const plan = await planOf(selection.dependency(library, name));
      return plan.files.get(plan.library.output)!;
    };
    planners.set(library, new LibraryPlanner(shared, dependency));
    return planners.get(library)!.plan();
  });
  // A plan would ask for its tools one after another, and leave a core idle while each is digested.
  const tools = new Set(selection.libraries.flatMap((library) => toolsNeeded(library, library.route)));
  const digesting = [...tools].filter(isLlvmTool).map((name) => toolchain.tool(name));
  // Settled first, so that the mistake reported is the first library's, whichever probe ends first.
  await Promise.allSettled([...digesting, ...selection.libraries.map(planOf)]);
  const libraries: LibraryPlan[] = [];
  for (const library of selection.libraries) libraries.push(await planOf(library));
  refuseClashes(libraries);
  for (const message of idleSettings(project, selection, options)) warn("noEffect", message);
  // A library that another is built from is made whole, since that one's plan needs its file.
  const dependencies = new Set(
    selection.libraries.flatMap((user) => targetsNeeded(user).map((name) => selection.dependency(user, name).name)),
  );
  const late = new Map<RoutedLibrary, LatePlan>();
  for (const [library, planner] of planners) {
    const plan = !dependencies.has(library.name) && planner.latePlan();
    if (plan) late.set(library, plan);
  }
  return { graph, libraries, late };
}

function idleSettings({ tree }: Project, { libraries }: Selection, { optArgs }: PlanOptions): string[] {
  const runsOpt = libraries.some(({ settings }) => settings.steps?.includes("opt"));
  const globs = libraries.flatMap(({ target, settings: { perFile = {}, generators = {} } }) => {
    // A release's globs may name files that a patched tree has dropped.
    const own = target.patches.flatMap(({ file, value }) => (file.data.release ? [] : [value, ...(value.when ?? [])]));
    return Object.keys(perFile).filter(
      (glob) =>
        own.some((patch) => patch.perFile?.[glob]) &&
        !Object.keys(generators).some((name) => picomatch.isMatch(name, glob)),
    );
  });
  return [
    ...(optArgs?.length && !runsOpt ? ["--opt-arg has no effect: no chosen target runs opt"] : []),
    ...[...new Set(globs)]
      .filter((glob) => tree.glob(tree.staged(glob)).length === 0)
      .map((glob) => `the perFile glob '${glob}' matches no file`),
  ];
}

function refuseClashes(plans: readonly LibraryPlan[]): void {
  const owners = new Map<string, string>();
  for (const { library, files } of plans) {
    for (const name of [...files.keys(), ...library.aliases]) {
      if (owners.has(name))
        throw new InputError(
          `'${owners.get(name)}' and '${library.name}' would both write '${name}'; give each its own "output"`,
        );
      owners.set(name, library.name);
    }
  }
}
