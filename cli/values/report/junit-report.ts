// Results as JUnit's XML: a suite for each library, and a case for each signature.
import { familyPattern } from "../../opencl/patterns.ts";
import { escaped } from "./markup.ts";
import type { SignatureResult, TestedLibrary, TestResult } from "./results.ts";

function outcomeOf(
  result: SignatureResult,
  regressed: ReadonlyMap<string, string> | undefined,
  failOn: readonly string[],
): string {
  const { verdict, faults, reason, delegatedTo, signature } = result;
  const skipped = (message: string): string => `<skipped message="${escaped(message)}"/>`;
  if (verdict === "pass") return "";
  if (verdict !== "fail" && regressed?.has(signature)) return lost(regressed.get(signature)!);
  if (verdict !== "fail")
    return skipped(verdict === "delegated" ? `delegated to ${delegatedTo!.join(", ")}` : `not run: ${reason}`);
  const fault = faults.find(({ kind }) => failOn.includes(kind));
  if (!fault) return skipped(`fails in a way that --fail-on leaves out, ${faults[0]!.text}`);
  if (regressed && !regressed.has(signature)) return skipped(`fails as in the baseline, ${faults[0]!.text}`);
  const details = faults.map(({ text, call }) => `${text}\n  ${call}`).join("\n");
  return `<failure type="${fault.kind}" message="${escaped(fault.text)}">${escaped(details)}</failure>`;
}

const lost = (reason: string): string => `<failure type="baseline" message="${escaped(reason)}"/>`;

function suite({ name, signatures, regressed }: TestedLibrary, { failOn, place }: TestResult): string {
  const reasons = regressed && new Map(regressed.map(({ signature, reason }) => [signature, reason]));
  const present = new Set(signatures.map(({ signature }) => signature));
  const gone = regressed?.filter(({ signature }) => !present.has(signature)) ?? [];
  const cases = [
    ...signatures.map((result) => ({ signature: result.signature, outcome: outcomeOf(result, reasons, failOn) })),
    ...gone.map(({ signature, reason }) => ({ signature, outcome: lost(reason) })),
  ];
  const count = (element: string): number => cases.filter(({ outcome }) => outcome.startsWith(`<${element}`)).length;
  return [
    `  <testsuite name="${escaped(name)}" tests="${cases.length}" failures="${count("failure")}" errors="0" skipped="${count("skipped")}">`,
    `    <properties><property name="device" value="${escaped(place.device)}"/></properties>`,
    ...cases.map(
      ({ signature, outcome }) =>
        `    <testcase classname="${escaped(`${name}.${familyPattern(signature)}`)}" name="${escaped(signature)}">${outcome}</testcase>`,
    ),
    "  </testsuite>",
  ].join("\n");
}

export function junitReport(result: TestResult): string {
  return `<?xml version="1.0" encoding="UTF-8"?>\n<testsuites name="clcforge test">\n${result.libraries.map((library) => suite(library, result)).join("\n")}\n</testsuites>\n`;
}
