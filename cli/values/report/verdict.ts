// From what a place found to what is said of a signature.
import { constants } from "node:os";
import memoize from "memoize";
import { hasTrait, traitsIn } from "../arithmetic.ts";
import { callText } from "../call-text.ts";
import type { Job } from "../job.ts";
import { decimalText, exactText, hexText, literalText } from "../numbers.ts";
import type { JobOutcome, Unfitness } from "../place.ts";
import { boundOf } from "../rules/bounds.ts";
import { type Signature, standardText } from "../rules/signature.ts";
import { rulesWith, table } from "../rules/table.ts";
import type { JudgedLane, TalliedFault, Tally } from "../tally.ts";
import { wrongLanesText } from "../wrong-lanes.ts";
import type { Amount, Counts, Fault, Observation, RunCall, RunValue, SignatureResult, Verdict } from "./results.ts";
import { bySeverity, isMishap } from "./severity.ts";
import { faultText, mishapOf, stretchesText, valueText } from "./wording.ts";

const amount = (value: number): Amount => (Number.isFinite(value) && value >= 0 ? Number(value.toPrecision(6)) : null);

const directions = { rte: "to nearest", rtz: "towards zero", rtp: "upwards", rtn: "downwards" } as const;

function measureOf(
  signature: Signature,
  { result: index, lane, error, bound, traits }: JudgedLane,
): Omit<Observation, "call" | "input" | "got" | "wanted"> {
  const result = signature.results[index]!;
  const isInteger = result.type.kind !== "floating" || signature.rule.for === "bits";
  return {
    lane: result.type.lanes > 1 ? lane : undefined,
    stored: result.role === "stored" || undefined,
    error: amount(error),
    bound: amount(bound),
    unit: isInteger ? "integer" : result.rule.tolerance ? "tolerance" : "ulp",
    rounding: !isInteger && bound === 0 ? directions[signature.rounding ?? "rte"] : undefined,
    traits: traits ? traitsIn(traits) : undefined,
  };
}

