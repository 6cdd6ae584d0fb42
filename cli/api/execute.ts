// Runs a plan through the engine, and delivers each library as soon as it is ready.
import { mkdirSync } from "node:fs";
import { availableParallelism, freemem } from "node:os";
import { join } from "node:path";
import { ClangRunner } from "../clang/clang-runner.ts";
import { OutputFolder } from "../delivery/publish.ts";
import { actionsFor } from "../engine/action.ts";
import { Engine } from "../engine/engine.ts";
import { Journal } from "../engine/journal.ts";
import { PlainRunner } from "../engine/runner.ts";
import { Staging } from "../engine/staging.ts";
import type { LibraryPlan, Plan } from "../plan/plan.ts";
import { digestOf } from "../support/digest.ts";
import { errorMessage, InputError } from "../support/errors.ts";
import { publicEvent } from "./action-events.ts";
import { withDuplicatesNamed } from "./duplicates.ts";
import type { BuildOutput, LibraryWork } from "./events.ts";
import { type BuildOptions, defaults } from "./options.ts";
import type { Workspace } from "./workspace.ts";

function goalsOf({ files, gates, rest }: LibraryPlan): readonly string[] {
  return rest?.needs ?? [...files.values(), ...gates];
}

async function completed(engine: Engine, library: LibraryPlan): Promise<LibraryPlan | undefined> {
  if (!library.rest) return library;
  return (await engine.build(library.rest.needs)) ? library.rest.plan((path) => engine.read(path)) : undefined;
}

function workOf({ graph, libraries }: Plan, journal: Journal): LibraryWork[] {
  const actions = actionsFor(graph, libraries.flatMap(goalsOf));
  return libraries.map(({ library: { name } }) => {
    const own = actions.filter(({ library }) => library === name);
    return { name, actions: own.length, estimate: own.reduce((sum, action) => sum + journal.seconds(action), 0) };
  });
}

/** For each library of the plan, what was delivered, or undefined if it was not built. */
export async function execute(
  workspace: Workspace,
  plan: Plan,
  options: BuildOptions,
): Promise<(BuildOutput[] | undefined)[]> {
  const { view, store, project, outputDir } = workspace;
  const { onEvent, signal, keepGoing = false, explain = false, jobs = availableParallelism() } = options;
  if (!Number.isInteger(jobs) || jobs < 1) throw new InputError(`jobs: expected a whole number from 1, not '${jobs}'`);
  try {
    mkdirSync(outputDir, { recursive: true });
  } catch (error) {
    throw new InputError(
      `cannot make the output folder '${outputDir}' (${errorMessage(error)}); choose another with -o`,
    );
  }
  const { graph } = plan;
  const staging = new Staging(graph.mounts);
  const journal = new Journal(store, digestOf(JSON.stringify(["journal", project.root])));
  const limits = {
    memory: options.memoryLimit ?? defaults.memoryLimit,
    seconds: options.timeLimit ?? defaults.timeLimit,
  };
  const context = { staging, limits, signal };
  const engine = new Engine({
    ...{ graph, view, store, staging, journal, keepGoing, explain },
    runner: process.env.CLCFORGE_PLAIN ? new PlainRunner(context) : new ClangRunner(context, view),
    capacity: { slots: jobs, memory: Math.min(freemem(), process.constrainedMemory() || Infinity) },
    report: (event) => onEvent?.(publicEvent(withDuplicatesNamed(event, plan, staging), graph.mounts, journal, limits)),
  });
  onEvent?.({ type: "planned", libraries: workOf(plan, journal), jobs });
  const folder = new OutputFolder(outputDir, view);
  const deliveries = plan.libraries.map(async (planned) => {
    const library = await completed(engine, planned);
    const outputs =
      library && (await engine.build(goalsOf(library))) ? await deliver(engine, library, folder) : undefined;
    onEvent?.({ type: "library", name: planned.library.name, delivered: outputs !== undefined });
    return outputs;
  });
  try {
    return await Promise.all(deliveries);
  } finally {
    await engine.close();
    await Promise.allSettled(deliveries);
    journal.save();
    staging.remove();
    store.close();
  }
}

async function deliver(
  engine: Engine,
  { library, files }: LibraryPlan,
  folder: OutputFolder,
): Promise<BuildOutput[] | undefined> {
  const outputs: BuildOutput[] = [];
  for (const [name, staged] of files) {
    if (!folder.holds(name, engine.digest(staged))) {
      const data = await engine.read(staged);
      if (!data) return undefined;
      folder.write(name, data);
    }
    const sha256 = engine.digest(staged);
    const aliases = name === library.output ? library.aliases : [];
    for (const alias of aliases) folder.alias(alias, name, sha256);
    const pathOf = (file: string): string => join(folder.path, file);
    outputs.push({
      target: library.target.name,
      library: library.name,
      path: pathOf(name),
      sha256,
      aliases: aliases.map(pathOf),
    });
  }
  return outputs;
}
