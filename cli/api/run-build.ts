// A build that has work to look for: plan it, run the engine, and deliver each library as soon as it is ready.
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
import { unlistedSourceWarnings } from "../project/unlisted.ts";
import { digestOf } from "../support/digest.ts";
import { errorMessage, InputError, InterruptedError } from "../support/errors.ts";
import type { KnownDigests } from "../support/file-view.ts";
import { publicEvent } from "./action-events.ts";
import { withDuplicatesNamed } from "./duplicates.ts";
import {
  type ActionEnd,
  type BuildEvent,
  BuildFailedError,
  type BuildOutput,
  type BuildResult,
  type LibraryWork,
} from "./events.ts";
import { type BuildOptions, defaults } from "./options.ts";
import { type Snapshot, snapshotKey } from "./snapshot.ts";
import { openWorkspace, planIn, type Workspace } from "./workspace.ts";

export async function runBuild(request: BuildOptions): Promise<BuildResult> {
  if (request.signal?.aborted) throw new InterruptedError();
  const actions = { run: 0, cached: 0 };
  const failures: ActionEnd[] = [];
  const lasting: BuildEvent[] = [];
  const onEvent = (event: BuildEvent): void => {
    if (event.type === "action") {
      actions[event.status === "cached" ? "cached" : "run"]++;
      if (event.status === "failed") failures.push(event);
    }
    if ("message" in event || (event.type === "action" && event.diagnostics)) lasting.push(event);
    request.onEvent?.(event);
  };
  const options = { ...request, onEvent };
  const workspace = openWorkspace(options);
  const { view, store, project, outputDir } = workspace;
  const digestsKey = digestOf(JSON.stringify(["digests", project.root, outputDir]));
  view.remember(store.readRecord<KnownDigests>(digestsKey) ?? {});
  const plan = await planIn(workspace, options);
  unlistedSourceWarnings(project, { ...options, llvm: plan.selection.toolchain.version }).forEach(workspace.warn);
  const delivered = await execute(workspace, plan, options);
  store.writeRecord(digestsKey, view.knownDigests());

  const { version, clang } = plan.selection.toolchain;
  const outputs = delivered.flatMap((files) => files ?? []);
  const result = { release: project.release?.name, toolchain: { version: version.text, clang }, actions, outputs };
  const missing = plan.libraries.filter((_, index) => !delivered[index]).map(({ library }) => `'${library.name}'`);
  if (missing.length > 0) throw new BuildFailedError(`not built: ${missing.join(", ")}`, result, failures);
  const stamps = actions.run === 0 && view.stamps();
  if (stamps) store.writeRecord(snapshotKey(request), { stamps, events: lasting, result } satisfies Snapshot);
  return result;
}

function goalsOf({ files, gates }: LibraryPlan): string[] {
  return [...files.values(), ...gates];
}

function workOf({ graph, libraries }: Plan, journal: Journal): LibraryWork[] {
  const actions = actionsFor(graph, libraries.flatMap(goalsOf));
  return libraries.map(({ library: { name } }) => {
    const own = actions.filter(({ library }) => library === name);
    return { name, actions: own.length, estimate: own.reduce((sum, action) => sum + journal.seconds(action), 0) };
  });
}

async function execute(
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
  const deliveries = plan.libraries.map(async (library) => {
    const outputs = (await engine.build(goalsOf(library))) ? await deliver(engine, library, folder) : undefined;
    onEvent?.({ type: "library", name: library.library.name, delivered: outputs !== undefined });
    return outputs;
  });
  try {
    return await Promise.all(deliveries);
  } finally {
    await engine.close();
    await Promise.allSettled(deliveries);
    journal.save();
    staging.remove();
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
