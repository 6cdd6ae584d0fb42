// A build that has work to look for: plan it, execute the plan, and remember what the next one can use.
import { join } from "node:path";
import { unfinishedFolder } from "../delivery/unfinished.ts";
import { stampOf } from "../disk/stamp.ts";
import type { Digest } from "../support/digest.ts";
import { InterruptedError } from "../support/errors.ts";
import { type ActionEnd, type BuildEvent, BuildFailedError, type BuildResult, type RemoteCounts } from "./events.ts";
import { execute } from "./execute.ts";
import { FailureRecord } from "./output/failure-record.ts";
import type { BuildOptions } from "./options.ts";
import { digestsKey, prepare } from "./prepare.ts";
import type { Snapshot } from "./snapshot.ts";

/** `snapshotKey` files the answer, should there be nothing to do. */
export async function runBuild(request: BuildOptions, snapshotKey: Digest): Promise<BuildResult> {
  if (request.signal?.aborted) throw new InterruptedError();
  const record = new FailureRecord(request);
  const onEvent = (event: BuildEvent): void => {
    record.observe(event);
    request.onEvent?.(event);
  };
  try {
    const result = await planAndExecute({ ...request, onEvent }, snapshotKey);
    record.succeed();
    return result;
  } catch (error) {
    await record.fail();
    throw error;
  }
}

async function planAndExecute(request: BuildOptions, snapshotKey: Digest): Promise<BuildResult> {
  const actions = { run: 0, cached: 0 };
  let remote: RemoteCounts | undefined;
  const failures: ActionEnd[] = [];
  const lasting: BuildEvent[] = [];
  const onEvent = (event: BuildEvent): void => {
    if (event.type === "action") {
      actions[event.status === "cached" ? "cached" : "run"]++;
      if (event.status === "failed") failures.push(event);
    }
    if (event.type === "remote") remote = event.counts;
    if ("message" in event || (event.type === "action" && event.diagnostics)) lasting.push(event);
    request.onEvent?.(event);
  };
  const options = { ...request, onEvent };
  const { workspace, plan, kept } = await prepare(options);
  const { view, store, project } = workspace;
  const compare = options.diff && (await (await import("./replaced.ts")).watchReplacements(workspace, plan));
  const delivered = await execute(workspace, plan, options, { kept });
  store.writeRecord(digestsKey(workspace), view.knownDigests());

  const { version, clang } = plan.selection.toolchain;
  const outputs = delivered.flatMap((files) => files ?? []);
  const result = {
    release: project.release?.name,
    toolchain: { version: version.text, clang },
    actions,
    remote,
    outputs,
    changes: compare ? await compare(outputs) : undefined,
  };
  const missing = plan.libraries.filter((_, index) => !delivered[index]).map(({ library }) => `'${library.name}'`);
  if (missing.length > 0) throw new BuildFailedError(`not built: ${missing.join(", ")}`, result, failures);
  const stamps = actions.run === 0 && !options.crossCheck && !options.diff && !kept && view.stamps();
  if (stamps) {
    // Only a real build takes away the marks that a killed one has left.
    stamps[join(workspace.outputDir, unfinishedFolder)] = stampOf(undefined);
    store.writeRecord(snapshotKey, { stamps, events: lasting, result } satisfies Snapshot);
  }
  workspace.notices.raise();
  return result;
}
