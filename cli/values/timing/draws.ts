// Which builtins are timed, and on which arguments.
import { groups } from "d3-array";
import { formatOf } from "../../opencl/types.ts";
import type { Draw } from "../ir/request.ts";
import type { Interval } from "../ranges.ts";
import { leadingType, type Signature, valuesOf } from "../rules/signature.ts";

/** For floating-point arguments whose rule gives none. */
const defaultInterval: Interval = [-100, 100];

/** For each of x, y and so on. The last interval of a rule also holds for the further floating-point arguments. */
export function intervalsOf(signature: Signature, given: readonly Interval[]): (Interval | undefined)[] {
  const { usual = [] } = signature.rule;
  const isOfFloats = leadingType(signature).kind === "floating";
  return valuesOf(signature).map(({ type, limit, role }, index) => {
    if (limit || role === "memory") return undefined;
    if (given[index]) return given[index];
    return isOfFloats
      ? (usual[index] ?? (type.kind === "floating" ? (usual.at(-1) ?? defaultInterval) : undefined))
      : undefined;
  });
}

export function drawsOf(signature: Signature, given: readonly Interval[]): Draw[] {
  const intervals = intervalsOf(signature, given);
  return signature.arguments.map((operand) => {
    const { type, limit } = operand;
    const interval = intervals[valuesOf(signature).indexOf(operand)];
    if (limit) return { low: 0, span: limit };
    if (!interval) return { low: 0, span: 0 };
    // The span and the base that a kernel is given must be finite.
    const most =
      type.kind === "floating"
        ? 2 ** (formatOf({ ...type, bits: Math.max(32, type.bits) }).maxExponent - 2)
        : 2 ** 31 - 1;
    const [low, high] = interval.map((end) => Math.max(-most, Math.min(most, end))) as [number, number];
    if (type.kind === "floating") return { low, span: high - low };
    return { low: Math.ceil(low), span: Math.max(1, Math.floor(high) - Math.ceil(low) + 1) };
  });
}

const isScalar = ({ arguments: operands, results }: Signature): boolean =>
  [...operands, ...results].every(({ type }) => type.lanes === 1);

/** A vector overload mostly repeats its scalar, and so is timed only if `isNamed`, or if it has no scalar. */
export function worthTiming(signatures: readonly Signature[], isNamed: (signature: Signature) => boolean): Signature[] {
  // These need a work-group, or give the same answer to every call.
  const callable = signatures.filter(({ passing, rule }) => passing.length > 0 && rule.shape !== "workItem");
  const withScalar = new Set(
    groups(callable, ({ ruleName }) => ruleName).flatMap(([name, own]) => (own.some(isScalar) ? name : [])),
  );
  return callable.filter(
    (signature) => isScalar(signature) || !withScalar.has(signature.ruleName) || isNamed(signature),
  );
}
