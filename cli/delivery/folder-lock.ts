// Lets one process at a time change a folder. The kernel holds the lock, so a killed build leaves none behind.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, openSync } from "node:fs";
import { InterruptedError } from "../support/errors.ts";

/** `work` is told whether the lock was had: some network disks give none. */
export async function whileLocked<T>(
  folder: string,
  signal: AbortSignal | undefined,
  work: (isLocked: boolean) => T,
): Promise<T> {
  const descriptor = openSync(folder, "r");
  try {
    // Node has no flock(2). The lock belongs to the open folder, which we still hold when the program has ended.
    const child = spawn("flock", ["3"], {
      stdio: ["ignore", "ignore", "ignore", descriptor],
      env: { PATH: `/usr/bin:/bin:${process.env.PATH}` },
      signal,
    });
    const [status] = (await once(child, "exit").catch(() => [])) as unknown[];
    if (signal?.aborted) throw new InterruptedError();
    return work(status === 0);
  } finally {
    closeSync(descriptor);
  }
}
