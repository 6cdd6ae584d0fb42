// What the arithmetic intrinsics of NVIDIA's and AMD's GPUs compute, from the manuals of their instruction sets.
import { type Rounding, signatureOf } from "../rules/signature.ts";
import type { Rule } from "../rules/table.ts";
import { byReference } from "./by-reference.ts";
import type { IrFunction } from "./ir.ts";
import { replaced, type Supplied } from "./supply.ts";
import { asIntegers, bitsOf, isFloating, suffixOf } from "./types.ts";
import type { Writer } from "./writer.ts";

type Write = (writer: Writer, operands: string[], type: string) => string;

interface Meaning {
  /** As in a rule. */
  readonly reference?: string;
  /** The same in instructions. These round to nearest and keep subnormals. */
  readonly write?: Write;
  /** The hardware approximates it, and the host gives the right value in its place. */
  readonly isInexact?: true;
  /** For floats, the helper that is as inexact as the hardware in the arithmetic `approximate`. */
  readonly approximation?: Write;
  readonly precision?: number;
}

const instruction =
  (name: string): Write =>
  (writer, [a, b], type) =>
    writer.value(`${name} ${type} ${a}, ${b}`);
const intrinsic =
  (name: string): Write =>
  (writer, operands, type) =>
    writer.intrinsic(name, type, ...operands);
const helper =
  (name: string, ...leading: string[]): Write =>
  (writer, operands, type) =>
    writer.value(
      `call ${type} @host.${name}.${suffixOf(type)}(${[...leading, ...operands].map((each) => `${type} ${each}`).join(", ")})`,
    );

const halfOfDouble =
  (shift: number): Write =>
  (writer, [a]) =>
    writer.value(
      `trunc i64 ${writer.value(`lshr i64 ${writer.value(`bitcast double ${a} to i64`)}, ${shift}`)} to i32`,
    );

const joinedHalves: Write = (writer, operands) => {
  const [low, high] = operands.map((half) => writer.value(`zext i32 ${half} to i64`));
  return writer.value(`bitcast i64 ${writer.value(`or i64 ${writer.value(`shl i64 ${high}, 32`)}, ${low}`)} to double`);
};

/** The mask's bits stand for a signalling and a quiet NaN, and then for the other classes from -inf up to +inf. */
const classTest: Write = (writer, [value, mask], type) => {
  const [integer, width] = [asIntegers(type), BigInt(bitsOf(type))];
  const normal = 1n << { 16: 10n, 32: 23n, 64: 52n }[bitsOf(type)]!;
  const infinity = (1n << (width - 1n)) - normal;
  const bits = writer.value(`bitcast ${type} ${value} to ${integer}`);
  const size = writer.value(`and ${integer} ${bits}, ${(1n << (width - 1n)) - 1n}`);
  const reached = (start: bigint): string => writer.value(`icmp uge ${integer} ${size}, ${start}`);
  const choose = (test: string, yes: string | number, no: string | number): string =>
    writer.value(`select i1 ${test}, i32 ${yes}, i32 ${no}`);
  const ofPositive = [1n, normal, infinity].reduce(
    (lower, start, index) => choose(reached(start), 7 + index, lower),
    "6",
  );
  const ofNumber = choose(
    writer.value(`icmp slt ${integer} ${bits}, 0`),
    writer.value(`sub i32 11, ${ofPositive}`),
    ofPositive,
  );
  const place = choose(reached(infinity + 1n), choose(reached(infinity + normal / 2n), 1, 0), ofNumber);
  return writer.value(`trunc i32 ${writer.value(`lshr i32 ${mask}, ${place}`)} to i1`);
};

const inexact = (reference: string): Meaning => ({ reference, isInexact: true });
const reciprocal = {
  reference: "1 / x",
  write: (writer, [a], type) => writer.value(`fdiv ${type} 1.0, ${a}`),
  approximation: helper("divide", "1.0"),
} satisfies Meaning;
const root = { reference: "sqrt(x)", write: intrinsic("sqrt"), approximation: helper("sqrt") };
const reciprocalRoot = { reference: "1 / sqrt(x)", approximation: helper("rsqrt") };
const writeReciprocalRoot: Write = (writer, operands, type) =>
  reciprocal.write(writer, [root.write(writer, operands, type)], type);