function observe(signature: Signature, judged: JudgedLane): Observation {
  const { type, rule } = signature.results[judged.result]!;
  const values = judged.arguments.map((lanes) => lanes.map(BigInt));
  const isLanewise = !/\[|\b(sum|norm)\(/.test(rule.reference!) && !isMishap(judged.kind);
  const inputs = signature.arguments.map(({ type: own, limit }, index) => {
    const lanes = values[index]!;
    if (limit) return String(lanes[0]);
    return isLanewise ? literalText({ ...own, lanes: 1 }, [lanes[judged.lane % own.lanes]!]) : literalText(own, lanes);
  });
  const [got, wanted] = [judged.got, judged.wanted].map((bits) => exactText(type, BigInt(bits))) as [string, string];
  return { call: callText(signature, values), input: inputs.join(", "), got, wanted, ...measureOf(signature, judged) };
}

const standardRules = memoize(() => rulesWith());

/** The suite tests only the standard's builtins, and holds them to the standard's bounds, whatever a description says. */
function failsConformance(signature: Signature, { kind, places, error, result: index }: TalliedFault): boolean {
  const { anything, nanArgument, zeroExcept } = table.passedBySuite;
  const { ruleName, results } = signature;
  const standard = standardRules().get(ruleName);
  if (!standard) return false;
  if (isMishap(kind)) return true;
  const result = results[index]!;
  const rule = (result.role === "stored" && standard.stores) || standard;
  const isOnlyOfNan = places[0]?.every(([, low]) => low === null) ?? false;
  const isWithinBound =
    ["accuracy", "subnormal"].includes(kind) && !rule.tolerance && error <= boundOf(signature, { ...result, rule });
  return (
    !isWithinBound &&
    !anything.includes(ruleName) &&
    !(nanArgument.includes(ruleName) && isOnlyOfNan) &&
    (kind !== "zero" || zeroExcept.includes(ruleName))
  );
}

function faultOf(signature: Signature, tallied: TalliedFault): Fault {
  const { kind, count, places, cause } = tallied;
  const fault = {
    kind,
    ...observe(signature, tallied),
    signal: Object.entries(constants.signals).find(([, number]) => number === tallied.signal)?.[0] ?? cause,
    count,
    ranges: places.map((stretches, index) => {
      const { limit, type } = signature.arguments[index]!;
      return limit ? [] : stretchesText(stretches, type.kind !== "floating");
    }),
    failsConformance: failsConformance(signature, tallied),
  };
  return { ...fault, text: faultText(fault) };
}

/** A fault under some traits says nothing new if it is about as bad without one of them. */
function isTelling(fault: TalliedFault, all: readonly TalliedFault[]): boolean {
  return !all.some(
    ({ traits, kind, result, error }) =>
      traits !== fault.traits &&
      (traits & fault.traits) === traits &&
      kind === fault.kind &&
      result === fault.result &&
      2 * error >= fault.error,
  );
}

/** Any call would show it, so its example has zeros for arguments. */
function unfitFault(signature: Signature, { kind, cause }: Unfitness): Fault {
  const zeros = signature.arguments.map(({ type }) => new Array<string>(type.lanes).fill("0"));
  const lane = { traits: 0, result: 0, lane: 0, arguments: zeros, got: "0", wanted: "0", flushed: false, signal: 0 };
  return faultOf(signature, { ...lane, kind, cause, error: Infinity, bound: 0, count: 1, places: [] });
}

function faultsOf(signature: Signature, outcome: JobOutcome): Fault[] {
  if ("unfit" in outcome) return [unfitFault(signature, outcome.unfit)];
  if ("notRun" in outcome) return [];
  const all = outcome.tally.faults;
  const faults = all
    .filter((fault) => isTelling(fault, all))
    .map((fault) => faultOf(signature, fault))
    .sort(bySeverity);
  return outcome.unlinked ? [unfitFault(signature, outcome.unlinked), ...faults] : faults;
}

/** Wrong values fail whoever did the work: what the host supplies is accurate. */
function verdictOf({ signature, arithmetics }: Job, outcome: JobOutcome): { verdict: Verdict; reason?: string } {
  if ("notRun" in outcome) return { verdict: "not run", reason: outcome.notRun };
  if ("unfit" in outcome || outcome.unlinked || outcome.tally.faults.length > 0) return { verdict: "fail" };
  if (outcome.delegatedTo) return { verdict: "delegated" };
  const mayFuse = arithmetics.some((traits) => !hasTrait(traits, "unfused"));
  if (boundOf(signature, signature.results[0]!, mayFuse) < 0)
    return { verdict: "not run", reason: "the specification sets no bound to hold it to" };
  return outcome.tally.judged > 0
    ? { verdict: "pass" }
    : { verdict: "not run", reason: "its result is undefined for every input that was tried" };
}

function measuresOf(
  { signature, inputs }: Job,
  tally: Tally,
): Partial<SignatureResult> & Pick<SignatureResult, "judged" | "wrong"> {
  const { judged, wrong, worst, flushed, series, runs, lacksRuns } = tally;
  const isScalar = signature.arguments.every(({ type }) => type.lanes === 1);
  return {
    judged,
    wrong,
    exhaustive: inputs.kind === "exhaustive" || undefined,
    worst: worst[0] && observe(signature, worst[0]),
    flushed: flushed[0] && !signature.rule.flushes ? observe(signature, flushed[0]) : undefined,
    wrongLanes: lacksRuns ? null : wrongLanesText(runs) || undefined,
    series: isScalar && series.length > 0 ? series.map(([, input, error]) => [input, amount(error)]) : undefined,
  };
}

export function resultOf(job: Job, outcome: JobOutcome): SignatureResult {
  const { signature } = job;
  const { text, symbol, family } = signature;
  const own =
    "tally" in outcome
      ? { delegatedTo: outcome.delegatedTo, ...measuresOf(job, outcome.tally) }
      : { judged: 0, wrong: 0 };
  return {
    signature: text,
    symbol,
    family,
    standard: signature.rule.spells && standardText(signature),
    ...verdictOf(job, outcome),
    ...own,
    faults: faultsOf(signature, outcome),
  };
}

function runValueOf(signature: Signature, judged: JudgedLane): RunValue {
  const { type } = signature.results[judged.result]!;
  const both = (bits: string): RunValue["got"] => ({
    decimal: decimalText(type, BigInt(bits)),
    hex: hexText(type, BigInt(bits)),
  });
  const { kind, flushed } = judged;
  const status = kind === "right" ? (flushed ? "flushed" : kind) : kind === "undefined" ? kind : "wrong";
  const value = {
    got: both(judged.got),
    wanted: both(judged.wanted),
    ...measureOf(signature, judged),
    status,
  } as const;
  return { ...value, text: valueText(value, kind) };
}

export function callResultOf(job: Job, outcome: JobOutcome): Omit<RunCall, "call" | "library"> {
  const { signature } = job;
  const head = { signature: signature.text, ...verdictOf(job, outcome) };
  const reason = faultsOf(signature, outcome).map(mishapOf).find(Boolean) ?? head.reason;
  if (!("tally" in outcome)) return { ...head, reason, values: [] };
  // Each lane is shown once, and again only for another arithmetic in which it goes wrong.
  const shown = outcome.tally.lanes.filter((judged, index, all) => {
    const earlier = all.slice(0, index).filter(({ result, lane }) => result === judged.result && lane === judged.lane);
    const isWrong = ({ kind }: JudgedLane): boolean => kind !== "right" && kind !== "undefined";
    return (
      earlier.length === 0 ||
      (isWrong(judged) &&
        !earlier.some(
          (other) =>
            isWrong(other) && (other.traits & judged.traits) === other.traits && 2 * other.error >= judged.error,
        ))
    );
  });
  return {
    ...head,
    reason,
    delegatedTo: outcome.delegatedTo,
    values: shown.map((judged) => runValueOf(signature, judged)),
  };
}

export function countsOf(results: readonly SignatureResult[], untested = 0): Counts {
  const count = (wanted: Verdict): number => results.filter(({ verdict }) => verdict === wanted).length;
  return {
    pass: count("pass"),
    fail: count("fail"),
    delegated: count("delegated"),
    notRun: count("not run"),
    untested,
  };
}
