// The disk as one build sees it. Every look is remembered with the file's stamp, so that we can tell
// whether a file changed under a running tool, and next time whether anything changed at all.
import { readdirSync, readFileSync, realpathSync, type Stats, statSync } from "node:fs";
import { type Digest, digestOfFile } from "./digest.ts";
import { errorMessage, InputError } from "./errors.ts";

/** A file's identity, size and times. */
export type Stamp = string;
export type KnownDigests = Record<string, readonly [Stamp, Digest]>;

interface Sight {
  readonly stamp: Stamp;
  readonly kind: "file" | "folder" | "other" | "absent";
  readonly size: number;
  /** From this time on, a further write is sure to change the stamp. */
  readonly settledAt: number;
  readonly seenAt: number;
}

function statOrNothing(path: string): Stats | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

function stampOf(stats: Stats | undefined): Stamp {
  return stats ? `${stats.dev}:${stats.ino}:${stats.size}:${stats.mtimeMs}:${stats.ctimeMs}` : "absent";
}

export function currentStamp(path: string): Stamp {
  return stampOf(statOrNothing(path));
}

/** Two writes within one tick of the file system's clock share a time: two seconds on coarse ones, else a jiffy. */
function settlingTime({ ctimeMs }: Stats): number {
  return ctimeMs + (ctimeMs % 1000 === 0 ? 2000 : 20);
}

const utf8 = new TextDecoder("utf-8", { fatal: true });

export class FileView {
  readonly #sights = new Map<string, Sight>();
  readonly #listings = new Map<string, ReadonlySet<string>>();
  readonly #digests = new Map<string, Digest>();
  #known: KnownDigests = {};
  #disturbed = false;

  /** Digests from an earlier run, each trusted for as long as its file keeps the stamp. */
  remember(known: KnownDigests): void {
    this.#known = { ...this.#known, ...known };
  }

  stamp(path: string): Stamp {
    return this.#see(path).stamp;
  }

  isFile(path: string): boolean {
    return this.#see(path).kind === "file";
  }

  isFolder(path: string): boolean {
    return this.#see(path).kind === "folder";
  }

  size(path: string): number {
    return this.#see(path).size;
  }

  realPath(path: string): string {
    return this.#see(path).kind === "absent" ? path : realpathSync.native(path);
  }

  /** The names in a folder; none if it is no folder. */
  list(folder: string): ReadonlySet<string> {
    let names = this.#listings.get(folder);
    if (!names) {
      names = new Set(this.isFolder(folder) ? this.#reading(folder, () => readdirSync(folder).sort()) : []);
      this.#listings.set(folder, names);
    }
    return names;
  }

  bytes(path: string): Buffer {
    return this.#reading(path, () => readFileSync(path));
  }

  text(path: string): string {
    const bytes = this.bytes(path);
    try {
      return utf8.decode(bytes);
    } catch {
      throw new InputError(`'${path}' is not UTF-8 text; save it as UTF-8`);
    }
  }

  digest(path: string): Digest {
    let digest = this.#digests.get(path);
    if (!digest) {
      const known = this.#known[path];
      digest = known?.[0] === this.stamp(path) ? known[1] : this.#reading(path, () => digestOfFile(path));
      this.#digests.set(path, digest);
    }
    return digest;
  }

  /** Whether a tool that started at this time, and has ended, is sure to have read what this view shows. */
  heldStillSince(path: string, time: number): boolean {
    const sight = this.#see(path);
    const still = sight.settledAt <= Math.min(time, sight.seenAt) && currentStamp(path) === sight.stamp;
    if (!still) this.#disturbed = true;
    return still;
  }

  /** Says that the build depended on something that no stamp shows. */
  distrust(): void {
    this.#disturbed = true;
  }

  /** Everything that was looked at, or nothing if equal stamps would not prove equal contents. */
  stamps(): Record<string, Stamp> | undefined {
    const sights = [...this.#sights];
    if (this.#disturbed || sights.some(([, sight]) => sight.settledAt > sight.seenAt)) return undefined;
    return Object.fromEntries(sights.map(([path, sight]) => [path, sight.stamp]));
  }

  knownDigests(): KnownDigests {
    const known = { ...this.#known };
    for (const [path, digest] of this.#digests) {
      const sight = this.#see(path);
      if (sight.settledAt <= sight.seenAt) known[path] = [sight.stamp, digest];
    }
    return known;
  }

  #see(path: string): Sight {
    let sight = this.#sights.get(path);
    if (!sight) {
      const seenAt = Date.now();
      const stats = statOrNothing(path);
      const kind = !stats ? "absent" : stats.isFile() ? "file" : stats.isDirectory() ? "folder" : "other";
      const settledAt = stats ? settlingTime(stats) : 0;
      sight = { stamp: stampOf(stats), kind, size: stats?.size ?? 0, settledAt, seenAt };
      this.#sights.set(path, sight);
    }
    return sight;
  }

  #reading<T>(path: string, read: () => T): T {
    // The stamp comes first: taken after the read, it could vouch for contents that we never saw.
    this.#see(path);
    try {
      return read();
    } catch (error) {
      throw new InputError(`cannot read '${path}' (${errorMessage(error)})`);
    }
  }
}
