// Runs a plan through the engine, and delivers each library as soon as it is ready.
import { availableParallelism, freemem } from "node:os";
import { ClangRunner } from "../clang/clang-runner.ts";
import { toolReads } from "../clang/reads.ts";
import { withRealPaths } from "../disk/mounts.ts";
import { blamingTemporaryFolder } from "../disk/temporary.ts";
import { type Action, actionsFor } from "../engine/action.ts";
import { criticalPath } from "../engine/critical-path.ts";
import { Engine, type EngineOptions } from "../engine/engine.ts";
import { Journal } from "../engine/journal.ts";
import { PlainRunner } from "../engine/runner.ts";
import { Staging } from "../engine/staging.ts";
import type { LibraryPlan } from "../plan/library-plan.ts";
import type { PlannedMend } from "../plan/mends.ts";
import type { Plan } from "../plan/plan.ts";
import type { Selection } from "../plan/selection.ts";
import { digestOf } from "../support/digest.ts";
import { InputError } from "../support/errors.ts";
import { publicEvent } from "./action-events.ts";
import { crossCheck } from "./cross-check.ts";
import { Deliverer } from "./output/deliverer.ts";
import { withDuplicatesNamed } from "./duplicates.ts";
import type { BuildOutput, CriticalPath, LibraryWork } from "./events.ts";
import type { KeptBuild } from "./watch/kept-build.ts";
import { ObjectReader } from "./object-reader.ts";
import { type BuildOptions, defaults } from "./options.ts";
import type { Workspace } from "./workspace.ts";

function goalsOf({ files, gates }: LibraryPlan): readonly string[] {
  return [...files.values(), ...gates];
}

function workOf({ graph, libraries, late }: Plan, journal: Journal): LibraryWork[] {
  const goals = libraries.flatMap((plan) => late.get(plan.library)?.objects ?? goalsOf(plan));
  const actions = actionsFor(graph, goals);
  return libraries.map(({ library: { name } }) => {
    const own = actions.filter(({ library }) => library === name);
    return { name, actions: own.length, estimate: own.reduce((sum, action) => sum + journal.seconds(action), 0) };
  });
}

function criticalPathOf(
  { graph, late }: Plan,
  built: LibraryPlan,
  whole: LibraryPlan,
  ran: ReadonlyMap<Action, number>,
): CriticalPath {
  const { seconds, actions } = criticalPath(graph, [late.get(whole.library)?.objects ?? [], goalsOf(built)], ran);
  return { seconds, actions: actions.map(({ outputs }) => outputs[0]) };
}

/** Without those that found no defect in the built code. */
async function mendsMade(engine: Engine, { mends }: LibraryPlan): Promise<PlannedMend[]> {
  const made: PlannedMend[] = [];
  for (const { name, what, verdict } of mends)
    if (!verdict || (await engine.read(verdict))?.toString() === "true") made.push({ name, what });
  return made;
}

