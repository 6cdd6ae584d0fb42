// Which findings a user has accepted on purpose, and the option that would accept the rest.
import { familyOf } from "../formats/demangle.ts";
import { type FindingName, splitFindingName } from "../support/finding-names.ts";
import { shellLine } from "../support/shell-quote.ts";
import type { Finding } from "./expectations.ts";
import { matcher } from "../opencl/patterns.ts";

const mostSubjectsNamed = 3;

export function nameOf({ check, symbol }: Finding): FindingName {
  return symbol === undefined ? check : `${check}:${symbol}`;
}

/** A kind accepts every finding of that kind. After its colon comes a pattern, as in a description's `checks`. */
export function acceptor(accepted: readonly string[] = []): (name: FindingName) => boolean {
  const tests = accepted.map(splitFindingName).map(({ kind, subject }) => ({
    kind,
    matches: subject === undefined ? undefined : matcher([subject]),
  }));
  return (name) => {
    const { kind, subject } = splitFindingName(name);
    return tests.some((test) => test.kind === kind && (!test.matches || test.matches(subject ?? "")));
  };
}

/** A few names that cover these findings: overloads go by their family, and a kind with many subjects is given whole. */
export function shortNamesOf(names: readonly FindingName[]): string[] {
  const split = names.map(splitFindingName);
  return [...new Set(split.map(({ kind }) => kind))].flatMap((kind) => {
    const subjects = new Set(split.filter((each) => each.kind === kind).map(({ subject }) => familyOf(subject ?? "")));
    return subjects.has("") || subjects.size > mostSubjectsNamed
      ? kind
      : [...subjects].map((each) => `${kind}:${each}`);
  });
}

/** For example `--accept unresolved:__clc_typo --accept exports`. */
export function acceptOptions(names: readonly FindingName[]): string {
  return shellLine(shortNamesOf(names).flatMap((name) => ["--accept", name]));
}
