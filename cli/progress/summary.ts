// Where a build's time went: by kind of action, and its longest actions.
import type { BuildEvent } from "../index.ts";
import type { Reporter } from "./reporter.ts";
import { table } from "./table.ts";

const longestShown = 3;

export class SummaryReporter implements Reporter {
  readonly #ran: { kind: string; what: string; seconds: number }[] = [];

  report(event: BuildEvent): void {
    if (event.type !== "action" || event.seconds === undefined) return;
    const { kind, subject, library } = event.action;
    this.#ran.push({
      kind,
      what: `${kind} of ${subject}${subject === library ? "" : ` for ${library}`}`,
      seconds: event.seconds,
    });
  }

  finish(): void {
    if (this.#ran.length === 0) return;
    const total = this.#ran.reduce((sum, { seconds }) => sum + seconds, 0);
    const row = (what: string, seconds: number): string[] => [
      `${seconds.toFixed(1)} s`.padStart(8),
      `${Math.round((seconds / (total || 1)) * 100)}%`.padStart(4),
      what,
    ];
    const kinds = [...new Set(this.#ran.map(({ kind }) => kind))]
      .map((kind) => {
        const own = this.#ran.filter((action) => action.kind === kind);
        return { what: `${kind} (${own.length})`, seconds: own.reduce((sum, { seconds }) => sum + seconds, 0) };
      })
      .sort((a, b) => b.seconds - a.seconds);
    const longest = this.#ran.sort((a, b) => b.seconds - a.seconds).slice(0, longestShown);
    const rows = (list: typeof kinds): string => table(list.map(({ what, seconds }) => row(what, seconds)));
    process.stderr.write(`clcforge: the tools' time, by kind:\n${rows(kinds)}the longest:\n${rows(longest)}`);
  }
}
