// The cache folder: blobs named by their digest, and sealed records named by a key. It knows nothing of what they mean.
// Whatever is damaged reads as absent, and a store that cannot be written only costs time.
import { closeSync, copyFileSync, mkdirSync, openSync, readFileSync, utimesSync, writeFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { sweep } from "../disk/leftovers.ts";
import { xdgFolder } from "../disk/paths.ts";
import { statOrNothing } from "../disk/stamp.ts";
import { partialPrefix, replaceFrom } from "../disk/write-file.ts";
import { type Digest, digestOf, digestOfFile, digestOfOpenFile } from "../support/digest.ts";
import { errorCode, errorMessage, InputError } from "../support/errors.ts";
import { bytesOf } from "../support/size.ts";
import { bytesOnDisk, type CacheEntry, entriesIn, type EntryKind, evict, totalBytes } from "./eviction.ts";

/** Raise it when the meaning of any record changes: the older folder is then never read. */
const layout = "v1";

const defaultLimit = 2 * 2 ** 30;
/** A full cache is cut to this share of its limit, so that the next builds need not walk it again. */
const shareKept = 0.8;
const minute = 60_000;
/** An entry's time is its last use, to within this much: builds in quick succession write no times. */
const useResolution = 10 * minute;
/** The running total misses what killed builds wrote last, and what two builds added at the same moment. */
const recountAfter = 24 * 60 * minute;
const bytesBetweenTallies = 16 * 2 ** 20;

/** Spares each build a walk through the whole folder. */
interface SizeTally {
  readonly bytes: number;
  readonly countedAt: number;
}

const tallyKey = digestOf("tally");

export function cacheFolder(chosen: string | undefined): string {
  return resolve(chosen || process.env.CLCFORGE_CACHE_DIR || xdgFolder("XDG_CACHE_HOME", ".cache"));
}

export function cacheLimit(): number {
  const text = process.env.CLCFORGE_CACHE_SIZE;
  const limit = text ? bytesOf(text) : defaultLimit;
  if (limit === undefined)
    throw new InputError(`CLCFORGE_CACHE_SIZE: expected a size such as 512M or 8G, not '${text}'`);
  return limit;
}

export class Store {
  readonly folder: string;
  /** All that it writes lies under this. */
  readonly root: string;
  readonly #partials: string;
  readonly #limit = cacheLimit();
  readonly #warn: (message: string) => void;
  #writable = true;
  #untallied = 0;

  constructor(folder: string, warn: (message: string) => void) {
    this.folder = folder;
    this.root = `${folder}/${layout}`;
    this.#partials = `${this.root}/partial`;
    this.#warn = warn;
  }

  /** A store that holds nothing and takes nothing. */
  static none(): Store {
    const store = new Store("/dev/null", () => undefined);
    store.#writable = false;
    return store;
  }

  readBlob(digest: Digest): Buffer | undefined {
    const data = this.#read("blobs", digest);
    return data && digestOf(data) === digest ? data : undefined;
  }

  /** For the caller to close. A prune cannot take it from then on. */
  openBlob(digest: Digest): number | undefined {
    let file: number | undefined;
    const isWhole = this.#use("blobs", digest, (path) => digestOfOpenFile((file = openSync(path, "r"))) === digest);
    if (!isWhole && file !== undefined) closeSync(file);
    return isWhole ? file : undefined;
  }

  writeBlob(data: string | Uint8Array, digest: Digest = digestOf(data)): Digest {
    this.#add("blobs", digest, data.length, (partial) => writeFileSync(partial, data));
    return digest;
  }

  /** Never holds the file in memory: a build makes dozens of 10 MB each. */
  copyBlob(path: string, size: number): Digest {
    const digest = digestOfFile(path);
    this.#add("blobs", digest, size, (partial) => copyFileSync(path, partial));
    return digest;
  }

  readRecord<T>(key: Digest): T | undefined {
    const text = this.#read("records", key)?.toString();
    if (text === undefined) return undefined;
    const body = text.slice(key.length);
    return text.startsWith(seal(key, body)) ? (JSON.parse(body) as T) : undefined;
  }

  writeRecord(key: Digest, value: unknown): void {
    const text = sealed(key, value);
    this.#add("records", key, text.length, (partial) => writeFileSync(partial, text));
  }

  /** Called when a build has written its results. Brings the store back under its limit. */
  close(): void {
    const tally = this.#tally();
    const isRecent = tally && Math.abs(Date.now() - tally.countedAt) < recountAfter;
    if (isRecent && tally.bytes <= this.#limit) return sweep(this.#partials, partialPrefix);
    const entries = this.entries();
    this.prune(totalBytes(entries) > this.#limit || isRecent ? this.#limit * shareKept : this.#limit, entries);
  }

  entries(): CacheEntry[] {
    return entriesIn(this.root).filter(({ name }) => name !== tallyKey);
  }

  /** Gives the entries that remain. */
  prune(limit: number, entries: readonly CacheEntry[] = this.entries()): readonly CacheEntry[] {
    sweep(this.#partials, partialPrefix);
    const kept = evict(entries, limit);
    if (entries.length > 0) this.#writeTally({ bytes: totalBytes(kept), countedAt: Date.now() });
    return kept;
  }

  /** Undefined if the store has not been counted. */
  #tally(): SizeTally | undefined {
    const before = this.readRecord<SizeTally>(tallyKey);
    const now = before && { ...before, bytes: before.bytes + this.#untallied };
    this.#untallied = 0;
    if (now && now.bytes !== before.bytes) this.#writeTally(now);
    return now;
  }

  #writeTally(tally: SizeTally): void {
    this.#write("records", tallyKey, (partial) => writeFileSync(partial, sealed(tallyKey, tally)));
  }

  #path(kind: EntryKind, name: Digest): string {
    return `${this.root}/${kind}/${name.slice(0, 2)}/${name}`;
  }

  #read(kind: EntryKind, name: Digest): Buffer | undefined {
    return this.#use(kind, name, (path) => readFileSync(path));
  }

  #use<T>(kind: EntryKind, name: Digest, read: (path: string) => T): T | undefined {
    const path = this.#path(kind, name);
    // A cold build misses thousands of times, and an exception costs more than this look.
    const stats = statOrNothing(path);
    if (!stats?.isFile()) return undefined;
    let data: T | undefined;
    try {
      data = read(path);
      const now = Date.now();
      if (Math.abs(now - stats.mtimeMs) > useResolution) utimesSync(path, now / 1000, now / 1000);
    } catch {
      // A prune took it, or the store is read-only.
    }
    return data;
  }

  #add(kind: EntryKind, name: Digest, size: number, create: (partial: string) => void): void {
    if (!this.#write(kind, name, create)) return;
    this.#untallied += bytesOnDisk(size);
    if (this.#untallied > bytesBetweenTallies) this.#tally();
  }

  #write(kind: EntryKind, name: Digest, create: (partial: string) => void): boolean {
    if (!this.#writable) return false;
    const path = this.#path(kind, name);
    const write = (): void => replaceFrom(this.#partials, path, create);
    try {
      try {
        write();
      } catch (error) {
        if (errorCode(error) !== "ENOENT") throw error;
        for (const folder of [this.#partials, dirname(path)]) mkdirSync(folder, { recursive: true });
        write();
      }
    } catch (error) {
      this.#writable = false;
      this.#warn(
        `cannot write to the cache '${this.folder}' (${errorMessage(error)}); choose another with --cache-dir`,
      );
    }
    return this.#writable;
  }
}

/** Covers the key too, so that a whole record under the wrong name is refused. */
function seal(key: Digest, body: string): Digest {
  return digestOf(key + body);
}

function sealed(key: Digest, value: unknown): string {
  const body = JSON.stringify(value);
  return seal(key, body) + body;
}
