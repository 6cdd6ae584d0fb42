// Findings in words, for the terminal and the reports.
import { argumentNames } from "../rules/expression.ts";
import type { Stretch } from "../tally.ts";
import type { Fault, FaultKind, Observation, RunValue, SignatureResult, Trait } from "./results.ts";

export { ratioText } from "./page/ratio.ts";

type Measure = Pick<Observation, "error" | "bound" | "unit">;

const figure = (value: number): string =>
  String(value >= 1e9 ? value.toExponential(2) : value >= 100 ? Math.round(value) : Number(value.toPrecision(3)));

export function amountText({ error, unit }: Measure): string {
  if (error === null) return unit === "integer" ? "unmeasurable" : "inf ulp";
  return unit === "integer"
    ? `off by ${figure(error)}`
    : `${figure(error)} ${unit === "ulp" ? "ulp" : "times the tolerance"}`;
}

export function boundText({ bound, unit }: Measure): string {
  if (bound === null) return "no bound";
  return bound > 0 ? `bound ${bound}` : unit === "integer" ? "bound 0" : "correctly rounded";
}

const measureText = (measure: Measure): string =>
  measure.unit === "integer" && measure.bound === 0
    ? amountText(measure)
    : `${amountText(measure)}, ${boundText(measure)}`;

/** For a fault that is no wrong value. */
export function mishapOf({ kind, signal }: Pick<Fault, "kind" | "signal">): string | undefined {
  const texts: Partial<Record<FaultKind, string>> = {
    link: `a kernel that calls it does not link (${signal})`,
    type: signal,
    crash: `it crashed${signal ? ` with ${signal}` : ""}`,
    hang: "it did not return",
    overwrite: "it wrote beside its place in memory",
    overread: "it read beside its place in memory",
  };
  return texts[kind];
}

const needs: Readonly<Record<Trait, string>> = {
  unfused: "a fused mad",
  flush: "a device that keeps subnormals",
  approximate: "exact division and square root",
};

const needsText = ({ traits }: Pick<Observation, "traits">): string =>
  traits ? `; to be right, it needs ${traits.map((trait) => needs[trait]).join(", or ")}` : "";

type Compared = Measure & Pick<Observation, "got" | "wanted" | "rounding">;

const isZero = (text: string): boolean => /^-?0$/.test(text);

function classOf(text: string): string {
  if (text.endsWith("nan")) return "NaN";
  return text.endsWith("inf") ? "infinite" : isZero(text) ? "zero" : "a finite number";
}

/** How a value is wrong, where an error and a bound would not say it at a glance. */
function mistakeOf(kind: string, { got, wanted, error, bound, unit, rounding }: Compared): string | undefined {
  if (kind === "poison") return "the result is undefined, and depends on what a register happens to hold";
  if (isZero(got) && isZero(wanted)) return "the zero has the wrong sign";
  if (got === "nan" && wanted === "nan")
    return unit === "integer" ? "the NaN has other bits" : "the NaN is not a quiet one";
  if (got === `-${wanted}` || wanted === `-${got}`) return "the sign is wrong";
  if (unit === "integer") return undefined;
  if (error === null || (isZero(wanted) && kind === "special"))
    return classOf(got) === classOf(wanted) ? "this value must be exact" : `the result must be ${classOf(wanted)}`;
  if (rounding && error <= 1) return `it is wrongly rounded, and must be rounded ${rounding}`;
  return error <= (bound ?? Infinity) ? "this value must be exact" : undefined;
}

/** The fault in a few words, such as `63 ulp, bound 16`. */
export function mistakeText(kind: string, compared: Compared): string {
  return mistakeOf(kind, compared) ?? measureText(compared);
}

export function faultText(fault: Omit<Fault, "text">): string {
  const { kind, input, lane, stored, got, wanted } = fault;
  const mishap = mishapOf(fault);
  if (kind === "link" || kind === "type") return `for any input: ${mishap}`;
  if (mishap) return `at ${input}: ${mishap}${needsText(fault)}`;
  const lead = `at ${input || "its one call"}${lane === undefined ? "" : ` in lane ${lane}`}: ${stored ? "stored" : "got"} ${got}, wanted ${wanted}`;
  return `${lead}, ${mistakeOf(kind, fault) ? "so " : ""}${mistakeText(kind, fault)}${needsText(fault)}`;
}

