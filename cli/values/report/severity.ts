// Which faults are worse than which.
import { faultKinds } from "../../options/table.ts";
import type { Fault } from "./results.ts";

/** Whether a fault of this kind is something other than a wrong value. */
export const isMishap = (kind: string): boolean =>
  ["crash", "hang", "link", "type", "overwrite", "overread"].includes(kind);

type Ranked = Pick<Fault, "kind" | "error" | "traits">;

const excessOf = ({ error }: Ranked): number => error ?? Number.MAX_VALUE;

/** For sorting the worst first. Of two that are as bad, the one that needs fewer traits comes first. */
export function bySeverity(a: Ranked, b: Ranked): number {
  return (
    faultKinds.indexOf(a.kind) - faultKinds.indexOf(b.kind) ||
    Math.sign(excessOf(b) - excessOf(a)) ||
    (a.traits?.length ?? 0) - (b.traits?.length ?? 0)
  );
}
