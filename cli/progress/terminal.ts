// Progress on a terminal: a listr2 line for each library. One task an action would cost more than the build.
import type { BuildEvent, LibraryWork, RemoteCounts } from "../index.ts";
import { Messages } from "./messages.ts";
import { remoteLine } from "./remote-counts.ts";
import type { Reporter } from "./reporter.ts";

const barWidth = 20;
const redrawMilliseconds = 100;

class Line {
  readonly work: LibraryWork;
  readonly ended: Promise<boolean>;
  end: (delivered: boolean) => void = () => undefined;
  done = 0;
  /** Of its estimate, in seconds. */
  left: number;
  /** By action, when it started and how long it should take. */
  readonly running = new Map<string, { at: number; estimate: number; kind: string }>();

  constructor(work: LibraryWork) {
    this.work = work;
    this.left = work.estimate;
    this.ended = new Promise((resolve) => (this.end = resolve));
  }

  /** `pace` is real seconds for each estimated one. */
  title(nameWidth: number, pace: number, isOver: boolean): string {
    const { name, actions, estimate } = this.work;
    const running = [...this.running.values()];
    const underWay = Math.max(
      0,
      ...running.map((action) => Math.min(action.estimate * 0.95, (Date.now() - action.at) / 1000 / pace)),
    );
    const left = this.done >= actions ? 0 : Math.max(0, this.left - underWay);
    const filled = Math.round(barWidth * (1 - Math.min(1, left / (estimate || 1))));
    const state = isOver
      ? ""
      : `  ${running[0]?.kind ?? "waiting"}, about ${Math.max(1, Math.round(left * pace))} s left`;
    return `${name.padEnd(nameWidth)} ${"█".repeat(filled)}${"░".repeat(barWidth - filled)} ${this.done}/${Math.max(actions, this.done)}${state}`;
  }
}

export class TerminalReporter implements Reporter {
  readonly #messages = new Messages();
  readonly #lines = new Map<string, Line>();
  readonly #spent = { real: 1, estimated: 1 };
  #drawing: Promise<void> | undefined;
  #heldBack = "";
  #remote: RemoteCounts | undefined;

  report(event: BuildEvent): void {
    const text = this.#messages.for(event);
    if (this.#drawing) this.#heldBack += text;
    else if (text) process.stderr.write(text);
    if (event.type === "planned") for (const work of event.libraries) this.#lines.set(work.name, new Line(work));
    else if (event.type === "remote") this.#remote = event.counts;
    else if (event.type === "library") this.#lines.get(event.name)?.end(event.delivered);
    else if (event.type === "started") {
      const { id, library, estimate, kind } = event.action;
      this.#lines.get(library)?.running.set(id, { at: Date.now(), estimate, kind });
      // A build that runs nothing draws nothing, and need not load listr2.
      this.#drawing ??= this.#draw();
    } else if (event.type === "action") this.#count(event);
  }

  async finish(): Promise<void> {
    for (const line of this.#lines.values()) line.end(false);
    await this.#drawing;
    process.stderr.write(this.#heldBack);
  }

  #count({ action, seconds }: Extract<BuildEvent, { type: "action" }>): void {
    const line = this.#lines.get(action.library);
    if (!line) return;
    const estimate = line.running.get(action.id)?.estimate ?? action.estimate;
    line.running.delete(action.id);
    line.done++;
    line.left -= estimate;
    if (seconds === undefined) return;
    this.#spent.real += seconds;
    this.#spent.estimated += estimate;
  }

  async #draw(): Promise<void> {
    const { Listr, ListrLogger, ProcessOutput } = await import("listr2");
    const nameWidth = Math.max(...[...this.#lines.keys()].map((name) => name.length));
    const title = (line: Line, isOver = false): string =>
      line.title(nameWidth, this.#spent.real / this.#spent.estimated, isOver);
    const logger = new ListrLogger({
      useIcons: false,
      processOutput: new ProcessOutput(process.stderr, process.stderr, { dump: [], leaveEmptyLine: false }),
    });
    const tasks = [...this.#lines.values()].map((line) => ({
      title: title(line),
      task: async (_: unknown, task: { title: string }): Promise<void> => {
        const timer = setInterval(() => (task.title = title(line)), redrawMilliseconds);
        const delivered = await line.ended;
        clearInterval(timer);
        task.title = title(line, true);
        if (!delivered) throw new Error(`${task.title}  not built`);
      },
    }));
    const remoteTask = async (_: unknown, task: { title: string }): Promise<void> => {
      const timer = setInterval(() => (task.title = remoteLine(this.#remote!)), redrawMilliseconds);
      await Promise.all([...this.#lines.values()].map(({ ended }) => ended));
      clearInterval(timer);
      task.title = remoteLine(this.#remote!);
    };
    if (this.#remote) tasks.push({ title: remoteLine(this.#remote), task: remoteTask });
    // listr2 asks standard output whether it is a terminal, and ours is standard error.
    const options = { concurrent: true, exitOnError: false, registerSignalListeners: false, forceTTY: true };
    await new Listr(tasks, { ...options, rendererOptions: { logger } }).run();
  }
}
