// Progress as plain lines, for logs: one for each step of a library, and one now and then for its compiles.
import type { BuildEvent } from "../index.ts";
import { Messages } from "./messages.ts";
import type { Reporter } from "./reporter.ts";

export interface ReportOptions {
  readonly verbose?: boolean;
  readonly explain?: boolean;
}

const quietMilliseconds = 5000;

export class PlainReporter implements Reporter {
  readonly #options: ReportOptions;
  readonly #write: (text: string) => unknown;
  readonly #messages = new Messages();
  #total = 0;
  #done = 0;
  #lastLineAt = Date.now();

  constructor(options: ReportOptions, write = (text: string): unknown => process.stderr.write(text)) {
    this.#options = options;
    this.#write = write;
  }

  report(event: BuildEvent): void {
    if (event.type === "planned") this.#total = event.libraries.reduce((sum, { actions }) => sum + actions, 0);
    const text =
      (event.type === "action" ? this.#progress(event) : "") + this.#messages.for(event, this.#options.verbose);
    if (text) this.#write(text);
  }

  finish(): void {}

  #progress({ action, status, reason, remote }: Extract<BuildEvent, { type: "action" }>): string {
    this.#total = Math.max(this.#total, ++this.#done);
    const isWholeLibrary = action.subject === action.library;
    const isDue =
      isWholeLibrary || reason || this.#options.verbose || Date.now() - this.#lastLineAt > quietMilliseconds;
    if (status !== "run" || !isDue) return "";
    this.#lastLineAt = Date.now();
    const what = isWholeLibrary ? action.kind : `${action.kind} ${action.subject}`;
    return `[${this.#done}/${this.#total}] ${action.library}: ${what}${remote ? " (remote)" : ""}${reason ? `: ${reason}` : ""}\n`;
  }
}
