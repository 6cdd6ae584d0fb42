// A build that has work to look for: plan it, execute the plan, and remember what the next one can use.
import { join } from "node:path";
import { unfinishedFolder } from "../delivery/unfinished.ts";
import { stampOf } from "../disk/stamp.ts";
import type { Digest } from "../support/digest.ts";
import { InterruptedError } from "../support/errors.ts";
import { type BuildEvent, BuildFailedError, type BuildResult } from "./events.ts";
import { execute } from "./execute.ts";
import type { BuildOptions } from "./options.ts";
import { Deliverer } from "./output/deliverer.ts";
import { FailureRecord } from "./output/failure-record.ts";
import { digestsKey, prepare } from "./prepare.ts";
import type { Snapshot } from "./snapshot.ts";

/** `snapshotKey` files the answer, should there be nothing to do. */
export async function runBuild(request: BuildOptions, snapshotKey: Digest): Promise<BuildResult> {
  if (request.signal?.aborted) throw new InterruptedError();
  const record = new FailureRecord(request);
  try {
    const result = await planAndExecute(request, snapshotKey, record);
    record.succeed();
    return result;
  } catch (error) {
    await record.fail();
    throw error;
  }
}

async function planAndExecute(request: BuildOptions, snapshotKey: Digest, record: FailureRecord): Promise<BuildResult> {
  // A later build with nothing to do shows these again.
  const lasting: BuildEvent[] = [];
  const onEvent = (event: BuildEvent): void => {
    if ("message" in event || (event.type === "action" && event.diagnostics)) lasting.push(event);
    request.onEvent?.(event);
  };
  const options = { ...request, onEvent };
  const prepared = await prepare(options);
  const { workspace, plan, kept } = prepared;
  const { view, store, project } = workspace;
  const compare = options.diff && (await (await import("./replaced.ts")).watchReplacements(workspace, plan));
  const deliverer = new Deliverer(workspace, plan, options);
  record.planned(plan.libraries.map(({ library }) => library.name));
  const { deliveries, shortfall, failures, actions, remote } = await execute(
    prepared,
    options,
    async (engine, built) => {
      const outputs = await deliverer.deliver(engine, built);
      if (outputs) record.delivered(built.library.name);
      return outputs;
    },
  );
  store.writeRecord(digestsKey(workspace), view.knownDigests());

  const { version, clang } = plan.selection.toolchain;
  const outputs = deliveries.flat();
  const result = {
    release: project.release?.name,
    toolchain: { version: version.text, clang },
    actions,
    remote,
    outputs,
    changes: compare ? await compare(outputs) : undefined,
  };
  if (shortfall) throw new BuildFailedError(shortfall, result, failures);
  const stamps = actions.run === 0 && !options.crossCheck && !options.diff && !kept && view.stamps();
  if (stamps) {
    // Only a real build takes away the marks that a killed one has left.
    stamps[join(workspace.outputDir, unfinishedFolder)] = stampOf(undefined);
    store.writeRecord(snapshotKey, { stamps, events: lasting, result } satisfies Snapshot);
  }
  workspace.notices.raise();
  return result;
}