/** NVIDIA's quickest estimates of doubles read the top word of their operand, and leave the result's low word zero. */
const onTopWords =
  (write: Write) =>
  (writer: Writer, [operand]: string[]): string => {
    const topWordOf = (value: string): string => {
      const bits = writer.value(`and i64 ${writer.value(`bitcast double ${value} to i64`)}, -4294967296`);
      const isSubnormal = writer.value(`icmp eq i64 ${writer.value(`and i64 ${bits}, ${0x7ffn << 52n}`)}, 0`);
      const sign = writer.value(`and i64 ${bits}, ${-(1n << 63n)}`);
      return writer.value(
        `bitcast i64 ${writer.value(`select i1 ${isSubnormal}, i64 ${sign}, i64 ${bits}`)} to double`,
      );
    };
    return topWordOf(write(writer, [topWordOf(operand!)], "double"));
  };

const topOfProduct = { reference: "topHalf(x * y)" };
const bitField = "bitsOf(x, y & 31, z & 31)";
const skippedBits = "53 * (y & 31) + fmax(logb(x) - 54, 0)";

const nvidia: Readonly<Record<string, Meaning>> = {
  add: { reference: "x + y", write: instruction("fadd") },
  sub: { reference: "x - y", write: instruction("fsub") },
  mul: { reference: "x * y", write: instruction("fmul") },
  div: { reference: "x / y", write: instruction("fdiv"), approximation: helper("divide") },
  fma: { reference: "fma(x, y, z)", write: helper("fma") },
  rcp: reciprocal,
  sqrt: root,
  rsqrt: reciprocalRoot,
  floor: { reference: "floor(x)", write: intrinsic("floor") },
  ceil: { reference: "ceil(x)", write: intrinsic("ceil") },
  trunc: { reference: "trunc(x)", write: intrinsic("trunc") },
  round: { reference: "rint(x)", write: intrinsic("rint") },
  fabs: { reference: "fabs(x)", write: intrinsic("fabs") },
  fmin: { reference: "fmin(x, y)", write: helper("minnum") },
  fmax: { reference: "fmax(x, y)", write: helper("maxnum") },
  saturate: { reference: "x > 0 ? fmin(x, 1) : 0" },
  ex2: inexact("exp2(x)"),
  lg2: inexact("log2(x)"),
  sin: inexact("sin(x)"),
  cos: inexact("cos(x)"),
  tanh: inexact("tanh(x)"),
  mulhi: topOfProduct,
  mul24: { reference: "x * y" },
  sad: { reference: "fabs(x - y) + z" },
  "d2i.lo": { write: halfOfDouble(0) },
  "d2i.hi": { write: halfOfDouble(32) },
  "lohi.i2d": { write: joinedHalves },
};

const amd: Readonly<Record<string, Meaning>> = {
  class: { write: classTest },
  "frexp.mant": { reference: "x != 0 && isfinite(x) ? ldexp(x, -1 - logb(x)) : x" },
  "frexp.exp": { reference: "x != 0 && isfinite(x) ? logb(x) + 1 : 0" },
  ldexp: { reference: "ldexp(x, y)" },
  fract: { reference: "isfinite(x) ? fmin(x - floor(x), 1 - eps / 2) : nan" },
  fmed3: {
    reference: "isnan(x) || isnan(y) || isnan(z) ? fmin(fmin(x, y), z) : fmax(fmin(x, y), fmin(fmax(x, y), z))",
  },
  "trig.preop": {
    reference: `ldexp(bitsOf(2 / pi, -53 - (${skippedBits}), 53), (logb(x) >= 945 ? 128 : 0) - 53 - (${skippedBits}))`,
    precision: 1400,
  },
  ubfe: { reference: bitField },
  sbfe: {
    reference: `signed(floor(ldexp(x, -(y & 31))) - ldexp(floor(ldexp(x, -(y & 31) - (z & 31))), z & 31), z & 31)`,
  },
  "mul.u24": { reference: "bitsOf(x, 0, 24) * bitsOf(y, 0, 24)" },
  rcp: reciprocal,
  sqrt: root,
  rsq: reciprocalRoot,
  exp2: inexact("exp2(x)"),
  log: inexact("log2(x)"),
  sin: inexact("sin(2 * pi * x)"),
  cos: inexact("cos(2 * pi * x)"),
};

