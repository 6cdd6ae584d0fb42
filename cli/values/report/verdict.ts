// From what a place found to what is said of a signature.
import { constants } from "node:os";
import { callText } from "../call-text.ts";
import { boundOf, type Job } from "../job.ts";
import { decimalText, exactText, hexText, literalText } from "../numbers.ts";
import type { JobOutcome } from "../place.ts";
import type { Signature } from "../rules/signature.ts";
import type { FaultKind, JudgedLane } from "../tally.ts";
import type { Amount, Counts, Fault, Observation, RunCall, RunValue, SignatureResult, Verdict } from "./results.ts";
import { faultText, mishapOf, valueText } from "./wording.ts";

const amount = (value: number): Amount => (Number.isFinite(value) && value >= 0 ? Number(value.toPrecision(6)) : null);

function measureOf(
  signature: Signature,
  { result: index, lane, error }: JudgedLane,
): Omit<Observation, "call" | "input" | "got" | "wanted"> {
  const result = signature.results[index]!;
  const isInteger = result.type.kind !== "floating" || signature.rule.for === "bits";
  return {
    lane: result.type.lanes > 1 ? lane : undefined,
    stored: index > 0 || undefined,
    error: amount(error),
    bound: amount(boundOf(signature, result)),
    unit: isInteger ? "integer" : result.rule.tolerance ? "tolerance" : "ulp",
  };
}

function observe(signature: Signature, finding: JudgedLane): Observation {
  const { type, rule } = signature.results[finding.result]!;
  const values = finding.arguments.map((lanes) => lanes.map(BigInt));
  const isLanewise =
    !/\[|\b(sum|norm)\(/.test(rule.reference!) && !["crash", "hang", "link", "overwrite"].includes(finding.kind);
  const inputs = signature.arguments.map(({ type: own, role }, index) => {
    const lanes = values[index]!;
    if (role === "offset") return String(lanes[0]);
    return isLanewise ? literalText({ ...own, lanes: 1 }, [lanes[finding.lane % own.lanes]!]) : literalText(own, lanes);
  });
  const [got, wanted] = [finding.got, finding.wanted].map((bits) => exactText(type, BigInt(bits))) as [string, string];
  return { call: callText(signature, values), input: inputs.join(", "), got, wanted, ...measureOf(signature, finding) };
}

function faultOf(signature: Signature, finding: JudgedLane): Fault {
  const signal = Object.entries(constants.signals).find(([, number]) => number === finding.signal)?.[0];
  const fault = { kind: finding.kind as FaultKind, ...observe(signature, finding), signal: signal ?? finding.cause };
  return { ...fault, text: faultText(fault) };
}

/** Wrong values fail whoever did the work: what the host supplies is accurate. */
function verdictOf({ signature }: Job, outcome: JobOutcome): { verdict: Verdict; reason?: string } {
  if ("notRun" in outcome) return { verdict: "not run", reason: outcome.notRun };
  if (outcome.tally.faults.length > 0) return { verdict: "fail" };
  if (outcome.delegatedTo) return { verdict: "delegated" };
  if (signature.rule.ulp === "unspecified")
    return { verdict: "not run", reason: "the specification sets no bound to hold it to" };
  return outcome.tally.judged > 0
    ? { verdict: "pass" }
    : { verdict: "not run", reason: "its result is undefined for every input that was tried" };
}

export function resultOf(job: Job, outcome: JobOutcome): SignatureResult {
  const { signature } = job;
  const head = {
    signature: signature.text,
    symbol: signature.symbol,
    family: signature.family,
    ...verdictOf(job, outcome),
  };
  if ("notRun" in outcome) return { ...head, judged: 0, wrong: 0, faults: [] };
  const { judged, failures, unconfirmed, worst, faults, series } = outcome.tally;
  const isScalar = signature.arguments.every(({ type }) => type.lanes === 1);
  const worstFirst = faults.toSorted((a, b) => Number(b.error > a.error) - Number(b.error < a.error));
  return {
    ...head,
    delegatedTo: outcome.delegatedTo,
    judged,
    wrong: failures + unconfirmed,
    exhaustive: job.inputs.kind === "exhaustive" || undefined,
    worst: worst[0] && observe(signature, worst[0]),
    faults: worstFirst.map((finding) => faultOf(signature, finding)),
    series: isScalar && series.length > 0 ? series.map(([, input, error]) => [input, amount(error)]) : undefined,
  };
}

export function callResultOf(job: Job, outcome: JobOutcome): Omit<RunCall, "call" | "library"> {
  const { signature } = job;
  const head = { signature: signature.text, ...verdictOf(job, outcome) };
  if ("notRun" in outcome) return { ...head, values: [] };
  const values = outcome.tally.lanes.map((finding): RunValue => {
    const { type } = signature.results[finding.result]!;
    const both = (bits: string): RunValue["got"] => ({
      decimal: decimalText(type, BigInt(bits)),
      hex: hexText(type, BigInt(bits)),
    });
    const { kind, flushed } = finding;
    const status = kind === "right" ? (flushed ? "flushed" : kind) : kind === "undefined" ? kind : "wrong";
    const value = {
      got: both(finding.got),
      wanted: both(finding.wanted),
      ...measureOf(signature, finding),
      status,
    } as const;
    return { ...value, text: valueText(value) };
  });
  const mishap = outcome.tally.faults.map((finding) => mishapOf(faultOf(signature, finding))).find(Boolean);
  return { ...head, reason: mishap ?? head.reason, delegatedTo: outcome.delegatedTo, values };
}

export function countsOf(results: readonly SignatureResult[]): Counts {
  const count = (wanted: Verdict): number => results.filter(({ verdict }) => verdict === wanted).length;
  return { pass: count("pass"), fail: count("fail"), delegated: count("delegated"), notRun: count("not run") };
}
