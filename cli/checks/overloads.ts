// Finds the overloads that the specification requires and a library lacks, and weighs each gap.
import { familyOf } from "../formats/demangle.ts";
import type { LibraryFile } from "../formats/library.ts";
import { overloadedBuiltins, requiredOverloads } from "../opencl/overloads.ts";
import { matcher, signatureMatcher } from "../opencl/patterns.ts";
import { Coverage, recordReader } from "./coverage.ts";
import type { Expectations, Finding } from "./expectations.ts";

export interface Gaps {
  readonly errors: Finding[];
  /** The overloads of builtins that the release had, and that are gone altogether. */
  readonly dropped: Finding[];
  readonly warnings: Finding[];
  /** The signatures that the release lacked too, or that the description lists. */
  readonly accepted: string[];
}

export function checkOverloads(library: LibraryFile, expected: Expectations): Gaps {
  const { overloads: level, overloadsOf: release, released, exports = [], advisory } = expected;
  const gaps: Gaps = { errors: [], dropped: [], warnings: [], accepted: [] };
  const promisesAll = level !== undefined || release !== undefined;
  if (level === "ignore" || library.exports.length === 0 || (!promisesAll && exports.length === 0)) return gaps;

  const coverage = new Coverage(library);
  // One signature under `exports` promises no other.
  const isListed = matcher(exports.filter((pattern) => !pattern.includes("(")));
  const listed = new Set(library.exports.flatMap(({ name }) => (isListed(name) ? familyOf(name) : [])));
  const isAccepted = signatureMatcher(expected.gaps);
  const releasedOverloads = recordReader(released?.coverage ?? { without: [], lacking: {} });
  // Where the release has no record of this target, any gap may be its own.
  const isByRelease = release !== undefined && (released !== undefined || level === undefined);
  const isError = !(advisory && release) && (level ?? (release ? "error" : "warn")) === "error";

  for (const family of overloadedBuiltins) {
    const isGone = !coverage.exports(family);
    // The check of `exports` speaks of a listed family that is gone.
    if (isGone ? !released?.hasAllSources || exports.includes(family) : !promisesAll && !listed.has(family)) continue;
    const missing = requiredOverloads(family).filter((each) => coverage.owes(each) && !coverage.has(family, each));
    if (missing.length === 0) continue;
    const had = new Set(releasedOverloads(family).map(({ parameters }) => parameters));
    for (const { parameters } of missing.filter((each) => !isGone || had.has(each.parameters))) {
      const signature = `${family}(${parameters})`;
      if (isAccepted(family, signature) || (isByRelease && !had.has(parameters))) {
        gaps.accepted.push(signature);
        continue;
      }
      const message = `it lacks '${signature}', which the specification requires${released ? ` and ${release} has` : ""}`;
      const kind = !isError ? "warnings" : isGone ? "dropped" : "errors";
      gaps[kind].push({ check: "overloads", symbol: family, signature, message, known: false });
    }
  }
  return gaps;
}

export function describeAccepted(signatures: readonly string[]): string[] {
  if (signatures.length === 0) return [];
  const families = [...new Set(signatures.map((signature) => signature.split("(")[0]))];
  const named = families.slice(0, 4).join(", ") + (families.length > 4 ? ` and ${families.length - 4} more` : "");
  return [`known gaps: it lacks ${signatures.length} of the required overloads of ${named}; --json lists them`];
}
