// The answer of a build that had nothing to do, with the stamp of every file that it looked at. While all
// stamps hold, the same request gets that answer without a description being read. Keep its imports light.
import { currentStamp, type Stamp } from "../disk/file-view.ts";
import { cacheFolder, Store } from "../store/store.ts";
import { isReadByCMake } from "../support/cmake-environment.ts";
import { type Digest, digestOf } from "../support/digest.ts";
import { packageRoot } from "../support/package-root.ts";
import type { BuildEvent, BuildResult } from "./events.ts";
import type { BuildOptions } from "./options.ts";

export interface Snapshot {
  readonly stamps: Record<string, Stamp>;
  /** Notes, warnings and cached diagnostics, to be shown again. */
  readonly events: readonly BuildEvent[];
  readonly result: BuildResult;
}

const consulted = ["PATH", "LD_LIBRARY_PATH", "HOME", "XDG_DATA_HOME", "SOURCE_DATE_EPOCH", "CLCFORGE_PLAIN"];

export function snapshotKey(options: BuildOptions): Digest {
  // Only a valid request has a snapshot, so an option that changes no result is left out only if it is valid.
  const { jobs, keepGoing, explain, signal, onEvent, ...deciding } = options;
  const areValid = [
    jobs === undefined || (Number.isInteger(jobs) && jobs > 0),
    [keepGoing, explain].every((flag) => typeof (flag ?? false) === "boolean"),
    signal === undefined || signal instanceof AbortSignal,
    onEvent === undefined || typeof onEvent === "function",
  ];
  const keys = Object.entries(deciding).flatMap(([key, value]) => (value === undefined ? [] : key));
  const request = [deciding, keys, areValid];
  const environment = Object.entries(process.env)
    .filter(([name]) => consulted.includes(name) || isReadByCMake(name))
    .sort();
  const code = [packageRoot, currentStamp(`${packageRoot}/dist/clcforge.js`)];
  return digestOf(JSON.stringify(["snapshot", code, request, process.cwd(), environment]));
}

export function currentSnapshot(key: Digest, cacheDir: string | undefined): Snapshot | undefined {
  const snapshot = new Store(cacheFolder(cacheDir), () => undefined).readRecord<Snapshot>(key);
  return snapshot && Object.entries(snapshot.stamps).every(([path, stamp]) => currentStamp(path) === stamp)
    ? snapshot
    : undefined;
}
