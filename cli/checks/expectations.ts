// What a library is held to, and what is reported when it falls short. docs/reference/checks.md explains each field.
import type { libraryChecks, symbolChecks } from "../support/finding-names.ts";
import type { CoverageRecord } from "./coverage.ts";

export type SymbolCheck = (typeof symbolChecks)[number];
export type CheckName = (typeof libraryChecks)[number];

export interface Expectations {
  /** The lists of names here were written for another release or target, so what rests on them only warns. */
  advisory?: boolean;
  format?: "bitcode" | "spirv" | "archive";
  triple?: string;
  pointerBits?: number;
  spirvVersion?: string;
  spirvForbidden?: readonly string[];
  imports?: readonly string[];
  exports?: readonly string[];
  helpers?: readonly string[];
  inlining?: "always" | "never" | "any";
  marker?: string | false;
  linkage?: string;
  mangled?: boolean;
  /** Any of these will do. */
  dataLayouts?: readonly string[];
  overloads?: "error" | "warn" | "ignore";
  overloadsOf?: string;
  gaps?: readonly string[];
  /** What this target had in that release, and whether the description leaves the choice of sources to the tree. */
  released?: { coverage: CoverageRecord; hasAllSources: boolean };
  opNames?: boolean;
  callsBack?: boolean;
  knownDefects?: Partial<Record<SymbolCheck, readonly string[]>>;
}

export interface Finding {
  check: CheckName;
  message: string;
  /** As it stands in the library; `message` has it demangled. */
  symbol?: string;
  /** For a missing overload, which one; `symbol` is then its family. */
  signature?: string;
  /** For an unresolved symbol, a function that cannot work without it. */
  neededBy?: string;
  /** The function that refers to it, which `neededBy` is or calls. */
  usedBy?: string;
  /** The file to look in. */
  source?: string;
  /** Whether the description records it as a defect of the sources. */
  known: boolean;
}
