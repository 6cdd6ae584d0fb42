// Findings as lines for people.
import type { CheckName, Finding } from "./expectations.ts";

const shownPerCheck = 6;

const nextSteps: Partial<Record<CheckName, string>> = {
  unresolved: "define it, or list it under checks.imports if the consumer supplies it",
  inlining: "give it the library's inlining macro, or list it under checks.helpers",
  marker: "give it the library's inlining macro, or list it under checks.helpers",
  linkage: "list it under checks.helpers if that is meant",
  mangled: "declare it overloadable, or list it under checks.helpers",
};

/** The first few findings of each check, and a count of the rest. */
export function describeFindings(file: string, findings: readonly Finding[]): string[] {
  const groups = new Map<string, Finding[]>();
  for (const finding of findings) {
    const key = `${finding.check} ${finding.known}`;
    if (!groups.get(key)?.push(finding)) groups.set(key, [finding]);
  }
  return [...groups.values()].flatMap((group) => {
    const lines = group.slice(0, shownPerCheck).map((finding) => `'${file}': ${describe(finding)}`);
    const rest = group.length - lines.length;
    return rest > 0 ? [...lines, `'${file}': and ${rest} more like these; 'clcforge verify --json' lists all`] : lines;
  });
}

function describe({ check, message, source, known }: Finding): string {
  const ending = known ? "a known defect of these sources" : nextSteps[check];
  return `${message}${source ? ` (${source})` : ""}${ending ? `; ${ending}` : ""}`;
}
