// `--cross-check`: makes the same files again, by the plain commands and with no cache, and compares every result.
import { type Action, actionsFor } from "../engine/action.ts";
import { Engine, type EngineEvent, type EngineOptions } from "../engine/engine.ts";
import { Journal } from "../engine/journal.ts";
import { PlainRunner, type RunContext } from "../engine/runner.ts";
import { Staging } from "../engine/staging.ts";
import { Store } from "../store/store.ts";
import { digestOf } from "../support/digest.ts";

type Ran = Extract<EngineEvent, { type: "ran" }>;

const difference =
  "gave other bytes in the cross-check. If two builds with CLCFORGE_PLAIN=1 and new caches agree, the fault is clcforge's: please report it";

/** Gives how many actions agree, or the first that does not, as a failure. `first` has made these files. */
export async function crossCheck(
  first: Engine,
  paths: readonly string[],
  options: EngineOptions,
  context: RunContext,
): Promise<number | Ran> {
  const [store, staging] = [Store.none(), new Staging(options.graph.mounts)];
  const runs = new Map<Action, Ran>();
  const second = new Engine({
    ...options,
    store,
    staging,
    remote: undefined,
    keepGoing: false,
    explain: false,
    journal: new Journal(store, digestOf("")),
    runner: new PlainRunner({ ...context, staging }),
    report: (event) => event.type === "ran" && runs.set(event.action, event),
    onUncached: () => undefined,
  });
  try {
    await second.build(paths);
    const actions = actionsFor(options.graph, paths);
    for (const ran of actions.flatMap((action) => runs.get(action) ?? [])) {
      const { action, outcome } = ran;
      if (outcome.failure) return { ...ran, outcome: { ...outcome, failure: `${outcome.failure} in the cross-check` } };
      if (action.outputs.some((path) => first.digest(path) !== second.digest(path)))
        return { ...ran, outcome: { ...outcome, failure: difference } };
    }
    return actions.length;
  } finally {
    await second.close();
    staging.remove();
  }
}
