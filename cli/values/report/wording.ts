// Findings in words, for the terminal and the reports.
import type { Fault, Observation, RunValue } from "./results.ts";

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
  return bound > 0 ? `bound ${bound}` : unit === "integer" ? "bound 0" : "bound 0.5, correctly rounded";
}

/** For a fault that is no wrong value. */
export function mishapOf({ kind, signal }: Pick<Fault, "kind" | "signal">): string | undefined {
  if (kind === "link") return `a kernel that calls it does not link (${signal})`;
  if (kind === "crash") return `it crashed${signal ? ` with ${signal}` : ""}`;
  return kind === "hang"
    ? "it did not return"
    : kind === "overwrite"
      ? "it wrote beside its place in memory"
      : undefined;
}

export function faultText(fault: Omit<Fault, "text">): string {
  const { kind, input, lane, stored, got, wanted, error, bound } = fault;
  const mishap = mishapOf(fault);
  if (mishap) return `at ${input}: ${mishap}`;
  const lead = `at ${input}${lane === undefined ? "" : ` in lane ${lane}`}: ${stored ? "stored" : "got"} ${got}, wanted ${wanted}`;
  if (kind === "zero") return `${lead}, so the zero has the wrong sign`;
  const isPrescribed = error !== null && bound !== 0 && error <= (bound ?? Infinity);
  return `${lead}, ${amountText(fault)}, ${boundText(fault)}${isPrescribed ? ", but this value must be exact" : ""}`;
}

const remarks = { right: "", wrong: ": wrong", flushed: ": right, since subnormals may be flushed" };

export function valueText(value: Omit<RunValue, "text">): string {
  const { got, wanted, lane, stored, status } = value;
  const both = ({ decimal, hex }: RunValue["got"]): string => `${decimal} (${hex})`;
  const lead = `${stored ? "stored " : ""}${lane === undefined ? "" : `lane ${lane} `}= ${both(got)}`;
  if (status === "undefined") return `${lead}; the specification allows any value`;
  return `${lead}, right value ${both(wanted)}, ${amountText(value)}, ${boundText(value)}${remarks[status]}`;
}
