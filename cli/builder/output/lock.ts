import { whileLocked } from "../../delivery/folder-lock.ts";
import { FileView } from "../../disk/file-view.ts";
import type { Workspace } from "../workspace.ts";

/** `work` gets a view of the disk from after the lock was taken. */
export function withOutputLocked(
  { outputDir, notices: { note, warn } }: Pick<Workspace, "outputDir" | "notices">,
  signal: AbortSignal | undefined,
  work: (view: FileView) => void,
): Promise<void> {
  const onWait = (): void => note(`waiting for the lock on '${outputDir}', which another process holds`);
  return whileLocked(outputDir, { signal, onWait }, (isLocked) => {
    if (!isLocked) warn("lock", `cannot lock '${outputDir}' with flock; run one build at a time in it`);
    work(new FileView());
  });
}
