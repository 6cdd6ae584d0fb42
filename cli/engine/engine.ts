// Brings actions up to date: from the cache where it can, else through the scheduler. It knows nothing of LLVM or terminals.
//
// An action waits for its inputs' producers, and is then keyed by their outputs' digests, so an unchanged output cuts
// the rebuild off. A cached output stays in the store until something needs its bytes; if they are lost by then,
// its producer runs after all, on this machine.
import { openSync, readFileSync } from "node:fs";
import type { FileView } from "../disk/file-view.ts";
import { realPathOf } from "../disk/mounts.ts";
import { statOrNothing } from "../disk/stamp.ts";
import type { Store } from "../store/store.ts";
import { type Digest, digestOf } from "../support/digest.ts";
import { ActionCache, type CachedResult, type Hit, type Outputs } from "./action-cache.ts";
import { type Action, actionsFor, type Graph } from "./action.ts";
import { Headers } from "./headers.ts";
import type { Journal } from "./journal.ts";
import { type Facts, factsOf, keyOf } from "./key.ts";
import type { Reads } from "./reads.ts";
import type { Remote } from "./remote.ts";
import type { Outcome, Run, Runner } from "./runner.ts";
import { type Capacity, Scheduler } from "./scheduler.ts";
import type { Staging } from "./staging.ts";

export type EngineEvent =
  | { readonly type: "start"; readonly action: Action }
  | { readonly type: "cached"; readonly action: Action; readonly diagnostics: string; readonly shared: boolean }
  | { readonly type: "ran"; readonly action: Action; readonly outcome: Outcome; readonly reason?: string };

export interface EngineOptions {
  readonly graph: Graph;
  readonly view: FileView;
  readonly store: Store;
  readonly staging: Staging;
  readonly journal: Journal;
  readonly runner: Runner;
  readonly reads: Reads;
  readonly remote?: Remote;
  readonly capacity: Capacity;
  readonly keepGoing: boolean;
  readonly explain: boolean;
  readonly report: (event: EngineEvent) => void;
  /** Told why a result was not cached. */
  readonly onUncached: (reason: string) => void;
}

export class Engine {
  readonly #options: EngineOptions;
  readonly #headers: Headers;
  readonly #cache: ActionCache;
  readonly #scheduler: Scheduler;
  readonly #workers: Scheduler;
  readonly #priorities = new Map<Action, number>();
  /** Each says whether the action has a result. */
  readonly #resolved = new Map<Action, Promise<boolean>>();
  readonly #executed = new Map<Action, Promise<boolean>>();
  readonly #digests = new Map<string, Digest>();
  readonly #sizes = new Map<string, number | undefined>();
  readonly #staged = new Set<string>();
  /** Whether each source held still, by run, so that the actions of one run look at a header once. */
  readonly #stillness = new WeakMap<Run, Map<string, boolean>>();
  #crash: { readonly error: unknown } | undefined;

  constructor(options: EngineOptions) {
    this.#options = options;
    this.#headers = new Headers(options.view, options.graph.mounts, options.reads);
    this.#cache = new ActionCache(options.store, this.#headers);
    const { runner, capacity, remote, report } = options;
    const onStart = (action: Action): void => report({ type: "start", action });
    this.#scheduler = new Scheduler(runner, capacity, onStart);
    const workers: Runner = { run: async ([action]) => [await remote!.run(action!, this)] };
    this.#workers = new Scheduler(workers, { slots: remote?.slots ?? 0, memory: Infinity }, onStart);
  }

