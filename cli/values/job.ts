// A job is one signature with its inputs and what is right for it. harness/job.c reads the text that this writes.
import { formatOf, type ScalarType, sizeOf, type ValueType } from "../opencl/types.ts";
import { InputError } from "../support/errors.ts";
import { hasTrait, type TraitSet } from "./arithmetic.ts";
import { boundOf } from "./rules/bounds.ts";
import { type Context, Nodes, nodeText } from "./rules/expression.ts";
import type { Operand, Result } from "./rules/operands.ts";
import { leadingType, type Signature, valuesOf } from "./rules/signature.ts";
import type { Inputs } from "./sampling.ts";

/** Whether subnormals may be flushed. Under `device` they may, unless the device claims to keep them. */
export type Subnormals = "flush" | "keep" | "device";

export interface Job {
  readonly signature: Signature;
  readonly inputs: Inputs;
  readonly subnormals: Subnormals;
  /** The widths of the types whose subnormals the device has claimed to keep, added up. */
  readonly keptByDevice?: number;
  /** The arithmetics to try, each as its traits. */
  readonly arithmetics: readonly TraitSet[];
}

/** A stretch of a job's calls. */
export interface Part {
  readonly index: number;
  readonly count: number;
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
    isOfIntegers: type.kind === "floating" ? "0" : "1",
    fromFloatToInteger: x.kind === "floating" && type.kind !== "floating" ? "1" : "0",
  };
}

const kinds = ["signed", "unsigned", "floating"];
const roundings = ["rte", "rtz", "rtp", "rtn"];
const roundingFunctions = { rte: "rint", rtz: "trunc", rtp: "ceil", rtn: "floor" };
const [screenByDouble, screenByLongDouble, screenByMpfr] = [0, 1, 2];
/** Enough for the cancellation in any reference; each step is rounded to odd. */
const judgePrecision = 320;

/** Where the calls of a batch have one argument or result: an `Operand` of harness/operand.h. */
export interface OperandLayout {
  readonly type: ValueType;
  /** The bytes from one call's slot to the next. */
  readonly stride: number;
  /** The bytes from a slot's start to the value. */
  readonly skew: number;
  /** For an offset or a count, the number that it stays below. Otherwise 0. */
  readonly limit: number;
  /** The bytes that the builtin may touch through a pointer. It is 0 for an operand that no pointer leads to. */
  readonly extent: number;
}

/** A value in memory is aligned no better than it must be, and lies between bytes that the builtin must leave alone. */
export function layoutOf(operand: Operand, { memory, results }: Signature): OperandLayout {
  const { type, role, limit = 0 } = operand;
  const size = sizeOf(type);
  if (role === "stored") return { type, stride: 3 * size, skew: size, limit, extent: size };
  if (role !== "memory") return { type, stride: size, skew: 0, limit, extent: 0 };
  const { step, alignment } = memory!;
  const skew = alignment * (alignment > type.bits / 8 ? 1 : 3);
  const extent = results.some((result) => result === operand) ? (type.lanes * type.bits) / 8 : step;
  return { type, stride: step + 2 * skew, skew, limit, extent };
}

export const kindNumber = ({ kind }: ScalarType): number => kinds.indexOf(kind);

function layoutWords({ type, stride, skew, limit, extent }: OperandLayout): number[] {
  return [kindNumber(type), type.bits, type.lanes, stride, skew, limit, extent];
}

/** What one result is held to: a `Check` of harness/job.h. */
export interface Check {
  readonly layout: OperandLayout;
  /** The numbers of nodes, or 0 for none. They stand in the order in which harness/job.c reads them, under its names. */
  readonly nodes: Readonly<
    Record<"reference" | "alternative" | "if_flushing" | "defined" | "prescribed" | "tolerance" | "bounded", number>
  >;
  readonly bound: number;
  readonly boundIfUnfused: number;
  readonly rounding: number;
  readonly hasSignedZero: boolean;
  readonly isQuiet: boolean;
  readonly modulus: number;
}

