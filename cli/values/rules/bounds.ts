// How far from its reference a result may lie.
import { scalarName } from "../../opencl/types.ts";
import type { Result } from "./operands.ts";
import { leadingType, type Signature } from "./signature.ts";
import type { ByType } from "./table.ts";

/** In ulp, or 1 for a tolerance. Zero means correctly rounded, and a negative number that nothing is judged. */
export function boundOf(signature: Signature, { rule, type }: Result, isFused = false): number {
  const { ulp = 0, ulpPerLane = 0, unbounded, tolerance } = { ...rule, ...(isFused && rule.ifFused) };
  const own = (amount: ByType): number =>
    typeof amount === "number" ? amount : amount[Math.max(0, Math.log2(type.bits) - 4)]!;
  if (ulp === "unspecified" || unbounded?.includes(scalarName(type))) return -1;
  if (tolerance) return 1;
  return ulp === "any" ? Infinity : own(ulp) + own(ulpPerLane) * leadingType(signature).lanes;
}
