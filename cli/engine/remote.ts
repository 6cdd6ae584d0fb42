// The seam between the engine and other machines: a cache that they share, and workers. cli/remote/ has the protocols.
// A result from there is like a cached one: its outputs stay where they are until something needs their bytes.
import type { Digest } from "../support/digest.ts";
import type { Action } from "./action.ts";
import type { Hit } from "./action-cache.ts";
import type { Outcome } from "./runner.ts";

export interface Question {
  readonly key: Digest;
  readonly outputCount: number;
  /** For an action with includes: the state, on this machine, of a header list that lies in the store. */
  readonly stateOf?: (list: Digest) => Digest | undefined;
}

/** The inputs of an action that is ready. */
export interface Files {
  digest(path: string): Digest;
  /** Undefined if it takes reading the file to know. */
  size(path: string): number | undefined;
  read(path: string): Promise<Buffer | undefined>;
}

export interface Remote {
  /** How many actions the workers may have at once. */
  readonly slots: number;
  find(question: Question): Promise<Hit | undefined>;
  /** Returns at once. A `fresh` result was made in this build. */
  offer(key: Digest, hit: Hit, fresh: boolean): void;
  /** An output's bytes, checked against the digest. */
  fetch(digest: Digest, size: number): Promise<Buffer | undefined>;
  accepts(action: Action): boolean;
  /** The outcome has `stored` unless it failed. A failure is not final: the action then runs here. */
  run(action: Action, files: Files): Promise<Outcome>;
}