/** For each library of the plan, what was delivered, or undefined if it was not built. */
export async function execute(
  workspace: Workspace,
  plan: Plan & { selection: Selection },
  options: BuildOptions,
  {
    kept,
    deliverer = new Deliverer(workspace, plan, options),
  }: { kept?: KeptBuild; deliverer?: Pick<Deliverer, "deliver"> } = {},
): Promise<(BuildOutput[] | undefined)[]> {
  const { view, store, project, notices } = workspace;
  const { note } = notices;
  const { onEvent, signal, keepGoing = false, explain = false, jobs = availableParallelism() } = options;
  const { graph } = plan;
  const isShared = (options.remoteCache ?? options.remoteExecutor) !== undefined;
  const remote = isShared ? await (await import("./open-remote.ts")).openRemote(workspace, plan, options) : undefined;
  const reportRemote = (): void => remote && onEvent?.({ type: "remote", counts: { ...remote.counts } });
  const staging = kept?.staging ?? new Staging(graph.mounts);
  const journal = new Journal(store, digestOf(JSON.stringify(["journal", project.root])));
  const limits = {
    memory: options.memoryLimit ?? defaults.memoryLimit,
    seconds: options.timeLimit ?? defaults.timeLimit,
  };
  const context = { staging, limits, signal };
  const ran = new Map<Action, number>();
  const settings: EngineOptions = {
    ...{ graph, view, store, staging, journal, keepGoing, explain, remote },
    reads: toolReads,
    runner: process.env.CLCFORGE_PLAIN ? new PlainRunner(context) : new ClangRunner(context, view, kept?.headers),
    capacity: { slots: jobs, memory: Math.min(freemem(), process.constrainedMemory() || Infinity) },
    report: (event) => {
      remote?.observe(event);
      if (event.type === "ran") {
        ran.set(event.action, event.outcome.seconds);
        kept?.lookAtInputs(event.action, event.outcome);
      }
      if (event.type !== "start") reportRemote();
      onEvent?.(publicEvent(withDuplicatesNamed(event, plan, staging), graph.mounts, journal, limits));
    },
    onUncached: (reason) => {
      kept?.noteUncached();
      note(`not cached: ${withRealPaths(graph.mounts, reason)}`);
    },
  };
  const engine = new Engine(settings);
  onEvent?.({ type: "planned", libraries: workOf(plan, journal), jobs });
  reportRemote();
  const unwanted = new Set<LibraryPlan>();
  const builds = plan.libraries.map(async (whole) => {
    const late = plan.late.get(whole.library);
    if (late && !(await engine.build(late.objects))) return undefined;
    const choice =
      (await late?.plan((paths) => (kept?.objects ?? new ObjectReader(store)).read(engine, paths))) ?? "whole";
    if (choice === "unwanted") return void unwanted.add(whole);
    const library = choice === "whole" ? whole : choice;
    return (await engine.build(goalsOf(library))) ? library : undefined;
  });
  const agreesWithPlain = async (): Promise<boolean> => {
    const paths = (await Promise.all(builds)).flatMap((library) => [...(library?.files.values() ?? [])]);
    const verdict = await crossCheck(engine, paths, settings, context);
    if (typeof verdict !== "number") settings.report(verdict);
    else if (verdict > 0) note(`cross-check: all ${verdict} results equal those of the plain commands`);
    return typeof verdict === "number";
  };
  const mayDeliver = options.crossCheck ? agreesWithPlain() : Promise.resolve(true);
  const deliveries = builds.map(async (building, index) => {
    const [library, isSound] = await Promise.all([building, mayDeliver]);
    notices.raise();
    const mends = library && isSound ? await mendsMade(engine, library) : [];
    if (mends.length > 0) note(`mended '${library!.library.name}': ${mends.map(({ what }) => what).join("; ")}`);
    const outputs = library && isSound ? await deliverer.deliver(engine, { ...library, mends }) : undefined;
    const whole = plan.libraries[index]!;
    const path = library && ran.size > 0 && { criticalPath: criticalPathOf(plan, library, whole, ran) };
    onEvent?.({ type: "library", name: whole.library.name, delivered: outputs !== undefined, ...path });
    return unwanted.has(whole) ? [] : outputs;
  });
  try {
    const delivered = await Promise.all(deliveries);
    notices.raise();
    if (unwanted.size === 0 || unwanted.size < plan.late.size) return delivered;
    throw new InputError(
      `no builtin matches '${options.only!.join("', '")}'; name one, or a pattern such as 'convert_*'`,
    );
  } catch (error) {
    throw blamingTemporaryFolder(error);
  } finally {
    await engine.close();
    await Promise.allSettled([...deliveries, mayDeliver]);
    await remote?.close();
    reportRemote();
    journal.save();
    if (kept) kept.endRound();
    else staging.remove();
    store.close();
  }
}
