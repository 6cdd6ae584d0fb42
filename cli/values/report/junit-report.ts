// Results as JUnit's XML: a suite for each library, and a case for each signature.
import { escaped } from "./markup.ts";
import type { SignatureResult, TestedLibrary, TestResult } from "./results.ts";

function outcomeOf(result: SignatureResult, regressions: ReadonlySet<string> | undefined): string {
  const { verdict, faults, reason, delegatedTo, signature } = result;
  const skipped = (message: string): string => `<skipped message="${escaped(message)}"/>`;
  if (verdict === "pass") return "";
  if (verdict !== "fail")
    return skipped(verdict === "delegated" ? `delegated to ${delegatedTo!.join(", ")}` : `not run: ${reason}`);
  if (regressions && !regressions.has(signature)) return skipped(`fails as in the baseline, ${faults[0]!.text}`);
  const details = faults.map((fault) => `${fault.text}\n  ${fault.call}`).join("\n");
  return `<failure type="${faults[0]!.kind}" message="${escaped(faults[0]!.text)}">${escaped(details)}</failure>`;
}

function suite({ name, signatures, regressions }: TestedLibrary): string {
  const worse = regressions && new Set(regressions);
  const outcomes = signatures.map((result) => outcomeOf(result, worse));
  const count = (element: string): number => outcomes.filter((outcome) => outcome.startsWith(`<${element}`)).length;
  return [
    `  <testsuite name="${escaped(name)}" tests="${signatures.length}" failures="${count("failure")}" errors="0" skipped="${count("skipped")}">`,
    ...signatures.map(
      ({ family, signature }, index) =>
        `    <testcase classname="${escaped(`${name}.${family}`)}" name="${escaped(signature)}">${outcomes[index]}</testcase>`,
    ),
    "  </testsuite>",
  ].join("\n");
}

export function junitReport({ libraries }: TestResult): string {
  return `<?xml version="1.0" encoding="UTF-8"?>\n<testsuites name="clcforge test">\n${libraries.map(suite).join("\n")}\n</testsuites>\n`;
}
