// Tells that something has happened in one of some folders. What it was, only the files' stamps can be trusted to say.
import { FSWatcher } from "chokidar";
import { once } from "node:events";
import { basename } from "node:path";
import { errorMessage, InputError } from "../support/errors.ts";

export class FolderWatcher {
  readonly #onActivity: () => void;
  readonly #watchers: FSWatcher[] = [];
  readonly #names = new Set<string>();
  readonly #folders = new Set<string>();
  /** A folder that was moved or removed is no longer watched under its name, even if another has taken it. */
  #isOutdated = false;
  #isStirred = false;
  #failure: unknown;

  constructor(onActivity: () => void) {
    this.#onActivity = onActivity;
  }

  /** Whatever happens in these folders once it has returned is told. Says whether anything may have since the last call. */
  async follow(folders: readonly string[]): Promise<boolean> {
    if (this.#isOutdated) await this.close();
    const added = new Set(folders.filter((folder) => !this.#folders.has(folder)));
    if (added.size > 0) await this.#watch(added);
    const mayHaveChanged = this.#isStirred || added.size > 0;
    this.#isStirred = false;
    if (this.#failure)
      throw new InputError(
        `cannot watch for changes (${errorMessage(this.#failure)}); raise the limits under /proc/sys/fs/inotify`,
      );
    return mayHaveChanged;
  }

  async close(): Promise<void> {
    this.#isOutdated = false;
    this.#folders.clear();
    this.#names.clear();
    await Promise.all(this.#watchers.splice(0).map((watcher) => watcher.close()));
  }

  /** chokidar says only of a watcher's first folders when it is ready. */
  async #watch(folders: ReadonlySet<string>): Promise<void> {
    for (const folder of folders) {
      this.#folders.add(folder);
      this.#names.add(basename(folder));
    }
    // A folder's raw events cover its files, which then need no watch of their own.
    const ignored = (path: string): boolean => !folders.has(path);
    const watcher = new FSWatcher({ depth: 0, ignoreInitial: true, ignorePermissionErrors: true, ignored })
      .on("raw", (event, name) => {
        this.#isStirred = true;
        this.#isOutdated ||= event === "rename" && this.#names.has(name);
        this.#onActivity();
      })
      .on("error", (error) => {
        this.#failure = error;
        this.#onActivity();
      });
    this.#watchers.push(watcher);
    await once(watcher.add([...folders]), "ready").catch(() => undefined);
    // A folder made in one of these meanwhile raised no event, and may need a watch too.
    this.#onActivity();
  }
}
