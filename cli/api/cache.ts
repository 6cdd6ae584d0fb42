// The cache's size. Keep its imports light: every command loads it.
import { sweepTemporaryFolders } from "../disk/temporary.ts";
import { refuseUnknownKeys } from "../options/refusals.ts";
import { type CacheEntry, totalBytes } from "../store/eviction.ts";
import { cacheFolder, cacheLimit, Store } from "../store/store.ts";
import { InputError } from "../support/errors.ts";

export interface CacheOptions {
  readonly cacheDir?: string;
}

export interface PruneOptions extends CacheOptions {
  /** The bytes to keep at most; the cache's limit by default. 0 empties it. */
  readonly maxSize?: number;
}

export interface CacheStats {
  readonly folder: string;
  readonly files: number;
  /** On the disk, in whole blocks. */
  readonly bytes: number;
  /** CLCFORGE_CACHE_SIZE, or 2 GiB. */
  readonly limit: number;
}

export interface PruneResult extends CacheStats {
  readonly removed: { readonly files: number; readonly bytes: number };
}

function statsOf({ folder }: Store, entries: readonly CacheEntry[]): CacheStats {
  return { folder, files: entries.length, bytes: totalBytes(entries), limit: cacheLimit() };
}

/** Checked by hand: these functions are synchronous, and zod is too heavy for every command to load. */
function openStore(options: PruneOptions): Store {
  refuseUnknownKeys("cachePrune", options);
  const { cacheDir = "", maxSize = 0 } = options;
  if (typeof cacheDir !== "string") throw new InputError("cacheDir: expected a string");
  if (typeof maxSize !== "number" || !(maxSize >= 0))
    throw new InputError(`maxSize: expected a number of bytes, not '${maxSize}'`);
  return new Store(cacheFolder(cacheDir), () => undefined);
}

export function cacheStats(options: CacheOptions = {}): CacheStats {
  const store = openStore(options);
  return statsOf(store, store.entries());
}

/** Removes the least recently used entries, and what killed runs left behind. Safe while builds run. */
export function pruneCache(options: PruneOptions = {}): PruneResult {
  const store = openStore(options);
  const { maxSize = cacheLimit() } = options;
  sweepTemporaryFolders();
  const entries = store.entries();
  const [before, after] = [statsOf(store, entries), statsOf(store, store.prune(maxSize, entries))];
  if (after.bytes > maxSize)
    throw new InputError(`cannot remove files from the cache '${store.folder}'; check who may write to it`);
  return { ...after, removed: { files: before.files - after.files, bytes: before.bytes - after.bytes } };
}
