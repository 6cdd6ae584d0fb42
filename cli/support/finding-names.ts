// Every fault that clcforge reports has a name, by which a user can accept it: a kind, and after a colon what it is about.
import { suggestion } from "./suggest.ts";

/** These are about one function or variable of a library. */
export const symbolChecks = [
  "unresolved",
  "exports",
  "inlining",
  "marker",
  "linkage",
  "mangled",
  "opNames",
  "cycles",
  "spirvForbidden",
] as const;

export const libraryChecks = [
  ...symbolChecks,
  "valid",
  "unvalidated",
  "unreadable",
  "empty",
  "format",
  "triple",
  "pointerBits",
  "spirvVersion",
  "dataLayout",
  "overloads",
  "headers",
  "codeObject",
  "backEnd",
  "minLlvm",
] as const;

/** docs/reference/findings.md explains each. */
export const findingKinds = [
  ...libraryChecks,
  "unfollowed",
  "outsidePrefix",
  "unplaced",
  "unlisted",
  "noEffect",
  "noTriple",
  "oldMarker",
  "driver",
  "absent",
  "uncompared",
  "cache",
  "remote",
  "lock",
] as const;

export type FindingKind = (typeof findingKinds)[number];
export type FindingName = FindingKind | `${FindingKind}:${string}`;

export function splitFindingName(name: string): { kind: string; subject?: string } {
  const colon = name.indexOf(":");
  return colon < 0 ? { kind: name } : { kind: name.slice(0, colon), subject: name.slice(colon + 1) };
}

/** Why a user's text names no finding. Undefined if it does. */
export function faultInFindingName(name: string): string | undefined {
  const { kind, subject } = splitFindingName(name);
  if (!(findingKinds as readonly string[]).includes(kind))
    return `there is no finding '${kind}'${suggestion(kind, findingKinds)}`;
  return subject === "" ? `'${name}' has nothing after its colon; write '${kind}' for all of that kind` : undefined;
}
