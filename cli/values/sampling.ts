// How many inputs a signature gets, and of which kinds. harness/inputs.h makes them.
import { isMangled } from "../formats/demangle.ts";
import { type Interval, type Range, rangeOf } from "./ranges.ts";
import { boundOf } from "./rules/bounds.ts";
import { type Signature, valuesOf } from "./rules/signature.ts";

/** A baseline names wrong inputs by their numbers, so this must rise with any change to the inputs or their order. */
export const inputsRevision = 2;

export interface Sampling {
  /** For a scalar signature that approximates. Others get a share of it. */
  readonly samples: number;
  readonly seed: number;
  readonly exhaustive: boolean;
  /** For x, y and so on, as far as they go. */
  readonly intervals: readonly Interval[];
}

/** For each argument, the range that it keeps to. */
type Ranges = readonly (Range | undefined)[];

/** A `Budget` of harness/inputs.h. */
interface Budget {
  readonly edges: number;
  readonly samples: number;
  readonly dense: number;
}

export type Inputs =
  | ({ readonly kind: "sampled"; readonly seed: number; readonly ranges?: Ranges } & Budget)
  | { readonly kind: "exhaustive"; readonly count: number; readonly ranges?: Ranges }
  /** One call: the bits of each lane of each argument. */
  | { readonly kind: "given"; readonly arguments: readonly (readonly bigint[])[] };

export const defaultSampling = { samples: 2 ** 18, seed: 1 };

function budgetOf(signature: Signature, samples: number): Budget {
  const { rule, ruleName, results, memory } = signature;
  const types = valuesOf(signature).flatMap(({ type, limit }) => (limit ? [] : type));
  const isScalar = types.every(({ lanes }) => lanes === 1);
  // The overloads for other address spaces than the global one run the same code, but for a load or a store.
  const takesPointer =
    (memory !== undefined || rule.stores !== undefined) && !rule.shape && isMangled(signature.symbol);
  const part = isScalar && takesPointer && !signature.parameters.at(-1)!.includes("__global") ? 1 / 8 : 1;
  const shares = (edges: number, sampled: number, dense = 0): Budget => ({
    edges: Math.min(edges, 2 ** 16 * part),
    samples: Math.ceil(samples * sampled * part),
    dense: Math.ceil(samples * dense * part),
  });
  if (rule.shape) return rule.shape === "atomic" ? shares(2 ** 10, 1 / 256) : shares(2 ** 7, 1 / 1024);
  const isOfTwoHalves = types.length === 2 && types.every(({ kind, bits }) => kind === "floating" && bits === 16);
  const isIntricate = rule.thorough === true || boundOf(signature, results[0]!) > 0;
  if (isIntricate) return isScalar ? shares(2 ** 16, 1, isOfTwoHalves ? 7 : 0) : shares(2 ** 12, 1 / 16);
  const isOfFloats = types[0]?.kind === "floating" && rule.for !== "bits";
  const isOneOfMany = ruleName.startsWith("convert") || memory !== undefined;
  if (!isScalar) return shares(2 ** 11, 1 / 128, isOfFloats && types.length === 1 && !isOneOfMany ? 1 / 4 : 0);
  if (types.length === 1) return shares(20_000, 1 / 32, isOfFloats ? 3 : 1 / 2);
  return shares(10_000, 1 / 32, isOfTwoHalves ? 2 : isOfFloats ? 1 / 2 : 0);
}

/** Gives undefined if an argument's type has no value in its interval. */
export function inputsFor(
  signature: Signature,
  { samples, seed, exhaustive, intervals }: Sampling,
): Inputs | undefined {
  const values = valuesOf(signature);
  const ranges = signature.arguments.map((operand) => {
    const interval = operand.limit ? undefined : intervals[values.indexOf(operand)];
    return interval && rangeOf(operand.type, interval);
  });
  if (ranges.some((range) => range && range.count <= 0n)) return undefined;
  const count = values.reduce((product, operand) => {
    const own = ranges[signature.arguments.indexOf(operand)]?.count ?? 2 ** operand.type.bits;
    return product * Number(own) ** operand.type.lanes;
  }, 1);
  const isScalar = values.every(({ type }) => type.lanes === 1);
  const isSmall = count <= (exhaustive ? 2 ** 32 : isScalar ? 2 ** 16 : 0);
  if (isSmall && !values.some(({ limit }) => limit)) return { kind: "exhaustive", count, ranges };
  return { kind: "sampled", seed, ranges, ...budgetOf(signature, samples) };
}

/** Roughly how many values they make the harness judge. */
export function workOf(inputs: Inputs): number {
  if (inputs.kind === "given") return 1;
  return inputs.kind === "sampled" ? 4 * inputs.edges + inputs.samples + inputs.dense : inputs.count;
}
