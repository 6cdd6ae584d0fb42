// One round of a watch, as its builds know it. They find it by the signal that it gave them. Keep its imports light.
import type { FileView } from "../../disk/file-view.ts";
import type { KeptBuild } from "./kept-build.ts";

/** Gives a test for the paths that a build has written so far. */
export type OwnWork = () => (path: string) => boolean;

export interface Round {
  /** Aborts only when the whole watch ends. */
  readonly lastingSignal: AbortSignal;
  /** A change to what this view has seen starts the next round, unless it is the build's own work. */
  follow(view: FileView, ownWork: OwnWork): void;
  /** The earlier round's build under this key, if its plan still holds; or else a new one. */
  keep(key: string, open: () => Promise<KeptBuild>): Promise<KeptBuild>;
}

export const rounds = new WeakMap<AbortSignal, Round>();

export function roundOf(signal: AbortSignal | undefined): Round | undefined {
  return signal && rounds.get(signal);
}
