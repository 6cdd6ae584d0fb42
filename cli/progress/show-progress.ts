// Shows a build's events to a person.
import type { BuildEvent } from "../index.ts";
import { PlainReporter, type ReportOptions } from "./plain.ts";
import type { Reporter } from "./reporter.ts";
import { SummaryReporter } from "./summary.ts";
import { TerminalReporter } from "./terminal.ts";
import { TraceReporter } from "./trace.ts";

/** The one that suits standard error. */
function reporterFor(options: ReportOptions): Reporter {
  const { CI, TERM } = process.env;
  // A terminal of no size would wrap at every character, and show no line.
  const isScreen = process.stderr.isTTY && process.stderr.columns > 0 && process.stderr.rows > 0;
  const redraws = isScreen && !CI && TERM !== "dumb" && !options.verbose && !options.explain;
  return redraws ? new TerminalReporter() : new PlainReporter(options);
}

/** Runs work that gives events, and shows them. */
export async function withProgress<T>(
  options: ReportOptions & { trace?: string },
  work: (onEvent: (event: BuildEvent) => void) => Promise<T>,
): Promise<T> {
  const reporters = [reporterFor(options)];
  if (options.trace !== undefined) reporters.push(new TraceReporter(options.trace), new SummaryReporter());
  try {
    return await work((event) => reporters.forEach((reporter) => reporter.report(event)));
  } finally {
    for (const reporter of reporters) await reporter.finish();
  }
}

/** The build and each library's tests are planned one after another, and each gets a reporter of its own. */
export async function withStagedProgress<T>(
  options: ReportOptions,
  work: (onEvent: (event: BuildEvent) => void) => Promise<T>,
): Promise<T> {
  let reporter: Reporter = reporterFor(options);
  let turn = Promise.resolve();
  const show = async (event: BuildEvent): Promise<void> => {
    if (event.type === "planned") {
      await reporter.finish();
      reporter = reporterFor(options);
    }
    reporter.report(event);
  };
  try {
    return await work((event) => void (turn = turn.then(() => show(event))));
  } finally {
    await turn;
    await reporter.finish();
  }
}
