// The engine as the value tests use it: a graph that grows, for one library.
import { chmodSync } from "node:fs";
import { availableParallelism } from "node:os";
import type { ActionCounts } from "../../builder/action-counts.ts";
import { publicEvent } from "../../builder/action-events.ts";
import { capacityOf, limitsOf } from "../../builder/limits.ts";
import type { BuildOptions } from "../../builder/options.ts";
import { toolReads } from "../../clang/reads.ts";
import type { Mounts } from "../../disk/mounts.ts";
import { blamingTemporaryFolder } from "../../disk/temporary.ts";
import { type Action, actionsFor } from "../../engine/action.ts";
import { Engine } from "../../engine/engine.ts";
import { Journal } from "../../engine/journal.ts";
import { PlainRunner, type Runner } from "../../engine/runner.ts";
import { Staging } from "../../engine/staging.ts";
import type { Store } from "../../store/store.ts";
import { digestOf } from "../../support/digest.ts";
import { BuildError } from "../../support/errors.ts";
import type { Toolchain } from "../../toolchain/toolchain.ts";
import { driverEnvironment } from "../../values/device/devices.ts";
import { harnessFolder } from "../../values/harness.ts";
import { deviceToolName, type Workbench } from "../../values/place.ts";

export interface CountedOptions extends BuildOptions {
  /** Takes the count of every action of the command, in its build and in its tests. */
  readonly counts?: ActionCounts;
}

export interface BenchSettings {
  /** The library's name, as progress and errors show it. */
  readonly name: string;
  readonly mounts: Mounts;
  readonly toolchain: Toolchain;
  readonly store: Store;
  readonly options: CountedOptions;
}

export async function withWorkbench<T>(settings: BenchSettings, work: (bench: Workbench) => Promise<T>): Promise<T> {
  const { name, toolchain, store, options } = settings;
  const { onEvent, signal, explain = false, jobs = availableParallelism() } = options;
  const graph = {
    mounts: { ...settings.mounts, harness: harnessFolder },
    texts: new Map<string, string>(),
    producers: new Map<string, Action>(),
  };
  const staging = new Staging(graph.mounts);
  const journal = new Journal(store, digestOf(JSON.stringify(["values", name])));
  const limits = limitsOf(options);
  const plain = new PlainRunner({ staging, limits, signal });
  const unlimited = new PlainRunner({ staging, limits: { seconds: options.timeLimit ?? Infinity }, signal });
  const runner: Runner = {
    run(actions) {
      // The cache keeps bytes, and no modes.
      for (const { tool, inputs } of actions)
        if (inputs.includes(tool.command[0]!)) chmodSync(staging.place(tool.command[0]!), 0o755);
      if (actions[0]!.tool.name !== deviceToolName) return plain.run(actions);
      // The device's identity stands for these variables in the key, so that none of them is stored or shown.
      return Promise.all(actions.map((action) => unlimited.runOne(action, undefined, driverEnvironment())));
    },
  };
  const engine = new Engine({
    graph,
    store,
    staging,
    journal,
    runner,
    explain,
    keepGoing: false,
    reads: toolReads,
    // The library is a temporary file, which a watch of the toolchain's view must not follow.
    view: toolchain.prober.view.copy(),
    capacity: capacityOf(jobs),
    report(event) {
      options.counts?.count(event);
      onEvent?.(publicEvent(event, graph.mounts, journal, limits));
    },
    onUncached: () => undefined,
  });
  const failure = (): BuildError => new BuildError(`'${name}' could not be tested`);
  const announced = new Set<Action>();
  const bench: Workbench = {
    name,
    toolchain,
    text(file, content) {
      graph.texts.set(`text/${file}`, content);
      return `text/${file}`;
    },
    add(partial) {
      const action = { ...partial, library: name, portable: false };
      for (const output of action.outputs) graph.producers.set(output, action);
      return action.outputs[0];
    },
    async make(paths) {
      const actions = actionsFor(graph, paths).filter((action) => !announced.has(action));
      for (const action of actions) announced.add(action);
      const estimate = actions.reduce((sum, action) => sum + journal.seconds(action), 0);
      onEvent?.({ type: "planned", libraries: [{ name, actions: actions.length, estimate }], jobs });
      const delivered = await engine.build(paths);
      onEvent?.({ type: "library", name, delivered });
      if (!delivered) throw failure();
    },
    async read(path) {
      if (graph.texts.has(path)) return Buffer.from(graph.texts.get(path)!);
      const data = await engine.read(path);
      if (!data) throw failure();
      return data;
    },
  };
  try {
    return await work(bench);
  } catch (error) {
    throw blamingTemporaryFolder(error);
  } finally {
    await engine.close();
    journal.save();
    staging.remove();
    store.close();
  }
}