const roundings: Readonly<Record<string, Rounding>> = { rz: "rtz", rm: "rtn", rp: "rtp" };
const toWhole = { rte: "rint", rtz: "trunc", rtn: "floor", rtp: "ceil" };
const conversion = /^(?<from>u?ll|u?i|[fd])2(?<to>u?ll|u?i|[fd])\.r/;

function typeName(type: string, isUnsigned: boolean): string {
  return isFloating(type) ? type : (isUnsigned ? "u" : "") + { 16: "short", 32: "int", 64: "long" }[bitsOf(type)];
}

function byRule(own: IrFunction, operation: string, meaning: Meaning, rounding: Rounding): Omit<Supplied, "isExact"> {
  const { from = "", to = "" } = conversion.exec(operation)?.groups ?? {};
  const isUnsigned = /^ubfe|\.u(i|ll|24)\b/.test(operation);
  const flushed = (text: string): string => `flushed(${text.replace(/\b[xyz]\b/g, "flushed($&)")})`;
  const rule: Rule = {
    for: "numbers",
    takes: own.parameters.map(({ type }) => typeName(type, isUnsigned || from.startsWith("u"))),
    returns: typeName(own.returns.type, isUnsigned || to.startsWith("u")),
    reference: operation.includes(".ftz") ? flushed(meaning.reference!) : meaning.reference,
    precision: meaning.precision,
  };
  return byReference(own, { ...signatureOf(own.name, new Map([[own.name, rule]]))!, rounding });
}

/** A conversion to an integer saturates. NaN gives 0, or the top bit where a double or 64 bits take part. */
function meaningOfConversion(operation: string, rounding: Rounding): Meaning | undefined {
  const { from, to } = conversion.exec(operation)?.groups ?? {};
  if (from === undefined || to === undefined) return undefined;
  if (/[fd]/.test(to)) return { reference: "x" };
  const ofNan = from === "d" || to.endsWith("ll") ? "ldexp(1, bits - 1)" : "0";
  return { reference: `isnan(x) ? ${ofNan} : limited(${toWhole[rounding]}(x))` };
}

/** Gives undefined for an intrinsic that is not known here. */
export function gpuIntrinsicFor(own: IrFunction): Omit<Supplied, "shown"> | undefined {
  const [, maker, operation = ""] = /^llvm\.(nvvm|amdgcn)\.(.*)/.exec(own.name) ?? [];
  if (maker === undefined || own.parameters.some(({ type }) => type.startsWith("<"))) return undefined;
  const meanings = maker === "nvvm" ? nvidia : amd;
  const rounding = roundings[/\.(r[zmp])\b/.exec(operation)?.[1] ?? ""] ?? "rte";
  const key = Object.keys(meanings).find((name) => `${operation}.`.startsWith(`${name}.`));
  const meaning = meaningOfConversion(operation, rounding) ?? meanings[key ?? ""];
  if (!meaning) return undefined;
  const { type } = own.parameters[0]!;
  const isApproximate =
    meaning.approximation !== undefined && (maker === "amdgcn" || /\.(approx|full)/.test(operation));
  if (isApproximate && type === "float") {
    const flush = (writer: Writer, value: string): string =>
      operation.includes(".ftz") ? helper("flushAlways")(writer, [value], type) : value;
    const write = (writer: Writer, operands: string[]): string =>
      flush(
        writer,
        meaning.approximation!(
          writer,
          operands.map((operand) => flush(writer, operand)),
          type,
        ),
      );
    return { ...replaced(own, write), isExact: true };
  }
  if (isApproximate && maker === "nvvm" && operation.includes(".ftz"))
    return { ...replaced(own, onTopWords(key === "rcp" ? reciprocal.write : writeReciprocalRoot)), isExact: true };
  // The hardware's other reciprocals and roots of doubles have only half of their bits right.
  const isExact = !meaning.isInexact && !isApproximate;
  if (meaning.write && rounding === "rte" && !operation.includes(".ftz"))
    return {
      ...replaced(own, (writer, operands) => meaning.write!(writer, operands, type)),
      isExact,
      movesBits: !meaning.reference || key === "fabs",
    };
  return { ...byRule(own, operation, meaning, rounding), isExact };
}
