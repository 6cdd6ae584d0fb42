// Opens the servers that a build names. Only such a build loads this file, and with it cli/remote/.
import { toolReads } from "../clang/reads.ts";
import type { Plan } from "../plan/plan.ts";
import { Tree } from "../project/tree.ts";
import { RemoteSession } from "../remote/session.ts";
import { type BuildOptions, defaults } from "./options.ts";
import type { Workspace } from "./workspace.ts";

export async function openRemote(
  { view, store, project, notices }: Workspace,
  { graph: { mounts } }: Plan,
  options: BuildOptions,
): Promise<RemoteSession> {
  const roots = Object.keys(project.tree.mounts);
  const toolchain = new Tree(view, mounts);
  const filesUnder = (folder: string): string[] =>
    (roots.includes(folder) ? project.tree : toolchain).filesUnder(folder);
  const session = new RemoteSession(options, {
    store,
    warn: (message) => notices.warn("remote", message),
    signal: options.signal,
    sources: { view, mounts, roots, filesUnder, reads: toolReads },
    limits: { memory: options.memoryLimit ?? defaults.memoryLimit, seconds: options.timeLimit },
    secondsPerAction: defaults.timeLimit + (options.timeLimit ?? defaults.timeLimit),
  });
  try {
    await session.connect();
  } catch (error) {
    await session.close();
    throw error;
  }
  return session;
}