function checkWords(check: Check): number[] {
  const { layout, nodes, bound, boundIfUnfused, rounding, hasSignedZero, isQuiet, modulus } = check;
  const rest = [bound, boundIfUnfused, rounding, Number(hasSignedZero), Number(isQuiet), modulus];
  return [...layoutWords(layout), ...Object.values(nodes), ...rest];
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

export function checkOf({ signature, arithmetics }: Job, result: Result, nodes: Nodes): Check {
  const { rule, type } = result;
  const values = valuesOf(signature);
  const x = leadingType(signature);
  const isFloating = type.kind === "floating";
  const context: Context = {
    arguments: values.map((value) => signature.arguments.indexOf(value)),
    constants: { ...constantsOf(type, x), n: String(x.lanes) },
    lanes: x.lanes,
    rounded: isFloating || x.kind !== "floating" ? undefined : roundingFunctions[signature.rounding ?? "rtz"],
  };
  if (rule.reference === undefined) throw new InputError("a result has no 'reference'");
  const mayFuse = arithmetics.some((traits) => !hasTrait(traits, "unfused"));
  return {
    layout: layoutOf(result, signature),
    nodes: {
      reference: nodes.add(rule.reference, context),
      alternative: nodes.add(rule.alternative, context),
      if_flushing: nodes.add(rule.ifFlushing, context),
      defined: nodes.add(rule.defined, context),
      prescribed: nodes.add(rule.exact, context),
      tolerance: nodes.add(rule.tolerance, context),
      bounded: nodes.add(rule.bounded, context),
    },
    bound: boundOf(signature, result, mayFuse),
    boundIfUnfused: boundOf(signature, result),
    rounding: roundings.indexOf((isFloating && signature.rounding) || "rte"),
    hasSignedZero: rule.signedZero ?? rule.tolerance === undefined,
    isQuiet: rule.quiet ?? false,
    modulus: rule.modulus ?? 0,
  };
}

const [halfWidth, floatWidth] = [16, 32];

/** The widths of the types whose subnormals may be flushed, added up. Halves in memory must always keep theirs. */
export function flushableWidths({ signature, subnormals, keptByDevice = 0 }: Job): number {
  if (signature.rule.flushes) return halfWidth + floatWidth;
  const allowed = subnormals === "keep" ? 0 : floatWidth + (signature.memory ? 0 : halfWidth);
  return subnormals === "device" ? allowed & ~keptByDevice : allowed;
}

function inputWords({ signature, inputs }: Job, nodes: Nodes, part: Part): (number | bigint)[] {
  const operands = signature.arguments.flatMap((operand, index) => {
    const range = inputs.kind === "given" ? undefined : inputs.ranges?.[index];
    return [...layoutWords(layoutOf(operand, signature)), ...(range ? [1, range.low, range.high] : [0])];
  });
  return [
    signature.arguments.length,
    ...operands,
    inputs.kind === "exhaustive" ? 2 : Number(nodes.readsOtherLanes),
    ...(inputs.kind === "sampled" ? [inputs.seed, inputs.edges, inputs.samples, inputs.dense] : [0, 1, 0, 0]),
    part.index,
    part.count,
    ...(inputs.kind === "given" ? [1, ...inputs.arguments.flat()] : [0]),
  ];
}

/** `entry` is the name under which the place has the signature. Throws if a description's rule is faulty. */
export function jobText(job: Job, entry: string, part: Part = { index: 0, count: 1 }): string {
  const { signature, subnormals, arithmetics } = job;
  const { rule } = signature;
  const nodes = new Nodes();
  let checks;
  try {
    checks = signature.results.flatMap((result) => checkWords(checkOf(job, result, nodes)));
  } catch (error) {
    throw error instanceof InputError ? new InputError(`values: ${signature.text}: ${error.message}`) : error;
  }
  const words = [
    entry,
    ...inputWords(job, nodes, part),
    Number(rule.for === "bits"),
    flushableWidths(job),
    Number(subnormals === "device" && !rule.flushes),
    Number(rule.flushKeepsSign === true),
    arithmetics.reduce((mask, traits) => mask | (1 << traits), 0),
    rule.precision ? screenByMpfr : screenFor(signature),
    rule.precision ?? judgePrecision,
    nodes.all.length,
    ...nodes.all.map(nodeText),
    signature.results.length,
    ...checks,
  ];
  return `${words.join(" ")}\n`;
}
