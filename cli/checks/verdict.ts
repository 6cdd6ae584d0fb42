// Runs every check that needs no tool, and parts what fails a library from what only warns.
import { familyOf } from "../formats/demangle.ts";
import type { LibraryFile } from "../formats/library.ts";
import { matcher } from "../opencl/patterns.ts";
import { acceptor, nameOf } from "./acceptance.ts";
import { checkLibrary } from "./check-library.ts";
import { checkDataLayout, isStated } from "./data-layout.ts";
import type { Expectations, Finding } from "./expectations.ts";
import { checkOverloads } from "./overloads.ts";

export interface CheckVerdict {
  readonly findings: Finding[];
  /** Builtins are mostly taken out on purpose, so a build warns of these and only `verify` fails. */
  readonly dropped: Finding[];
  readonly warnings: Finding[];
  /** Missing overloads that are known. */
  readonly gaps: string[];
}

/**
 * Whether the finding could come from no more than a list of names that does not fit: another release may have a new helper
 * that `helpers` does not list, or leave something to its consumer that `imports` does not. No consumer supplies a helper.
 */
function restsOnList({ check, symbol = "" }: Finding, { helpers }: Expectations): boolean {
  if (check === "unresolved") return !matcher(helpers)(symbol);
  return ["inlining", "marker", "linkage", "mangled", "opNames"].includes(check) && familyOf(symbol).startsWith("__");
}

/** `upgradedLayout` is given for bitcode from an older LLVM: its layout as the toolchain reads it. */
export function judge(library: LibraryFile, expected: Expectations, upgradedLayout?: string): CheckVerdict {
  const all = checkLibrary(library, expected);
  // Another target's library has another layout and other builtins, and saying so would not help.
  if (all.some(({ check }) => ["format", "triple", "pointerBits"].includes(check))) {
    return { findings: all, dropped: [], warnings: [], gaps: [] };
  }
  const isAdvisory = (finding: Finding): boolean => expected.advisory === true && restsOnList(finding, expected);
  const { errors, dropped, warnings, accepted } = checkOverloads(library, expected);
  const findings = all.filter((finding) => !isAdvisory(finding));
  const isBinding = upgradedLayout === undefined && isStated(library.modules[0]?.dataLayout);
  (isBinding ? findings : warnings).push(...checkDataLayout(library, expected, upgradedLayout));
  return {
    findings: [...findings, ...errors],
    dropped,
    warnings: [...all.filter(isAdvisory), ...warnings],
    gaps: accepted,
  };
}

export interface Weighing {
  readonly strict?: boolean;
  readonly accept?: readonly string[];
}

/** Applies the user's `--strict` and `--accept`. */
export function weigh(
  errors: readonly Finding[],
  warnings: readonly Finding[],
  { strict, accept }: Weighing,
): Record<"errors" | "warnings" | "accepted", Finding[]> {
  const isAccepted = acceptor(accept);
  const open = (findings: readonly Finding[]): Finding[] => findings.filter((each) => !isAccepted(nameOf(each)));
  return {
    errors: open(strict ? [...errors, ...warnings] : errors),
    warnings: strict ? [] : open(warnings),
    accepted: [...errors, ...warnings].filter((each) => isAccepted(nameOf(each))),
  };
}
