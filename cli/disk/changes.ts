// What has changed on the disk since a view of it was taken, as far as it could matter to whoever took it.
import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import type { FileView, Sight } from "./file-view.ts";
import { entryOf, realPlace } from "./paths.ts";
import { identityIn } from "./stamp.ts";

export interface Change {
  readonly path: string;
  /** It was a file and still is one. Any other change may alter which files there are. */
  readonly isEdit: boolean;
}

/** What editors keep beside a file. One that a build has asked for by name counts all the same. */
const editorsOwn = /^\.|~$|^#.*#$|^4913$/;

/** `later` is from `view.lookAgain()`. */
export function changesBetween(view: FileView, later: FileView): Change[] {
  return [...later.sights].flatMap(([path, { stamp, kind }]): Change | Change[] => {
    const sight = view.sights.get(path)!;
    if (sight.stamp === stamp || view.isOnlyGlanced(path)) return [];
    if (kind === "file" && sight.kind === kind) return sight.isUsed ? { path, isEdit: true } : [];
    if (kind !== "folder" || sight.kind !== kind || identityIn(sight.stamp) !== identityIn(stamp))
      return { path, isEdit: false };
    const none = new Set<string>();
    const [before, now] = [view.listed(path) ?? none, later.listed(path) ?? none];
    return [...before, ...now]
      .filter((name) => before.has(name) !== now.has(name) && !editorsOwn.test(name))
      .map((name) => ({ path: join(path, name), isEdit: false }));
  });
}

/** A header is first seen after the tool has read it, so a write in between shows only in its time. */
export function writtenSince(view: FileView, time: number): Change[] {
  // A time in the future would count for ever.
  const isRecent = ({ settledAt }: Sight): boolean => settledAt > time && settledAt < Date.now() + 2000;
  return [...view.sights]
    .filter(([, sight]) => sight.kind === "file" && sight.isUsed && isRecent(sight))
    .map(([path]) => ({ path, isEdit: false }));
}

const homes = new WeakMap<Sight, readonly string[]>();

/** The real folders in which any of those changes would show. */
export function foldersOf(view: FileView): string[] {
  const existing = (path: string): string => (existsSync(path) ? path : existing(dirname(path)));
  const folders = [...view.sights].flatMap(([path, sight]) => {
    if (view.isOnlyGlanced(path)) return [];
    if (!homes.has(sight)) {
      const real = realPlace(path);
      const isLink = real !== path && real !== entryOf(path);
      const own = sight.kind === "folder" ? real : dirname(real);
      homes.set(sight, isLink ? [own, realPlace(dirname(path))] : [own]);
    }
    return homes.get(sight)!;
  });
  // Asked anew each time: a missing file's folder may be made long before the file.
  return [...new Set(folders)].map(existing);
}
