// Measures a store's entries, and removes the least recently used. Any of them may go at any time, even under a build.
import { lstatSync, readFileSync, unlinkSync } from "node:fs";
import { namesIn } from "../disk/leftovers.ts";
import { statOrNothing } from "../disk/stamp.ts";

export type EntryKind = "blobs" | "records";

export interface CacheEntry {
  readonly kind: EntryKind;
  readonly name: string;
  readonly path: string;
  readonly bytes: number;
  readonly usedAt: number;
}

const block = 4096;

/** Most records are tiny, and each still takes a block. */
export function bytesOnDisk(size: number): number {
  return Math.ceil(size / block) * block;
}

export function totalBytes(entries: readonly CacheEntry[]): number {
  return entries.reduce((sum, { bytes }) => sum + bytes, 0);
}

/** Only files that a store would have named so: the folder may have been chosen by mistake. */
export function entriesIn(root: string): CacheEntry[] {
  return (["blobs", "records"] as const).flatMap((kind) =>
    namesIn(`${root}/${kind}`).flatMap((shard) =>
      namesIn(`${root}/${kind}/${shard}`).flatMap((name) => {
        const path = `${root}/${kind}/${shard}/${name}`;
        const stats = /^[0-9a-f]{64}$/.test(name) && name.slice(0, 2) === shard && statOrNothing(path, lstatSync);
        return stats ? { kind, name, path, bytes: bytesOnDisk(stats.size), usedAt: stats.mtimeMs } : [];
      }),
    ),
  );
}

/** A hit reads a record but not the blobs that it names, so its use counts as theirs. */
function lastMentions(entries: readonly CacheEntry[]): Map<string, number> {
  const mentions = new Map(entries.filter(({ kind }) => kind === "blobs").map(({ name }) => [name, 0]));
  for (const { kind, path, usedAt } of entries) {
    if (kind !== "records") continue;
    try {
      for (const [name] of readFileSync(path, "latin1").matchAll(/(?<=")[0-9a-f]{64}(?=")/g))
        if ((mentions.get(name) ?? Infinity) < usedAt) mentions.set(name, usedAt);
    } catch {
      // Another prune took it.
    }
  }
  return mentions;
}

/** Gives the entries that remain: within `limit` bytes, unless some could not be removed. */
export function evict(entries: readonly CacheEntry[], limit: number): readonly CacheEntry[] {
  let bytes = totalBytes(entries);
  if (bytes <= limit) return entries;
  const mentions = lastMentions(entries);
  const lastUse = ({ name, usedAt }: CacheEntry): number => Math.max(usedAt, mentions.get(name) ?? 0);
  return entries
    .toSorted((a, b) => lastUse(a) - lastUse(b))
    .filter((entry) => {
      if (bytes <= limit) return true;
      try {
        unlinkSync(entry.path);
      } catch {
        if (statOrNothing(entry.path, lstatSync)) return true;
      }
      bytes -= entry.bytes;
      return false;
    });
}
