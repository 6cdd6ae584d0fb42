import type { BuildResult } from "../builder/events.ts";
import type { BuildOptions } from "../builder/options.ts";
import { currentSnapshot, snapshotKey } from "../builder/snapshot.ts";
import { roundOf } from "../builder/watch/round.ts";

/**
 * Builds libraries into the output folder. It never prints or exits: progress goes to `onEvent`, and it rejects
 * with an `InputError`, a `BuildFailedError` or, once `signal` aborts, an `InterruptedError`.
 */
export async function build(options: BuildOptions = {}): Promise<BuildResult> {
  const key = snapshotKey({ ...options });
  const mayRepeat =
    !options?.signal?.aborted && typeof (options?.cacheDir ?? "") === "string" && !roundOf(options?.signal);
  const snapshot = mayRepeat ? currentSnapshot(key, options?.cacheDir) : undefined;
  if (!snapshot) {
    const [{ validOptions }, { runBuild }] = await Promise.all([
      import("./option-schemas.ts"),
      import("../builder/run-build.ts"),
    ]);
    return runBuild(await validOptions("build", options), key);
  }
  for (const event of snapshot.events) options.onEvent?.(event);
  return snapshot.result;
}
