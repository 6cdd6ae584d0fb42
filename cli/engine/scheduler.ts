// Hands ready actions to a runner, longest path first, within the slots and the memory at hand.
// It knows nothing of caches or processes.
import { setImmediate } from "node:timers/promises";
import type { Action } from "./action.ts";
import type { Outcome, Runner } from "./runner.ts";

interface QueuedAction {
  readonly action: Action;
  /** The seconds from its start to the end of the build, along the longest path. */
  readonly priority: number;
  readonly resolve: (outcome: Outcome | undefined) => void;
  readonly reject: (error: unknown) => void;
}

export interface Capacity {
  readonly slots: number;
  /** Bytes. One action may always run, whatever it needs. */
  readonly memory: number;
}

/** A group is looked for among this many of the most urgent jobs, so that a pick costs the same in any build. */
const lookAhead = 4096;
const largeGroup = 8;

export class Scheduler {
  readonly #runner: Runner;
  readonly #capacity: Capacity;
  readonly #onStart: (action: Action) => void;
  /** The most urgent last. */
  #ready: QueuedAction[] = [];
  #sorted = true;
  #waking = false;
  #stopped = false;
  #running = 0;
  #memoryInUse = 0;

  constructor(runner: Runner, capacity: Capacity, onStart: (action: Action) => void) {
    this.#runner = runner;
    this.#capacity = capacity;
    this.#onStart = onStart;
  }

  /** Gives no outcome if the scheduler stops first. */
  submit(action: Action, priority: number): Promise<Outcome | undefined> {
    return new Promise((resolve, reject) => this.#enqueue({ action, priority, resolve, reject }));
  }

  /** Lets running actions end, and starts no more. */
  stop(): void {
    this.#stopped = true;
    for (const job of this.#ready.splice(0)) job.resolve(undefined);
  }

  #enqueue(job: QueuedAction): void {
    if (this.#stopped) return job.resolve(undefined);
    this.#ready.push(job);
    this.#sorted = false;
    this.#wake();
  }

  /** Waits a turn of the event loop, so that all that one result has made ready is there to choose from. */
  #wake(): void {
    if (this.#waking) return;
    this.#waking = true;
    void setImmediate().then(() => {
      this.#waking = false;
      this.#fillSlots();
    });
  }

  #fillSlots(): void {
    if (!this.#sorted) this.#ready.sort((a, b) => a.priority - b.priority);
    this.#sorted = true;
    while (this.#running < this.#capacity.slots) {
      const jobs = this.#pick();
      if (jobs.length === 0) break;
      void this.#run(jobs);
    }
  }

  #pick(): QueuedAction[] {
    const room = this.#running === 0 ? Infinity : this.#capacity.memory - this.#memoryInUse;
    const first = this.#ready.findLastIndex(({ action }) => (action.memory ?? 0) <= Math.max(room, 0));
    if (first < 0) return [];
    const jobs = this.#ready.splice(first, 1);
    const grouping = this.#runner.grouping?.(jobs[0]!.action);
    if (!grouping) return jobs;
    // No more than a fair share, or the other slots would stand idle at the end.
    const limit = Math.min(grouping.limit, Math.ceil((this.#ready.length + 1) / this.#capacity.slots));
    for (let index = first - 1; index >= Math.max(0, first - lookAhead) && jobs.length < limit; index--) {
      if (this.#runner.grouping!(this.#ready[index]!.action)?.group === grouping.group)
        jobs.push(...this.#ready.splice(index, 1));
    }
    return jobs;
  }

  async #run(jobs: readonly QueuedAction[]): Promise<void> {
    const actions = jobs.map(({ action }) => action);
    const memory = actions[0]!.memory ?? 0;
    this.#running++;
    this.#memoryInUse += memory;
    try {
      actions.forEach((action) => this.#onStart(action));
      const outcomes = await this.#runner.run(actions).finally(() => {
        this.#running--;
        this.#memoryInUse -= memory;
      });
      // Taking in a large group's results takes long, so its slot gets new work first.
      if (jobs.length >= largeGroup) {
        this.#fillSlots();
        await setImmediate();
      }
      jobs.forEach((job, index) => (outcomes[index] ? job.resolve(outcomes[index]) : this.#enqueue(job)));
    } catch (error) {
      for (const job of jobs) job.reject(error);
    }
    this.#wake();
  }
}
