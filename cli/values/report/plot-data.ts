// What a report's plot shows of one signature: its errors, its bound, and where its wrong values lie.
import type { ErrorPlot, Point, Stretch } from "./page/data.ts";
import type { Fault, Observation, SignatureResult } from "./results.ts";
import { boundText } from "./wording.ts";

const units = { ulp: "ulp", tolerance: "times the tolerance", integer: "units" };

/** The result that is returned speaks for a signature, since one that is stored may have another bound. */
export function measureOf({ worst, faults }: SignatureResult): Observation | undefined {
  const all = worst ? [worst, ...faults] : faults;
  return all.find(({ stored }) => !stored) ?? all[0];
}

/** The plotted argument is the first that is no offset, and an offset has no ranges. */
function stretchesOf({ ranges }: Fault): Stretch[] {
  const endOf = (text: string): number | null => (text.endsWith("inf") ? null : Number(text));
  return (ranges.find(({ length }) => length > 0) ?? [])
    .filter((text) => !/^(NaN|-?inf)$/.test(text))
    .map((text) => {
      const [low, high = low] = text.split(" to ") as [string, string?];
      return [endOf(low), endOf(high)];
    });
}

/** The ends of a stretch are rounded to four digits. */
function holds([low, high]: Stretch, input: number): boolean {
  const slack = Math.abs(input) / 1000;
  return input + slack >= (low ?? -Infinity) && input - slack <= (high ?? Infinity);
}

export function plotOf(result: SignatureResult, other: SignatureResult | undefined): ErrorPlot | undefined {
  const measure = measureOf(result) ?? (other && measureOf(other));
  const isScalar = !/\(.*[a-z]\d+[,)*]/.test(result.signature);
  const wrongStretches = isScalar ? result.faults.flatMap(stretchesOf) : [];
  if (!measure || !(result.series || other?.series || wrongStretches.length > 0) || result.verdict === "not run")
    return undefined;
  const { bound } = measure;
  const points = (result.series ?? []).map(([input, error]): Point => {
    const isOver = error === null || error > (bound ?? Infinity);
    return isOver && wrongStretches.some((stretch) => holds(stretch, input)) ? [input, error, true] : [input, error];
  });
  return {
    points,
    otherPoints: other && other.judged > 0 ? (other.series ?? []) : undefined,
    wrongStretches,
    unit: units[measure.unit],
    bound: bound === null ? undefined : { error: bound, label: boundText(measure) },
  };
}
