// LLVM's scalar and vector types, as text.
import type { ValueType } from "../../opencl/types.ts";

const floats: Readonly<Record<string, number>> = { half: 16, float: 32, double: 64 };
const floatNamed = (bits: number): string => Object.keys(floats).find((name) => floats[name] === bits)!;

/** Matches one of them. */
export const simpleType = String.raw`(?:<\d+ x (?:i\d+|half|float|double)>|i\d+|half|float|double)`;

export const lanesOf = (type: string): number => Number(/^<(\d+) x /.exec(type)?.[1] ?? 1);

export const elementOf = (type: string): string => /^<\d+ x (\w+)>$/.exec(type)?.[1] ?? type;

export const isFloating = (type: string): boolean => Object.hasOwn(floats, elementOf(type));

/** Of one lane. */
export const bitsOf = (type: string): number => floats[elementOf(type)] ?? Number(elementOf(type).slice(1));

/** The type of the same lanes with another element. */
export const withElement = (type: string, element: string): string =>
  type.startsWith("<") ? `<${lanesOf(type)} x ${element}>` : element;

export const asIntegers = (type: string): string => withElement(type, `i${bitsOf(type)}`);

export function irType({ kind, bits, lanes }: ValueType): string {
  const element = kind === "floating" ? floatNamed(bits) : `i${bits}`;
  return lanes > 1 ? `<${lanes} x ${element}>` : element;
}

/** As it ends an intrinsic's name: `v4f32`. */
export function suffixOf(type: string): string {
  return `${type.startsWith("<") ? `v${lanesOf(type)}` : ""}${isFloating(type) ? "f" : "i"}${bitsOf(type)}`;
}

export function typeWithSuffix(suffix: string): string {
  const [, lanes, letter, bits] = /^(?:v(\d+))?([fi])(\d+)$/.exec(suffix)!;
  const element = letter === "f" ? floatNamed(Number(bits)) : `i${bits}`;
  return lanes ? `<${lanes} x ${element}>` : element;
}

/** A constant with this value in every lane. */
export function splat(type: string, value: string | number | bigint): string {
  if (!type.startsWith("<")) return String(value);
  return `<${new Array<string>(lanesOf(type)).fill(`${elementOf(type)} ${value}`).join(", ")}>`;
}
