// Findings as lines for people.
import { group, groups } from "d3-array";
import { familyOf } from "../formats/demangle.ts";
import type { CheckName, Finding } from "./expectations.ts";

const shownPerCheck = 6;
const namedPerCheck = 50;

const nextSteps: Partial<Record<CheckName, string>> = {
  unresolved: "define it, or list it under checks.imports if the consumer supplies it",
  inlining: "give it the library's inlining macro, or list it under checks.helpers",
  marker: "give it the library's inlining macro, or list it under checks.helpers",
  linkage: "list it under checks.helpers if that is meant",
  overloads: "define it, or list it under checks.gaps",
  dataLayout: "a library takes the layout of its first source, so correct the 'target datalayout' in its IR files",
  headers:
    "install what it needs under install.headers, or name the headers that consumers include in checks.entryHeaders",
  mangled: "declare it overloadable, or list it under checks.helpers",
  opNames: "do not strip the module's debug instructions",
  spirvForbidden: "turn its extension off under spirv.extensions, or change the sources that need it",
  cycles: "compute it without that call or instruction",
  codeObject: "compile it with -Xclang -mcode-object-version=none",
  backEnd: "a kernel that calls it stops the compiler",
};

/** One line for a family's overloads, the first few families of each check, and the names of the rest. */
export function describeFindings(file: string, findings: readonly Finding[], isDelivered = true): string[] {
  const listing = isDelivered
    ? "'clcforge verify --json' lists all"
    : "to list all, build with --no-verify and give 'clcforge verify' the option --json";
  return groups(findings, ({ check, known }) => `${check} ${known}`).flatMap(([, alike]) => {
    const families = [
      ...group(alike, ({ symbol, message }) => (symbol === undefined ? message : familyOf(symbol))).values(),
    ];
    const rest = families.slice(shownPerCheck).filter(([first]) => first!.symbol !== undefined);
    const lines = (rest.length > 0 ? families.slice(0, shownPerCheck) : families).map(describe);
    const names = rest.slice(0, namedPerCheck).map(([first]) => familyOf(first!.symbol!));
    if (rest.length > 0)
      lines.push(
        `and ${rest.flat().length} more like these: ${names.join(", ")}${rest.length > namedPerCheck ? `, ...; ${listing}` : ""}`,
      );
    return lines.map((line) => `'${file}': ${line}`);
  });
}

function describe([first, ...overloads]: readonly Finding[]): string {
  const { check, message, source, known } = first!;
  const parts = [
    source ? `${message} (${source})` : message,
    overloads.length > 0 && `likewise ${overloads.length} more overload${overloads.length > 1 ? "s" : ""}`,
    known ? "a known defect of these sources" : nextSteps[check],
  ];
  return parts.filter(Boolean).join("; ");
}
