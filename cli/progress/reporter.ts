import type { BuildEvent } from "../index.ts";

/** Shows a build's events in one way. */
export interface Reporter {
  report(event: BuildEvent): void;
  /** Called once, however the build ends. */
  finish(): Promise<void> | void;
}