  /** Whether all these staged files could be made. Call it for every goal before waiting for any. */
  async build(paths: readonly string[]): Promise<boolean> {
    const { graph, journal } = this.#options;
    const after = new Map<Action, number>();
    for (const action of actionsFor(graph, paths).reverse()) {
      const priority = journal.seconds(action) + (after.get(action) ?? 0);
      this.#priorities.set(action, Math.max(priority, this.#priorities.get(action) ?? 0));
      for (const producer of this.#producersOf(action.inputs))
        after.set(producer, Math.max(priority, after.get(producer) ?? 0));
    }
    return this.#unlessCrashed(await this.#resolveAll(paths));
  }

  /** Of a file that `build` has made. */
  digest(path: string): Digest {
    const { graph, view } = this.#options;
    const text = graph.texts.get(path);
    return (
      this.#digests.get(path) ?? (text === undefined ? view.digest(realPathOf(graph.mounts, path)!) : digestOf(text))
    );
  }

  size(path: string): number | undefined {
    return this.#sizes.get(path);
  }

  /** The bytes of a file that `build` has made; undefined if they were lost and could not be made again. */
  async read(path: string): Promise<Buffer | undefined> {
    const { store, graph, view } = this.#options;
    if (graph.texts.has(path)) return Buffer.from(graph.texts.get(path)!);
    if (!graph.producers.has(path)) return view.bytes(realPathOf(graph.mounts, path)!);
    const stored = this.#staged.has(path) ? undefined : store.readBlob(this.digest(path));
    return stored ?? (this.#unlessCrashed(await this.#stage(path)) ? this.#readStaged(path) : undefined);
  }

  /** As `read`, but an action's output comes as an open file, for the caller to close. */
  async open(path: string): Promise<Buffer | number | undefined> {
    const { store, graph, staging } = this.#options;
    if (!graph.producers.has(path)) return this.read(path);
    const stored = this.#staged.has(path) ? undefined : store.openBlob(this.digest(path));
    return stored ?? (this.#unlessCrashed(await this.#stage(path)) ? openSync(staging.place(path), "r") : undefined);
  }

  /** Starts nothing more, and waits for what is running. */
  async close(): Promise<void> {
    this.#stop();
    await Promise.all([...this.#resolved.values(), ...this.#executed.values()]);
  }

  #stop(): void {
    this.#scheduler.stop();
    this.#workers.stop();
  }

  #unlessCrashed(succeeded: boolean): boolean {
    if (this.#crash && !succeeded) throw this.#crash.error;
    return succeeded;
  }

  #factsOf(action: Action): Facts {
    return factsOf(action, (path) => this.digest(path), this.#options.runner.keyedAs);
  }

  #producersOf(paths: readonly string[]): Action[] {
    return paths.flatMap((path) => this.#options.graph.producers.get(path) ?? []);
  }

  async #resolveAll(paths: readonly string[]): Promise<boolean> {
    const results = this.#producersOf(paths).map((action) =>
      this.#once(this.#resolved, action, () => this.#resolve(action)),
    );
    return (await Promise.all(results)).every(Boolean);
  }

  /** Never rejects, so that no action is still running when the caller hears of an exception. */
  #once(started: Map<Action, Promise<boolean>>, action: Action, work: () => Promise<boolean>): Promise<boolean> {
    let result = started.get(action);
    if (!result) {
      result = work().catch((error: unknown) => {
        this.#crash ??= { error };
        this.#stop();
        return false;
      });
      started.set(action, result);
    }
    return result;
  }

  async #resolve(action: Action): Promise<boolean> {
    if (!(await this.#resolveAll(action.inputs))) return false;
    const { journal, report, explain, remote } = this.#options;
    const facts = this.#factsOf(action);
    const key = keyOf(facts);
    const local = this.#cache.find(action, key);
    const stateOf = action.includes && ((list: Digest) => this.#cache.stateOf(list));
    const hit = local ?? (remote && (await remote.find({ key, outputCount: action.outputs.length, stateOf })));
    if (!hit) {
      const reason = explain ? journal.explain(action, facts, this.#cache, this.#options.graph) : undefined;
      return (remote?.accepts(action) && (await this.#delegate(action, key, reason))) || this.#execute(action, reason);
    }
    if (local) remote?.offer(key, hit, false);
    else this.#cache.record(key, hit);
    this.#adopt(action, hit.result);
    journal.note(action, facts, hit.headers);
    report({ type: "cached", action, diagnostics: hit.result.diagnostics, shared: !local });
    return true;
  }

  #adopt(action: Action, { outputs, sizes }: Outputs): void {
    for (const [index, path] of action.outputs.entries()) {
      this.#digests.set(path, outputs[index]!);
      this.#sizes.set(path, sizes?.[index]);
    }
  }

  /** Whether a worker made the action's outputs. */
  async #delegate(action: Action, key: Digest, reason?: string): Promise<boolean> {
    // Its header list is worked out here, from its inputs' text.
    if (action.includes && !(await this.#stageInputs(action))) return false;
    const outcome = await this.#workers.submit(action, this.#priorities.get(action) ?? 0);
    if (!outcome?.stored || outcome.failure) return false;
    // An input that had to be made again meanwhile may have other bytes than the worker saw.
    if (key !== keyOf(this.#factsOf(action))) return false;
    this.#remember(action, outcome.stored, outcome);
    const { report } = this.#options;
    if (outcome.reused) report({ type: "cached", action, diagnostics: outcome.output, shared: true });
    else report({ type: "ran", action, outcome, reason });
    return true;
  }

  async #stageInputs({ inputs }: Action): Promise<boolean> {
    return (await Promise.all(inputs.map((path) => this.#stage(path)))).every(Boolean);
  }

  async #download(path: string): Promise<Buffer | undefined> {
    const { remote, store } = this.#options;
    const [digest, size] = [this.digest(path), this.size(path)];
    const data = size === undefined ? undefined : await remote?.fetch(digest, size);
    if (data) store.writeBlob(data, digest);
    return data;
  }

  async #stage(path: string): Promise<boolean> {
    const { graph, store, staging, explain, remote } = this.#options;
    const producer = graph.producers.get(path);
    if (this.#staged.has(path) || (!producer && !graph.texts.has(path))) return true;
    const data = producer
      ? (store.readBlob(this.digest(path)) ?? (remote && (await this.#download(path))))
      : graph.texts.get(path)!;
    // A second run may be under way, and it owns the file.
    if (data === undefined || this.#executed.has(producer!)) {
      return this.#execute(producer!, explain ? "its cached output is damaged or gone" : undefined);
    }
    if (!this.#staged.has(path)) staging.write(path, data);
    this.#staged.add(path);
    return true;
  }

  #readStaged(path: string): Buffer {
    return readFileSync(this.#options.staging.place(path));
  }

  #execute(action: Action, reason?: string): Promise<boolean> {
    return this.#once(this.#executed, action, async () => {
      const { report, keepGoing } = this.#options;
      if (!(await this.#stageInputs(action))) return false;
      let outcome = await this.#scheduler.submit(action, this.#priorities.get(action) ?? 0);
      if (!outcome) return false;
      if (!outcome.failure) outcome = { ...outcome, failure: this.#keep(action, outcome) };
      if (outcome.failure && !keepGoing) this.#stop();
      report({ type: "ran", action, outcome, reason });
      return !outcome.failure;
    });
  }

  /** Takes in a run's outputs. Returns a failure if there are none to take. */
  #keep(action: Action, outcome: Outcome): string | undefined {
    const { store, staging } = this.#options;
    const outputs: Digest[] = [];
    const sizes: number[] = [];
    for (const path of action.outputs) {
      const size = statOrNothing(staging.place(path))?.size;
      if (!size) return "exited with status 0 but wrote nothing";
      outputs.push(store.copyBlob(staging.place(path), size));
      sizes.push(size);
      this.#staged.add(path);
    }
    this.#remember(action, { outputs, sizes }, outcome);
    return undefined;
  }

  #remember(action: Action, outputs: Outputs, outcome: Outcome): void {
    const { journal, remote, view } = this.#options;
    this.#adopt(action, outputs);
    // Keyed anew: an input that had to be made again may have other bytes.
    const facts = this.#factsOf(action);
    const key = keyOf(facts);
    const saved =
      action.uncacheable ?? this.#saveIfSound(action, key, { ...outputs, diagnostics: outcome.output }, outcome);
    const hit = typeof saved === "string" ? void this.#options.onUncached(saved) : saved;
    // A worker's time is mostly its queue's, and says little of the action.
    journal.note(action, facts, hit?.headers, outcome.stored ? undefined : outcome.seconds);
    if (hit) remote?.offer(key, hit, true);
    else view.distrust();
  }

  /** Or says why it is not. */
  #saveIfSound(action: Action, key: Digest, result: CachedResult, { included, run }: Outcome): Hit | string {
    const { graph, view } = this.#options;
    if (action.includes && !included) return `${action.tool.name} did not list what it read for '${action.subject}'`;
    const list = action.includes && this.#headers.listOf(action, included!, (path) => this.#readStaged(path));
    if (typeof list === "string") return list;
    const state = list && this.#headers.stateOf(list);
    if (list && !state) return `a header of '${action.subject}' is gone`;
    const looks = this.#stillness.get(run) ?? new Map<string, boolean>();
    this.#stillness.set(run, looks);
    // A file edited while the tool ran may not be the one that the key describes.
    const heldStill = (path: string): boolean => {
      if (!looks.has(path)) looks.set(path, view.heldStillSince(path, run.readsFrom));
      return looks.get(path)!;
    };
    const sources = action.inputs.flatMap((path) => realPathOf(graph.mounts, path) ?? []);
    const programs = action.tool.command.filter((word) => word.startsWith("/"));
    const changed = [...programs, ...sources, ...(state?.files ?? [])].find((path) => !heldStill(path));
    return changed ? `'${changed}' changed during the build, or just before` : this.#cache.save(key, result, list);
  }
}
