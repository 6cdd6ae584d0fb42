// The cache folder: blobs named by their digest, and sealed records named by a key. It knows nothing of what they mean.
// Whatever is damaged reads as absent, and a store that cannot be written only costs time.
import { existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { type Digest, digestOf } from "./digest.ts";
import { errorMessage } from "./errors.ts";
import { writeWhole } from "./write-file.ts";

/** Raise it when the meaning of any record changes: the older folder is then never read. */
const layout = "v1";

export function cacheFolder(chosen: string | undefined): string {
  const { CLCFORGE_CACHE_DIR, XDG_CACHE_HOME } = process.env;
  return resolve(chosen || CLCFORGE_CACHE_DIR || join(XDG_CACHE_HOME || join(homedir(), ".cache"), "clcforge"));
}

export class Store {
  readonly folder: string;
  readonly #warn: (message: string) => void;
  #writable = true;

  constructor(folder: string, warn: (message: string) => void) {
    this.folder = folder;
    this.#warn = warn;
  }

  readBlob(digest: Digest): Buffer | undefined {
    const data = this.#read("blobs", digest);
    return data && digestOf(data) === digest ? data : undefined;
  }

  writeBlob(data: string | Uint8Array, digest: Digest = digestOf(data)): Digest {
    this.#write("blobs", digest, data);
    return digest;
  }

  readRecord<T>(key: Digest): T | undefined {
    const text = this.#read("records", key)?.toString();
    if (text === undefined) return undefined;
    const body = text.slice(key.length);
    return text.startsWith(seal(key, body)) ? (JSON.parse(body) as T) : undefined;
  }

  writeRecord(key: Digest, value: unknown): void {
    const body = JSON.stringify(value);
    this.#write("records", key, seal(key, body) + body);
  }

  /** Called when a build has written its results. */
  close(): void {}

  #path(kind: string, name: Digest): string {
    return `${this.folder}/${layout}/${kind}/${name.slice(0, 2)}/${name}`;
  }

  #read(kind: string, name: Digest): Buffer | undefined {
    const path = this.#path(kind, name);
    try {
      // A cold build misses thousands of times, and an exception costs more than this look.
      return existsSync(path) ? readFileSync(path) : undefined;
    } catch {
      return undefined;
    }
  }

  #write(kind: string, name: Digest, data: string | Uint8Array): void {
    if (!this.#writable) return;
    try {
      writeWhole(this.#path(kind, name), data);
    } catch (error) {
      this.#writable = false;
      this.#warn(
        `cannot write to the cache '${this.folder}' (${errorMessage(error)}); choose another with --cache-dir`,
      );
    }
  }
}

/** Covers the key too, so that a whole record under the wrong name is refused. */
function seal(key: Digest, body: string): Digest {
  return digestOf(key + body);
}
