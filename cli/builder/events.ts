// What a build tells its caller, while it runs and when it ends. Paths in them are the user's real ones.
import type { Comparison } from "../inspect/compare.ts";
import { BuildError } from "../support/errors.ts";

export interface ActionInfo {
  /** An action has the same id in every build. */
  readonly id: string;
  /** generate, compile, assemble, link, archive, opt, translate, step or check. */
  readonly kind: string;
  /** The source or the library that it works on. */
  readonly subject: string;
  readonly library: string;
  /** A guess of its seconds, for progress bars. */
  readonly estimate: number;
}

export interface ActionEnd {
  readonly type: "action";
  readonly action: ActionInfo;
  readonly status: "run" | "cached" | "failed";
  /** Whether it ran on a worker, or was found in the remote cache. */
  readonly remote?: boolean;
  /** What the tool printed, now or when its result was cached. */
  readonly diagnostics: string;
  /** The rest is for an action that ran. */
  readonly command?: readonly string[];
  readonly startedAt?: number;
  readonly seconds?: number;
  readonly reason?: string;
  readonly failure?: string;
}

export interface LibraryWork {
  readonly name: string;
  readonly actions: number;
  readonly estimate: number;
}

/** The hits are among a result's `actions.cached`, and the runs among its `actions.run`. */
export interface RemoteCounts {
  readonly localHits: number;
  readonly remoteHits: number;
  readonly remoteRuns: number;
  /** These two count the bytes of files, and not the protocol's overhead. */
  readonly bytesUploaded: number;
  readonly bytesDownloaded: number;
}

/** The longest chain of actions that ran for a library and waited for each other, by their ids. */
export interface CriticalPath {
  readonly actions: readonly string[];
  readonly seconds: number;
}

export type BuildEvent =
  | { readonly type: "note" | "warning"; readonly message: string }
  | { readonly type: "planned"; readonly libraries: readonly LibraryWork[]; readonly jobs: number }
  | { readonly type: "started"; readonly action: ActionInfo }
  | ActionEnd
  /** The totals so far: after each action, and at the end. */
  | { readonly type: "remote"; readonly counts: RemoteCounts }
  | {
      readonly type: "library";
      readonly name: string;
      readonly delivered: boolean;
      readonly criticalPath?: CriticalPath;
    };

export interface BuildOutput {
  readonly target: string;
  readonly library: string;
  readonly path: string;
  readonly sha256: string;
  /** The paths of its aliases. */
  readonly aliases: readonly string[];
}

export interface LibraryChange {
  readonly library: string;
  readonly path: string;
  /** How the new library differs from the one that it replaced. */
  readonly comparison: Comparison;
}

export interface BuildResult {
  /** The libclc release, if the tree is one. */
  readonly release?: string;
  readonly toolchain: { readonly version: string; readonly clang: string };
  readonly actions: { readonly run: number; readonly cached: number };
  /** If a remote cache or executor was named. */
  readonly remote?: RemoteCounts;
  readonly outputs: readonly BuildOutput[];
  /** With `diff`, for each library that was there before. */
  readonly changes?: readonly LibraryChange[];
}

/** A tool or a check failed. `result` holds what was delivered all the same. */
export class BuildFailedError extends BuildError {
  readonly result: BuildResult;
  readonly failures: readonly ActionEnd[];

  constructor(message: string, result: BuildResult, failures: readonly ActionEnd[]) {
    super(message);
    this.result = result;
    this.failures = failures;
  }
}
