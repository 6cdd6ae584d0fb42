// The result of `test`, as text for people.
import { greatest, group, rollups, sum } from "d3-array";
import type { SignatureResult, TestedLibrary, TestResult, ValueFinding } from "../index.ts";
import { table } from "../progress/table.ts";
import { amountText, boundText, extentText, verdictText } from "../values/report/wording.ts";

const mostNamed = 6;
const mostErrorsShown = 40;

const familyOf = (signature: string): string => signature.replace(/\(.*/, "");

/** Conversions, loads and stores have a family for each type and width, which would drown the others. */
function familiesText(families: readonly string[]): string {
  const all = [...new Set(families)];
  const names =
    all.length > mostNamed
      ? [...new Set(all.map((name) => name.replace(/^(convert_|vloada?|vstorea?|atom(?:ic)?_|__[a-z]+_).+/, "$1*")))]
      : all;
  return (
    names.slice(0, mostNamed).join(", ") + (names.length > mostNamed ? ` and ${names.length - mostNamed} more` : "")
  );
}

function findingText({ examples, signatures, sources, failsConformance }: ValueFinding, isVerbose: boolean): string {
  const lines = examples.flatMap((example, index) => [
    `${index === 0 ? "FAIL" : "  also"} ${example.signature} ${example.text}`,
    ...(example.kind === "link" || example.kind === "type" ? [] : [`    ${extentText(example, example.judged)}`]),
  ]);
  const facts = [
    ...(signatures.length > 1 ? [`${signatures.length} signatures of ${familiesText(signatures.map(familyOf))}`] : []),
    ...(sources.length > 0 ? [`in ${sources.join(", ")}`] : []),
    `the conformance suite would ${failsConformance ? "fail" : "not fail"} it`,
  ];
  const listed = isVerbose ? signatures.map((signature) => `    ${signature}`) : [];
  return `${[...lines, `  ${facts.join("; ")}`, ...listed, `  ${examples[0]!.command}`].join("\n")}\n\n`;
}

/** For tuning: of the overloads that pass, the one with the largest error for each type. */
function errorsText(signatures: readonly SignatureResult[], isVerbose: boolean): string {
  const measured = signatures.filter(({ verdict, worst }) => verdict !== "fail" && worst);
  const byType = group(measured, ({ signature }) => signature.replace(/(?<=[a-z])\d+(?=[,)*])|, [^,]*\*(?=\))/g, ""));
  const largest = [...byType.values()].map((alike) => greatest(alike, ({ worst }) => worst!.error ?? Infinity)!);
  const shown = isVerbose ? measured : largest.slice(0, mostErrorsShown);
  const rows = shown.map(({ signature, verdict, worst }) => [
    verdict,
    signature,
    amountText(worst!),
    boundText(worst!),
    `at ${worst!.input}${worst!.traits ? `, under ${worst!.traits.join(",")}` : ""}`,
  ]);
  const left = isVerbose ? 0 : largest.length - shown.length;
  return table(rows) + (left > 0 ? `and ${left} more; -v lists all\n` : "");
}

function remarks({ signatures, counts, untested }: TestedLibrary): string[] {
  const reasons = rollups(
    signatures.flatMap(({ reason }) => reason ?? []),
    ({ length }) => length,
    (reason) => reason,
  );
  const helpers = new Set(
    signatures.flatMap(({ verdict, delegatedTo = [] }) => (verdict === "delegated" ? delegatedTo : [])),
  );
  const flushing = signatures.filter(({ verdict, flushed }) => verdict === "pass" && flushed);
  const [{ flushed } = {}] = flushing;
  return [
    ...reasons.sort((a, b) => b[1] - a[1]).map(([reason, count]) => `${count} not run: ${reason}`),
    ...(helpers.size > 0 ? [`${counts.delegated} delegated: to ${[...helpers].sort().join(", ")}`] : []),
    ...(counts.untested > 0
      ? [
          `${counts.untested} with no test: ${familiesText(Object.keys(untested).sort((a, b) => untested[b]! - untested[a]!))}`,
        ]
      : []),
    ...(flushed
      ? [
          `${flushing.length} passed only since subnormals may be flushed, and would fail with --subnormals keep: ${familiesText(flushing.map(({ family }) => family))}; for example, ${flushed.call} gives ${flushed.got} for ${flushed.wanted}`,
        ]
      : []),
  ];
}

function changesText({ changes }: TestedLibrary): string {
  if (!changes) return "";
  const moves = changes.filter(({ change }) => change === "better" || change === "worse");
  const counted = (["better", "worse", "added", "removed"] as const).map(
    (kind) => `${sum(changes, ({ change }) => Number(change === kind))} ${kind}`,
  );
  return `${table(moves.map(({ change, signature, before, after }) => [change, signature, `${before} -> ${after}`]))}against the other library: ${counted.join(", ")}\n`;
}

function regressionsText({ regressed = [] }: TestedLibrary, isVerbose: boolean): string {
  const byFamily = [
    ...group(
      regressed,
      ({ signature, reason }) => `${familyOf(signature)} ${reason.replace(/[\d,]+ values?.*/, "")}`,
    ).values(),
  ];
  return (isVerbose ? regressed.map((each) => [each]) : byFamily)
    .map(
      ([first, ...rest]) =>
        `WORSE ${first!.signature}${rest.length > 0 ? ` and ${rest.length} more` : ""}: ${first!.reason}\n`,
    )
    .join("");
}

/** Under a baseline, only the findings that have become worse are shown. */
export function libraryText(library: TestedLibrary, { settings }: TestResult, isVerbose: boolean): string {
  const { name, signatures, counts, findings, regressions } = library;
  const worse = regressions && new Set(regressions);
  const shown = findings.filter((finding) => !worse || finding.signatures.some((signature) => worse.has(signature)));
  const tally = `${counts.pass} passed, ${counts.fail} failed, ${counts.delegated} delegated, ${counts.notRun} not run, ${counts.untested} with no test`;
  const ending = worse
    ? `; ${worse.size} new or worse than the baseline`
    : findings.length > 0
      ? `; ${findings.length} ${findings.length === 1 ? "finding" : "findings"}`
      : "";
  return [
    ...shown.map((finding) => findingText(finding, isVerbose)),
    regressionsText(library, isVerbose),
    settings.filter.length > 0 || isVerbose ? errorsText(signatures, isVerbose) : "",
    isVerbose
      ? table(
          signatures
            .filter(({ worst, verdict }) => verdict === "fail" || !worst)
            .map((result) => [verdictText(result), result.signature]),
        )
      : "",
    ...remarks(library).map((line) => `${line}\n`),
    changesText(library),
    `${name}: ${tally}${ending}\n`,
  ].join("");
}
