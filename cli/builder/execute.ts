// Runs a plan through the engine, and delivers each library as soon as it is ready.
import { availableParallelism } from "node:os";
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
import { digestOf } from "../support/digest.ts";
import { InputError } from "../support/errors.ts";
import { ActionCounts } from "./action-counts.ts";
import { publicEvent } from "./action-events.ts";
import { crossCheck } from "./cross-check.ts";
import { withDuplicatesNamed } from "./duplicates.ts";
import type { ActionEnd, BuildResult, CriticalPath, LibraryWork, RemoteCounts } from "./events.ts";
import { capacityOf, limitsOf } from "./limits.ts";
import { ObjectReader } from "./object-reader.ts";
import type { BuildOptions } from "./options.ts";
import type { Prepared } from "./prepare.ts";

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

/** The library's mends, less those that looked at the built code and found no defect there. */
async function mendsMade(engine: Engine, { mends }: LibraryPlan): Promise<PlannedMend[]> {
  const made: PlannedMend[] = [];
  for (const { name, what, verdict } of mends)
    if (!verdict || (await engine.read(verdict))?.toString() === "true") made.push({ name, what });
  return made;
}

/** Takes a finished library out of the engine. Gives undefined if one of its files could not be had. */
export type Deliver<Delivery> = (engine: Engine, library: LibraryPlan) => Promise<Delivery | undefined>;

export interface Execution<Delivery> {
  readonly deliveries: readonly Delivery[];
  /** Says which libraries were not built, if any. */
  readonly shortfall?: string;
  readonly failures: readonly ActionEnd[];
  readonly actions: BuildResult["actions"];
  readonly remote?: RemoteCounts;
}

export async function execute<Delivery>(
  { workspace, plan, kept }: Prepared,
  options: BuildOptions,
  deliver: Deliver<Delivery>,
): Promise<Execution<Delivery>> {
  const { view, store, project, notices } = workspace;
  const { note } = notices;
  const { onEvent, signal, keepGoing = false, explain = false, jobs = availableParallelism() } = options;
  const { graph } = plan;
  const isShared = (options.remoteCache ?? options.remoteExecutor) !== undefined;
  const remote = isShared ? await (await import("./open-remote.ts")).openRemote(workspace, plan, options) : undefined;
  const reportRemote = (): void => remote && onEvent?.({ type: "remote", counts: { ...remote.counts } });
  const staging = kept?.staging ?? new Staging(graph.mounts);
  const journal = new Journal(store, digestOf(JSON.stringify(["journal", project.root])));
  const limits = limitsOf(options);
  const context = { staging, limits, signal };
  const ran = new Map<Action, number>();
  const counts = new ActionCounts();
  const failures: ActionEnd[] = [];
  const settings: EngineOptions = {
    graph,
    view,
    store,
    staging,
    journal,
    keepGoing,
    explain,
    remote,
    reads: toolReads,
    runner: process.env.CLCFORGE_PLAIN ? new PlainRunner(context) : new ClangRunner(context, view, kept?.headers),
    capacity: capacityOf(jobs),
    report: (event) => {
      remote?.observe(event);
      if (event.type === "ran") {
        ran.set(event.action, event.outcome.seconds);
        kept?.lookAtInputs(event.action, event.outcome);
      }
      if (event.type !== "start") reportRemote();
      const shown = publicEvent(withDuplicatesNamed(event, plan, staging), graph.mounts, journal, limits);
      counts.count(event);
      if (shown.type === "action" && shown.status === "failed") failures.push(shown);
      onEvent?.(shown);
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
    const outputs = library && isSound ? await deliver(engine, { ...library, mends }) : undefined;
    const whole = plan.libraries[index]!;
    const path = library && ran.size > 0 && { criticalPath: criticalPathOf(plan, library, whole, ran) };
    onEvent?.({ type: "library", name: whole.library.name, delivered: outputs !== undefined, ...path });
    return outputs;
  });
  let delivered: (Delivery | undefined)[];
  try {
    delivered = await Promise.all(deliveries);
    notices.raise();
    if (unwanted.size > 0 && unwanted.size >= plan.late.size)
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
  const missing = plan.libraries.filter((whole, index) => delivered[index] === undefined && !unwanted.has(whole));
  const names = missing.map(({ library }) => `'${library.name}'`).join(", ");
  return {
    deliveries: delivered.filter((each) => each !== undefined),
    shortfall: missing.length > 0 ? `not built: ${names}` : undefined,
    failures,
    actions: counts.totals,
    remote: remote && { ...remote.counts },
  };
}
