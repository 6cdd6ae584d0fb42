// Sums up, for the builtins that differ between two libraries, their errors, sizes and times.
import { overloadsKey, type Tested } from "../../values/report/findings.ts";
import { type ChangedBuiltin, markdownSummary } from "../../values/report/markdown.ts";
import type { TestedLibrary } from "../../values/report/results.ts";
import { byStandardText } from "../../values/rules/signature.ts";
import { diff } from "../diff.ts";
import { labelOf } from "./candidates.ts";
import { sizesIn } from "./library-code.ts";
import type { Outcome, TestRun } from "./test-library.ts";
import { timeHere } from "./timing.ts";

/** The exports whose own code differs, or that reach code which does. Nothing is alike in files of two formats. */
async function differing(now: Outcome, before: Outcome, { options }: TestRun): Promise<(symbol: string) => boolean> {
  if (now.file.format !== before.file.format) return () => true;
  const { cacheDir, signal } = options;
  const { symbols, affected } = await diff(before.candidate.path, now.candidate.path, { cacheDir, signal });
  const names = new Set(
    [...symbols.filter(({ change, body }) => change !== "changed" || body), ...affected].map(({ name }) => name),
  );
  return (symbol) => names.has(symbol);
}

const lanesOf = ({ signature }: Tested): number =>
  signature.results[0]!.type.lanes + (signature.arguments[0]?.type.lanes ?? 0);

export async function summaryOf(library: TestedLibrary, now: Outcome, before: Outcome, run: TestRun): Promise<string> {
  const differs = await differing(now, before, run);
  const [ours, theirs] = [now, before].map(({ tested }) => byStandardText(tested, ({ signature }) => signature)) as [
    Map<string, Tested>,
    Map<string, Tested>,
  ];
  const [sizeNow, sizeBefore] = [sizesIn(now.file), sizesIn(before.file)];
  const changed = [...new Map([...theirs, ...ours])]
    .filter(([, { signature }]) => differs(signature.symbol))
    .sort(([, a], [, b]) => lanesOf(a) - lanesOf(b))
    .map(([name, { signature }]): ChangedBuiltin => {
      const [after, earlier] = [ours.get(name)?.result, theirs.get(name)?.result];
      return {
        key: overloadsKey(signature),
        before: earlier,
        after,
        instructions: [earlier && sizeBefore(earlier.symbol), after && sizeNow(after.symbol)],
      };
    });
  const plainest = new Map(changed.toReversed().map(({ key, after }) => [key, after?.signature]));
  const filter = [...plainest.values()].filter((text) => text !== undefined);
  const times =
    filter.length > 0 ? await timeHere([now.candidate, before.candidate], { ...run.options, filter }) : undefined;
  return markdownSummary(labelOf(run.options.source, library.name), library, changed, times);
}
