// Between a value's bits and its text in OpenCL C.
import { formatOf, scalarName, type ScalarType, typeName, type ValueType } from "../opencl/types.ts";

function fields(type: ScalarType, bits: bigint): { sign: string; field: number; fraction: bigint } {
  const { fraction, maxExponent } = formatOf(type);
  const field = Number(bits >> BigInt(fraction)) & (2 * maxExponent + 1);
  return { sign: bits >> BigInt(type.bits - 1) ? "-" : "", field, fraction: BigInt.asUintN(fraction, bits) };
}

export function floatValue(type: ScalarType, bits: bigint): number {
  const { fraction: width, maxExponent } = formatOf(type);
  const { sign, field, fraction } = fields(type, bits);
  const finite = (Number(fraction) / 2 ** width + (field ? 1 : 0)) * 2 ** (Math.max(field, 1) - maxExponent);
  const magnitude = field <= 2 * maxExponent ? finite : fraction ? NaN : Infinity;
  return sign ? -magnitude : magnitude;
}

/** The nearest value of the type to ±numerator / denominator, ties to even. */
export function nearestBits(type: ScalarType, isNegative: boolean, numerator: bigint, denominator: bigint): bigint {
  const { fraction, maxExponent } = formatOf(type);
  const sign = isNegative ? 1n << BigInt(type.bits - 1) : 0n;
  if (numerator === 0n) return sign;
  const scaled = (by: number): [bigint, bigint] =>
    by < 0 ? [numerator, denominator << BigInt(-by)] : [numerator << BigInt(by), denominator];
  const guess = numerator.toString(2).length - denominator.toString(2).length;
  const [above, below] = scaled(-guess);
  const exponent = Math.max(above >= below ? guess : guess - 1, 1 - maxExponent);
  const [top, bottom] = scaled(fraction - exponent);
  const [whole, twiceRest] = [top / bottom, 2n * (top % bottom)];
  const steps = twiceRest > bottom || (twiceRest === bottom && whole % 2n === 1n) ? whole + 1n : whole;
  const magnitude = (BigInt(exponent + maxExponent - 1) << BigInt(fraction)) + steps;
  const infinity = BigInt(2 * maxExponent + 1) << BigInt(fraction);
  return sign | (magnitude < infinity ? magnitude : infinity);
}

/** Of a decimal or hexadecimal number with no sign or suffix. Undefined if it is none. */
export function ratioOf(text: string): [bigint, bigint] | undefined {
  const hex = /^0x([\da-f]*)\.?([\da-f]*)(?:p([-+]?\d{1,5}))?$/i.exec(text);
  const [, whole = "", part = "", power = "0"] = hex ?? /^(\d*)\.?(\d*)(?:e([-+]?\d{1,4}))?$/i.exec(text) ?? [];
  if (whole + part === "") return undefined;
  const digits = BigInt((hex ? "0x" : "") + whole + part);
  const exponent = Number(power) - part.length * (hex ? 4 : 1);
  const scale = (hex ? 2n : 10n) ** BigInt(Math.abs(exponent));
  return exponent < 0 ? [digits, scale] : [digits * scale, 1n];
}

/** The nearest value of the type to a finite number. */
export function nearestToNumber(type: ScalarType, value: number): bigint {
  let scale = 0;
  let whole = Math.abs(value);
  for (; !Number.isInteger(whole); scale++) whole *= 2;
  return nearestBits(type, value < 0 || Object.is(value, -0), BigInt(whole), 1n << BigInt(scale));
}

export const integerValue = ({ kind, bits: width }: ScalarType, bits: bigint): bigint =>
  kind === "signed" ? BigInt.asIntN(width, bits) : bits;

/** Exact: an integer in decimal, and a floating-point number in hex, as `%a` prints it. */
export function exactText(type: ScalarType, bits: bigint): string {
  if (type.kind !== "floating") return String(integerValue(type, bits));
  const { fraction: width, maxExponent } = formatOf(type);
  const { sign, field, fraction } = fields(type, bits);
  if (field > 2 * maxExponent) return fraction ? "nan" : `${sign}inf`;
  if (field === 0 && fraction === 0n) return `${sign}0`;
  const binary = (fraction + (field ? 1n << BigInt(width) : 0n)).toString(2);
  const exponent = Math.max(field, 1) - maxExponent - width + binary.length - 1;
  const digits = BigInt(`0b${binary.padEnd(53, "0")}`)
    .toString(16)
    .slice(1)
    .replace(/0+$/, "");
  return `${sign}0x1${digits && "."}${digits}p${exponent < 0 ? "" : "+"}${exponent}`;
}

/** The shortest decimal that reads back as these bits. */
export function decimalText(type: ScalarType, bits: bigint): string {
  const value = type.kind === "floating" ? floatValue(type, bits) : 0;
  if (value === 0 || !Number.isFinite(value)) return exactText(type, bits);
  for (let digits = 1; ; digits++) {
    const text = Math.abs(value).toPrecision(digits);
    if (nearestBits(type, value < 0, ...ratioOf(text)!) === bits) return String(Math.sign(value) * Number(text));
  }
}

export function hexText(type: ScalarType, bits: bigint): string {
  return type.kind === "floating" ? exactText(type, bits) : `0x${bits.toString(16)}`;
}

/** `isTyped` says that what stands around it gives the type. */
function scalarLiteral(type: ScalarType, bits: bigint, isTyped: boolean): string {
  const name = scalarName(type);
  const text = exactText(type, bits);
  const cast = isTyped ? "" : `(${name})`;
  if (type.kind !== "floating") return name === "int" ? text : cast + text;
  if (text === "nan") {
    const { sign, fraction } = fields(type, bits);
    if (fraction !== 1n << BigInt(formatOf(type).fraction - 1)) return `as_${name}(0x${bits.toString(16)})`;
    return `${name === "float" ? "" : cast}${sign}NAN`;
  }
  if (text.endsWith("inf")) return (name === "float" ? "" : cast) + text.replace("inf", "INFINITY");
  const value = floatValue(type, bits);
  const isShort = Math.abs(value) < 1e6 && Number.isInteger(value * 16);
  const digits = isShort ? (value === 0 ? text : String(value)).replace(/^-?\d+$/, "$&.0") : text;
  return digits + { half: "h", float: "f", double: "" }[name]!;
}

/** What `clcforge run` reads back as these bits and this type. */
export function literalText(type: ValueType, lanes: readonly bigint[]): string {
  if (type.lanes === 1) return scalarLiteral(type, lanes[0]!, false);
  return `(${typeName(type)})(${lanes.map((bits) => scalarLiteral(type, bits, true)).join(", ")})`;
}
