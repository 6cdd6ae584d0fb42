// A job is one signature with its inputs and what is right for it. harness/job.c reads the text that this writes.
import { formatOf, type ScalarType, sizeOf, type ValueType } from "../opencl/types.ts";
import { InputError } from "../support/errors.ts";
import { type Context, Nodes, nodeText } from "./rules/expression.ts";
import { type Operand, type Result, type Signature, valuesOf } from "./rules/signature.ts";
import type { ByType } from "./rules/table.ts";

export type Subnormals = "flush" | "keep";

export interface Sampling {
  /** For a scalar signature that approximates. Others get a share of it. */
  readonly samples: number;
  readonly seed: number;
  readonly exhaustive: boolean;
}

export type Inputs =
  | { readonly kind: "sampled"; readonly edges: number; readonly samples: number; readonly seed: number }
  | { readonly kind: "exhaustive"; readonly bits: number }
  /** One call: the bits of each lane of each argument. */
  | { readonly kind: "given"; readonly arguments: readonly (readonly bigint[])[] };

export interface Job {
  readonly signature: Signature;
  readonly inputs: Inputs;
  readonly subnormals: Subnormals;
}

/** A stretch of a job's calls. */
export interface Part {
  readonly index: number;
  readonly count: number;
}

export const defaultSampling: Sampling = { samples: 2 ** 18, seed: 1, exhaustive: false };

/** A load or a store is tried with offsets below this. */
export const offsetLimit = 3;

export function inputsFor(signature: Signature, { samples, seed, exhaustive }: Sampling): Inputs {
  const values = valuesOf(signature).map(({ type }) => type);
  const bits = values.reduce((sum, type) => sum + type.bits * type.lanes, 0);
  const isScalar = values.every(({ lanes }) => lanes === 1);
  const isIntricate = signature.rule.thorough === true || boundOf(signature, signature.results[0]!) > 0;
  if (bits <= (exhaustive ? 32 : isScalar ? 16 : 0)) return { kind: "exhaustive", bits };
  const share = isIntricate ? (isScalar ? 1 : 16) : isScalar ? 32 : 128;
  return {
    kind: "sampled",
    edges: isIntricate && isScalar ? 2 ** 16 : isIntricate || isScalar ? 10_000 : 2 ** 11,
    samples: Math.ceil(samples / share),
    seed,
  };
}

/** Roughly how many values the job judges. */
export function workOf({ inputs }: Job): number {
  return inputs.kind === "sampled" ? inputs.edges + inputs.samples : inputs.kind === "given" ? 1 : 2 ** inputs.bits;
}

/** In ulp, or 1 for a tolerance. Zero means correctly rounded, and a negative number that nothing is judged. */
export function boundOf(signature: Signature, { rule, type }: Result): number {
  const { ulp = 0, ulpPerLane = 0 } = rule;
  const own = (amount: ByType): number =>
    typeof amount === "number" ? amount : amount[Math.max(0, Math.log2(type.bits) - 4)]!;
  if (typeof ulp === "string") return ulp === "any" ? Infinity : -1;
  return rule.tolerance ? 1 : own(ulp) + own(ulpPerLane) * valuesOf(signature)[0]!.type.lanes;
}

/** The names that a rule's expressions may use. `eps`, `normal` and `tiny` belong to the narrower of the result and x. */
function constantsOf(type: ScalarType, x: ScalarType): Record<string, string> {
  const { fraction, maxExponent } = formatOf(
    type.kind !== "floating" || (x.kind === "floating" && x.bits < type.bits) ? x : type,
  );
  const most =
    type.kind === "floating"
      ? `0x${(2n ** BigInt(fraction + 1) - 1n).toString(16)}p${maxExponent - fraction}`
      : String(2n ** BigInt(type.bits - (type.kind === "signed" ? 1 : 0)) - 1n);
  return {
    inf: "inf",
    nan: "nan",
    bits: String(type.bits),
    most,
    least: { floating: `-${most}`, signed: String(-(2n ** BigInt(type.bits - 1))), unsigned: "0" }[type.kind],
    eps: `0x1p-${fraction}`,
    normal: `0x1p${1 - maxExponent}`,
    tiny: `0x1p${1 - maxExponent - fraction}`,
    fromFloatToInteger: x.kind === "floating" && type.kind !== "floating" ? "1" : "0",
  };
}

const kinds = ["signed", "unsigned", "floating"];
const roundings = ["rte", "rtz", "rtp", "rtn"];
const roundingFunctions = { rte: "rint", rtz: "trunc", rtp: "ceil", rtn: "floor" };
const [screenByDouble, screenByLongDouble, screenByMpfr] = [0, 1, 2];
/** A call has a slot for each of at most three parameters, and this one for the value that it returns. */
export const returnedSlot = 3;
/** Enough for the cancellation in any reference; each step is rounded to odd. */
const judgePrecision = 320;

/** Where the calls of a batch have one argument or result: an `Operand` of harness/operand.h, and its slot. */
export interface OperandLayout {
  readonly type: ValueType;
  /** The bytes from one call's slot to the next. */
  readonly stride: number;
  /** The bytes from a slot's start to the value. */
  readonly skew: number;
  /** For an offset, the number that it stays below. Otherwise 0. */
  readonly limit: number;
  /** The parameter that it is, or `returnedSlot`. */
  readonly position: number;
}

