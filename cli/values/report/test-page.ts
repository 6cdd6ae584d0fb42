// The result of `test`, as the data of a report.
import { greatest } from "d3-array";
import { readInterval } from "../ranges.ts";
import type { Finding, Library, Measured, SignatureRow, TestPage, Tile } from "./page/data.ts";
import { measureOf, plotOf } from "./plot-data.ts";
import type { Fault, SignatureResult, TestedLibrary, TestResult, ValueFinding } from "./results.ts";
import { amountText, boundText, extentText, mishapOf, mistakeText } from "./wording.ts";

/** It is the same for two libraries that spell the default address space differently. */
const pairingKey = ({ signature, standard = signature }: SignatureResult): string =>
  standard.replace(/__(private|generic) /g, "");

const hasExtent = ({ kind }: Fault): boolean => kind !== "link" && kind !== "type";

/** Among errors, a bare `zero` would read as no error. */
const kindTexts: Partial<Record<Fault["kind"], string>> = {
  zero: "wrong sign of zero",
  special: "wrong special value",
  subnormal: "wrong subnormal",
};

function largestError({ faults, worst, judged }: SignatureResult): Measured | undefined {
  const fault = greatest(faults, ({ error }) => error ?? Infinity);
  if (fault) {
    const isMeasured = fault.kind === "accuracy" || (fault.kind === "subnormal" && fault.error !== null);
    return { text: isMeasured ? amountText(fault) : (kindTexts[fault.kind] ?? fault.kind), size: fault.error };
  }
  if (worst) return { text: amountText(worst), size: worst.error };
  return judged > 0 ? { text: "none", size: 0 } : undefined;
}

function boundOf(result: SignatureResult): Measured | undefined {
  const measure = measureOf(result);
  return measure && { text: boundText(measure).replace(/^bound /, ""), size: measure.bound };
}

function notesOf({ faults, judged, worst, flushed, reason, delegatedTo, exhaustive }: SignatureResult): string[] {
  return [
    ...faults.map((fault) => `Wrong ${fault.text}${hasExtent(fault) ? ` (${extentText(fault, judged)})` : ""}`),
    worst && `Largest error of a right value: ${amountText(worst)} at ${worst.input}`,
    flushed && `Right only since subnormals may be flushed: ${flushed.call} gives ${flushed.got} for ${flushed.wanted}`,
    reason && `Not run, since ${reason}`,
    delegatedTo && `Delegated to ${delegatedTo.join(", ")}`,
    exhaustive && "It got every input that it can take",
  ].filter((note) => typeof note === "string");
}

function rowsOf({ signatures, findings, against, changes = [] }: TestedLibrary): SignatureRow[] {
  const others = new Map(against?.signatures.map((result) => [pairingKey(result), result]));
  const changed = new Map(changes.map((change) => [change.signature, change]));
  const numbers = new Map(findings.flatMap((finding, index) => finding.signatures.map((name) => [name, index + 1])));
  const present = signatures.map((result): SignatureRow => {
    const { signature, verdict, judged, wrong } = result;
    const other = others.get(pairingKey(result));
    const { change, before } = changed.get(signature) ?? {};
    return {
      signature,
      verdict,
      error: largestError(result),
      otherError: other && largestError(other),
      bound: boundOf(result),
      judged,
      wrong,
      change,
      finding: numbers.get(signature),
      notes: [...notesOf(result), ...(before ? [`In the other library: ${before}`] : [])],
      plot: plotOf(result, other),
    };
  });
  const names = new Set(signatures.map(({ signature }) => signature));
  const absent = changes
    .filter(({ signature }) => !names.has(signature))
    .map(({ signature, change, before }) => {
      return { signature, verdict: "absent", judged: 0, wrong: 0, change, notes: [`In the other library: ${before}`] };
    });
  return [...present, ...absent];
}

function findingOf(finding: ValueFinding, regressions: ReadonlySet<string>): Finding {
  const { kind, examples, signatures, sources, failsConformance } = finding;
  const worst = examples[0]!;
  return {
    signature: worst.signature,
    kind,
    mistake: mishapOf(worst) ?? mistakeText(worst.kind, worst),
    examples: examples.map((example) => ({
      text: `${example.signature} ${example.text}`,
      extent: hasExtent(example) ? extentText(example, example.judged) : undefined,
      command: example.command,
    })),
    signatureCount: signatures.length,
    sources,
    failsConformance,
    isRegression: signatures.some((signature) => regressions.has(signature)),
  };
}

function tilesOf({ counts, findings, changes, regressed }: TestedLibrary): Tile[] {
  const tile = (count: number, label: string, tone?: Tile["tone"]): Tile => ({
    figure: count.toLocaleString("en"),
    label,
    tone: count > 0 ? tone : undefined,
  });
  const changed = (kind: string): number => changes!.filter(({ change }) => change === kind).length;
  return [
    tile(findings.length, findings.length === 1 ? "finding" : "findings", "bad"),
    ...(regressed ? [tile(regressed.length, "worse than the baseline", "bad")] : []),
    ...(changes ? [tile(changed("worse"), "worse", "bad"), tile(changed("better"), "better", "good")] : []),
    tile(counts.fail, "failed", "bad"),
    tile(counts.pass, "passed", "good"),
    tile(counts.delegated, "delegated"),
    tile(counts.notRun, "not run"),
    tile(counts.untested, "with no test"),
  ];
}

function libraryOf(library: TestedLibrary): Library {
  const { name, against, findings, regressed = [], untested } = library;
  const regressions = new Set(regressed.map(({ signature }) => signature));
  return {
    name,
    otherName: against?.name,
    tiles: tilesOf(library),
    findings: findings.map((finding) => findingOf(finding, regressions)),
    regressions: regressed,
    rows: rowsOf(library),
    untested: Object.keys(untested).sort(),
  };
}

function conditionsOf({ place, settings }: TestResult): string {
  const { samples, seed, exhaustive, subnormals, filter, range, arithmetic } = settings;
  const subnormalsText = { keep: "must be kept", flush: "may be flushed", device: "are as the device has them" };
  return [
    `On ${place.name} (${place.device}), with ${samples.toLocaleString("en")} samples from seed ${seed}${exhaustive ? ", or every input" : ""}.`,
    `Float subnormals ${subnormalsText[subnormals]}.`,
    ...(arithmetic === undefined ? [] : [`Arithmetic: ${arithmetic}.`]),
    ...(filter.length > 0 ? [`Builtins: ${filter.join(", ")}.`] : []),
    ...(range.length > 0 ? [`Ranges: ${range.join(", ")}.`] : []),
  ].join(" ");
}

export function testPage(result: TestResult): TestPage {
  const [range] = result.settings.range;
  return {
    kind: "test",
    title: `clcforge test: ${result.libraries.map(({ name }) => name).join(", ")}`,
    conditions: conditionsOf(result),
    isNarrow: range !== undefined && readInterval(range).every((end) => Math.abs(end) < 1e300),
    libraries: result.libraries.map(libraryOf),
  };
}