export function valueText(value: Omit<RunValue, "text">, kind: string): string {
  const { got, wanted, lane, stored, status } = value;
  const both = ({ decimal, hex }: RunValue["got"]): string => `${decimal} (${hex})`;
  const lead = `${stored ? "stored " : ""}${lane === undefined ? "" : `lane ${lane} `}= ${both(got)}`;
  if (status === "undefined") return `${lead}; the specification allows any value`;
  const compared = `${lead}, right value ${both(wanted)}`;
  if (status === "flushed") return `${compared}: right, since subnormals may be flushed`;
  const mistake =
    status === "wrong" ? mistakeOf(kind, { ...value, got: got.decimal, wanted: wanted.decimal }) : undefined;
  if (mistake) return `${compared}: wrong, since ${mistake}${needsText(value)}`;
  return `${compared}, ${measureText(value)}${status === "wrong" ? `: wrong${needsText(value)}` : ""}`;
}

function endText(value: number): string {
  if (!Number.isFinite(value)) return value < 0 ? "-inf" : "inf";
  const short = Number(
    value.toPrecision((Number.isInteger(value) || Math.abs(value) >= 1e4) && Math.abs(value) < 1e9 ? 9 : 4),
  );
  return Object.is(value, -0) ? "-0" : Math.abs(short) >= 1e9 ? short.toExponential() : String(short);
}

/** Joins stretches that lie close together, and more of them until few are left. NaN stays apart. */
export function stretchesText(stretches: readonly Stretch[], isOfIntegers: boolean): string[] {
  const mostShown = 4;
  const numbers = stretches.filter(([, low]) => low !== null);
  const gaps = numbers.slice(1).map(([place], index) => place - numbers[index]![0]);
  const widestJoined = Math.max(2, gaps.toSorted((a, b) => b - a)[mostShown - 1] ?? 0);
  const joined: [string, string][] = [];
  numbers.forEach(([, low, high], index) => {
    const isNext = low === (numbers[index - 1]?.[2] ?? NaN) + 1 && isOfIntegers;
    if (index > 0 && (gaps[index - 1]! <= widestJoined || isNext)) joined.at(-1)![1] = endText(high!);
    else joined.push([endText(low!), endText(high!)]);
  });
  const texts = joined.map(([low, high]) => (low === high ? low : `${low} to ${high}`));
  return numbers.length < stretches.length ? [...texts, "NaN"] : texts;
}

/** How many values are wrong in this way, and where their arguments lie. */
export function extentText({ count, ranges }: Fault, judged: number): string {
  const named = ranges
    .filter((own) => own.length > 0)
    .map((own, index) => `${argumentNames[index]} in ${own.join(" or ")}`);
  const share = `${count.toLocaleString("en")} of ${Math.max(count, judged).toLocaleString("en")} results`;
  return named.length > 0 ? `${share}, with ${named.join(" and ")}` : share;
}

const kindWords: Partial<Record<FaultKind, string>> = {
  special: "special value",
  subnormal: "subnormal value",
  zero: "sign of zero",
};

/** A signature's verdict in a few words, such as `fail (64 ulp)`. */
export function verdictText({ verdict, faults, worst }: SignatureResult): string {
  const short = (fault: Fault): string =>
    fault.kind !== "accuracy"
      ? (kindWords[fault.kind] ?? fault.kind)
      : fault.rounding && (fault.error ?? Infinity) <= 1
        ? "wrongly rounded"
        : amountText(fault);
  if (faults.length > 0) return `fail (${[...new Set(faults.map(short))].join(", ")})`;
  return worst && verdict === "pass" ? `pass (${amountText(worst)})` : verdict;
}

export function secondsText(seconds: number): string {
  const [scale, unit] = seconds < 1e-9 ? [1e12, "ps"] : seconds < 1e-6 ? [1e9, "ns"] : [1e6, "µs"];
  return `${Number((seconds * scale).toPrecision(3))} ${unit}`;
}