/** A value in memory is aligned no better than it must be, and lies between bytes that a store must leave alone. */
export function layoutOf({ type, role, position = returnedSlot }: Operand, { memory }: Signature): OperandLayout {
  const skew = role === "memory" ? memory!.alignment : 0;
  const stride = role === "memory" ? memory!.step + 2 * skew : sizeOf(type);
  return { type, stride, skew, limit: role === "offset" ? offsetLimit : 0, position };
}

export const kindNumber = ({ kind }: ScalarType): number => kinds.indexOf(kind);

function layoutWords({ type, stride, skew, limit, position }: OperandLayout): number[] {
  return [kindNumber(type), type.bits, type.lanes, stride, skew, limit, position];
}

/** What one result is held to: a `Check` of harness/job.h. */
export interface Check {
  readonly layout: OperandLayout;
  readonly isGuarded: boolean;
  /** These five are numbers of nodes, or 0 for none. */
  readonly reference: number;
  readonly alternative: number;
  readonly defined: number;
  readonly prescribed: number;
  readonly tolerance: number;
  readonly bound: number;
  readonly rounding: number;
  readonly hasSignedZero: boolean;
  readonly modulus: number;
}

function checkWords(check: Check): number[] {
  const { layout, isGuarded, reference, alternative, defined, prescribed, tolerance, bound, rounding } = check;
  const nodes = [reference, alternative, defined, prescribed, tolerance];
  return [
    ...layoutWords(layout),
    Number(isGuarded),
    ...nodes,
    bound,
    rounding,
    Number(check.hasSignedZero),
    check.modulus,
  ];
}

function screenFor(signature: Signature): number {
  const types = [...valuesOf(signature), ...signature.results].map(({ type }) => type);
  const widest = Math.max(...types.map(({ bits }) => bits));
  const isArithmetic = valuesOf(signature).length > 1 && types.every(({ kind }) => kind !== "floating");
  // A sum or a product of integers needs twice their bits.
  if (isArithmetic && signature.rule.for !== "bits")
    return widest === 64 ? screenByMpfr : widest === 32 ? screenByLongDouble : screenByDouble;
  return widest === 64 ? screenByLongDouble : screenByDouble;
}

export function checkOf({ signature, subnormals }: Job, result: Result, nodes: Nodes): Check {
  const { rule, type } = result;
  const values = valuesOf(signature);
  const x = values[0]!.type;
  const isFloating = type.kind === "floating";
  const context: Context = {
    arguments: values.map((value) => signature.arguments.indexOf(value)),
    constants: { ...constantsOf(type, x), n: String(x.lanes) },
    lanes: x.lanes,
    rounded: isFloating || x.kind !== "floating" ? undefined : roundingFunctions[signature.rounding ?? "rtz"],
  };
  const { ifFlushing, reference } = rule;
  const alternative =
    ifFlushing && subnormals === "flush" && type.bits === 32
      ? `isnan(${ifFlushing}) ? (${reference}) : (${ifFlushing})`
      : rule.alternative;
  if (reference === undefined) throw new InputError("a result has no 'reference'");
  return {
    layout: layoutOf(result, signature),
    isGuarded: result.role === "memory",
    reference: nodes.add(reference, context),
    alternative: nodes.add(alternative, context),
    defined: nodes.add(rule.defined, context),
    prescribed: nodes.add(rule.exact, context),
    tolerance: nodes.add(rule.tolerance, context),
    bound: boundOf(signature, result),
    rounding: roundings.indexOf((isFloating && signature.rounding) || "rte"),
    hasSignedZero: rule.signedZero ?? rule.tolerance === undefined,
    modulus: rule.modulus ?? 0,
  };
}

export function mayFlush({ signature, subnormals }: Job): boolean {
  return subnormals === "flush" || signature.rule.flushes === true;
}

/** `entry` is the name under which the place has the signature. Throws if a description's rule is faulty. */
export function jobText(job: Job, entry: string, part: Part = { index: 0, count: 1 }): string {
  const { signature, inputs } = job;
  const nodes = new Nodes();
  let checks;
  try {
    checks = signature.results.flatMap((result) => checkWords(checkOf(job, result, nodes)));
  } catch (error) {
    throw error instanceof InputError ? new InputError(`values: ${signature.text}: ${error.message}`) : error;
  }
  const mode = inputs.kind === "exhaustive" ? 2 : Number(nodes.readsOtherLanes);
  const words = [
    ...[
      entry,
      signature.arguments.length,
      ...signature.arguments.flatMap((each) => layoutWords(layoutOf(each, signature))),
    ],
    ...[mode, ...(inputs.kind === "sampled" ? [inputs.seed, inputs.edges, inputs.samples] : [0, 1, 0])],
    ...[part.index, part.count, ...(inputs.kind === "given" ? [1, ...inputs.arguments.flat()] : [0])],
    ...[Number(signature.rule.for === "bits"), Number(mayFlush(job))],
    ...[
      screenFor(signature),
      judgePrecision,
      nodes.all.length,
      ...nodes.all.map(nodeText),
      signature.results.length,
      ...checks,
    ],
  ];
  return `${words.join(" ")}\n`;
}
