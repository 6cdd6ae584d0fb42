import type { EngineEvent } from "../engine/engine.ts";

export class ActionCounts {
  run = 0;
  cached = 0;

  count({ type }: EngineEvent): void {
    if (type === "ran") this.run++;
    if (type === "cached") this.cached++;
  }

  add({ run, cached }: { run: number; cached: number }): void {
    this.run += run;
    this.cached += cached;
  }

  get totals(): { run: number; cached: number } {
    return { run: this.run, cached: this.cached };
  }
}
