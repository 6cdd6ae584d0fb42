// Runs work in rounds: again whenever a file that its builds have looked at changes. A watch goes round these states:
//
//   working    The work runs (#round). A change aborts it.
//   idle       The work has ended, and the watch waits for a change (the end of #round).
//   settling   Something has changed, and the watch waits until the changed files hold still (#settle).
//   preparing  The watch drops the plans that the changes outdate, and starts the next round (#prepare).
import { setTimeout } from "node:timers/promises";
import { type Change, changesBetween, foldersOf, writtenSince } from "../../disk/changes.ts";
import type { FileView } from "../../disk/file-view.ts";
import { FolderWatcher } from "../../disk/folder-watcher.ts";
import { currentStamp } from "../../disk/stamp.ts";
import { ClcforgeError, InterruptedError } from "../../support/errors.ts";
import type { KeptBuild } from "./kept-build.ts";
import { type OwnWork, type Round, rounds } from "./round.ts";

export interface WatchRound {
  /** Pass it to each build, which is then watched. It aborts when a file changes. */
  readonly signal: AbortSignal;
  /** The paths that led to this round; none for the first. */
  readonly changed: readonly string[];
}

export interface WatchOptions {
  readonly signal?: AbortSignal;
  /** A round has ended, and nothing has changed since. `error` is what it failed with. */
  readonly onIdle?: (error?: ClcforgeError) => void;
}

/** Longer than a jiffy, so that a saved file's stamp can be trusted by the time that it is read. */
const quietMilliseconds = 30;
/** A running build sees more and more folders. */
const followMilliseconds = 500;

export class Watch implements Round {
  readonly #ending = new AbortController();
  readonly lastingSignal: AbortSignal = this.#ending.signal;
  readonly #options: WatchOptions;
  readonly #views = new Map<FileView, OwnWork>();
  /** The builds that are kept between rounds. One that the current round has not asked for is dropped at its end. */
  readonly #builds = new Map<string, { build: KeptBuild; isWanted: boolean }>();
  readonly #watcher = new FolderWatcher(() => this.#wake());
  #wake = (): void => undefined;

  constructor(options: WatchOptions) {
    this.#options = options;
    rounds.set(this.lastingSignal, this);
  }

  follow(view: FileView, ownWork: OwnWork): void {
    this.#views.set(view, ownWork);
  }

  async keep(key: string, open: () => Promise<KeptBuild>): Promise<KeptBuild> {
    const build = this.#builds.get(key)?.build ?? (await open());
    this.#builds.set(key, { build, isWanted: true });
    return build;
  }

  async run(work: (round: WatchRound) => Promise<unknown>): Promise<never> {
    const { signal } = this.#options;
    const end = (): void => {
      this.#ending.abort();
      this.#wake();
    };
    signal?.addEventListener("abort", end);
    try {
      for (let changed: string[] = []; !signal?.aborted;) {
        const unseen = await this.#round(work, changed);
        await this.#settle();
        changed = this.#prepare(unseen);
      }
      throw new InterruptedError();
    } finally {
      signal?.removeEventListener("abort", end);
      this.#watcher.close();
      for (const { build } of this.#builds.values()) build.staging.remove();
    }
  }

  /** Returns once the work has ended and something has changed. Gives the changes that no stamp shows. */
  async #round(work: (round: WatchRound) => Promise<unknown>, changed: string[]): Promise<Change[]> {
    const [restart, startedAt] = [new AbortController(), Date.now()];
    rounds.set(restart.signal, this);
    let ended: { error?: unknown } | undefined;
    const working = work({ signal: restart.signal, changed })
      .then(
        () => (ended = {}),
        (error: unknown) => (ended = { error }),
      )
      .finally(() => this.#wake());
    const timer = setInterval(() => this.#wake(), followMilliseconds);
    try {
      if (await this.#changeUnless(() => ended !== undefined)) return [];
    } finally {
      clearInterval(timer);
      restart.abort();
      await working;
    }
    const unseen = this.#ofAllViews((view) => writtenSince(view, startedAt));
    if (unseen.length > 0) return unseen;
    const { error } = ended!;
    if (error !== undefined && !(error instanceof ClcforgeError)) throw error as Error;
    // A request that failed before any file was looked at cannot be mended by a save.
    if (![...this.#views.keys()].some(({ sights }) => sights.size > 0))
      throw error ?? new ClcforgeError("nothing to watch: pass the round's signal to a build", 2);
    this.#options.onIdle?.(error);
    await this.#changeUnless(() => false);
    return [];
  }

  /** Waits until a file changes, the watch ends or the condition holds. Gives false only in the last case. */
  async #changeUnless(condition: () => boolean): Promise<boolean> {
    for (;;) {
      const woken = new Promise<void>((resolve) => (this.#wake = resolve));
      const holds = condition();
      // The folders are watched before the stamps are compared, so that no change falls between the two.
      const isStirred = this.#watcher.follow([...this.#views.keys()].flatMap(foldersOf));
      if (this.lastingSignal.aborted || ((isStirred || holds) && this.#changes().length > 0)) return true;
      if (holds) return false;
      // A folder that is never still must not keep a core busy.
      await Promise.all([woken, setTimeout(quietMilliseconds)]);
    }
  }

  /** Waits out a save in several writes, or a checkout of many files. */
  async #settle(): Promise<void> {
    for (let before: string | undefined; ; await setTimeout(quietMilliseconds)) {
      const state = this.#changes()
        .map(({ path }) => path + currentStamp(path))
        .join();
      if (state === before || this.lastingSignal.aborted) return;
      before = state;
    }
  }

  #changes(): Change[] {
    return this.#ofAllViews((view) => changesBetween(view, view.lookAgain()));
  }

  #ofAllViews(find: (view: FileView) => Change[]): Change[] {
    return [...this.#views].flatMap(([view, ownWork]) => {
      const changes = find(view);
      const isOwn = changes.length > 0 ? ownWork() : undefined;
      return changes.filter(({ path }) => !isOwn!(path));
    });
  }

  /** Brings the views up to date, and drops what the changes outdate. Gives their paths. */
  #prepare(unseen: readonly Change[]): string[] {
    const seen = this.#ofAllViews((view) => {
      const later = view.lookAgain();
      const changes = changesBetween(view, later);
      view.update(later);
      return changes;
    });
    const changes = [...unseen, ...seen];
    for (const [key, { build, isWanted }] of this.#builds) {
      if (isWanted && build.outlasts(changes)) this.#builds.set(key, { build, isWanted: false });
      else if (this.#builds.delete(key)) build.staging.remove();
    }
    const kept = [...this.#builds.values()].map(({ build }) => build.workspace.view);
    for (const view of this.#views.keys()) if (!kept.includes(view)) this.#views.delete(view);
    return [...new Set(changes.map(({ path }) => path))];
  }
}
