// Tells that something has happened in one of some folders. What it was, only the files' stamps can be trusted to say.
import { type FSWatcher, watch } from "node:fs";
import { basename } from "node:path";
import { errorCode, errorMessage, InputError } from "../support/errors.ts";

/** A folder that is gone or closed to us has nothing to tell. Its parent's watch sees it come back. */
const harmless = ["ENOENT", "ENOTDIR", "EACCES", "EPERM"];

export class FolderWatcher {
  readonly #onActivity: () => void;
  readonly #watchers = new Map<string, FSWatcher | undefined>();
  readonly #names = new Set<string>();
  /** A folder that was moved or removed is no longer watched under its name, even if another has taken it. */
  #isOutdated = false;
  #isStirred = false;

  constructor(onActivity: () => void) {
    this.#onActivity = onActivity;
  }

  /** From now on, whatever happens in these folders is told. Says whether anything may have happened since the last call. */
  follow(folders: readonly string[]): boolean {
    if (this.#isOutdated) this.close();
    const added = new Set(folders.filter((folder) => !this.#watchers.has(folder)));
    for (const folder of added) {
      this.#names.add(basename(folder));
      this.#watchers.set(folder, this.#watch(folder));
    }
    // A folder that was made in one of these just now raised no event, and may need a watch too.
    if (added.size > 0) this.#onActivity();
    const mayHaveChanged = this.#isStirred || added.size > 0;
    this.#isStirred = false;
    return mayHaveChanged;
  }

  close(): void {
    for (const watcher of this.#watchers.values()) watcher?.close();
    this.#watchers.clear();
    this.#names.clear();
    this.#isOutdated = false;
  }

  #watch(folder: string): FSWatcher | undefined {
    const stir = (isOutdated: boolean): void => {
      this.#isStirred = true;
      this.#isOutdated ||= isOutdated;
      this.#onActivity();
    };
    try {
      const watcher = watch(folder, (event, name) => stir(event === "rename" && this.#names.has(name ?? "")));
      return watcher.on("error", () => stir(true));
    } catch (error) {
      if (harmless.includes(errorCode(error) ?? "")) return undefined;
      throw new InputError(
        `cannot watch for changes (${errorMessage(error)}); raise the limits under /proc/sys/fs/inotify`,
      );
    }
  }
}
