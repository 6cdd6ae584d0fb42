// Gets a request ready to be executed: its workspace and its plan, which under a watch may be an earlier round's.
import type { KnownDigests } from "../disk/file-view.ts";
import type { Plan } from "../plan/plan.ts";
import type { Selection } from "../plan/selection.ts";
import { unlistedSources } from "../project/unlisted.ts";
import { type Digest, digestOf } from "../support/digest.ts";
import type { BuildEvent } from "./events.ts";
import { openWorkspace, planIn } from "./open-workspace.ts";
import type { BuildOptions } from "./options.ts";
import { snapshotKey } from "./snapshot.ts";
import { KeptBuild } from "./watch/kept-build.ts";
import { roundOf } from "./watch/round.ts";
import type { Workspace } from "./workspace.ts";

export interface Prepared {
  readonly workspace: Workspace;
  readonly plan: Plan & { selection: Selection };
  readonly kept?: KeptBuild;
}

/** The cache keeps the digests of the last build's files under this key, so that the next need not compute them again. */
export function digestsKey({ project, outputDir }: Workspace): Digest {
  return digestOf(JSON.stringify(["digests", project.root, outputDir]));
}

async function openAndPlan(options: BuildOptions): Promise<Prepared> {
  const workspace = await openWorkspace(options);
  const { view, store, project, notices } = workspace;
  view.remember(store.readRecord<KnownDigests>(digestsKey(workspace)) ?? {});
  const plan = await planIn(workspace, options);
  // Where CMake names other sources than the lists do, a file that no list names is no oversight.
  if (!workspace.cmake?.differences.length) {
    for (const { name, message } of unlistedSources(project, { ...options, llvm: plan.selection.toolchain.version }))
      notices.warn(`unlisted:${name}`, message);
  }
  notices.raise();
  return { workspace, plan };
}

export async function prepare(options: BuildOptions): Promise<Prepared> {
  const round = roundOf(options.signal);
  if (!round) return openAndPlan(options);
  const kept = await round.keep(snapshotKey(options), async () => {
    const listener = { onEvent: options.onEvent };
    const onEvent = (event: BuildEvent): void => listener.onEvent?.(event);
    const { workspace, plan } = await openAndPlan({ ...options, signal: round.lastingSignal, onEvent });
    return new KeptBuild(workspace, plan, listener);
  });
  kept.listener.onEvent = options.onEvent;
  return { workspace: kept.workspace, plan: kept.plan, kept };
}
