// Reads and writes a call with constant arguments, such as `pown((float2)(1.5f, NAN), (int2)(3))`.
import { closest } from "fastest-levenshtein";
import { formatOf, scalarName, type ScalarType, typeName, typeNamed, type ValueType } from "../opencl/types.ts";
import { InputError } from "../support/errors.ts";
import { floatValue, integerValue, literalText, nearestBits, nearestToNumber, ratioOf } from "./numbers.ts";
import type { Signature } from "./rules/signature.ts";

interface Value {
  readonly type: ValueType;
  readonly lanes: readonly bigint[];
}

export interface WrittenCall {
  readonly text: string;
  readonly family: string;
  readonly arguments: readonly Value[];
}

const scalar = (name: string, bits: bigint): Value => ({ type: typeNamed(name)!, lanes: [bits] });

function floatBits(type: ScalarType, value: number, isNegative: boolean): bigint {
  if (Number.isFinite(value)) return nearestToNumber(type, value);
  const infinity = nearestBits(type, isNegative, 1n << 2000n, 1n);
  return Number.isNaN(value) ? infinity | (1n << BigInt(formatOf(type).fraction - 1)) : infinity;
}

/** As a cast does. */
function converted(from: ScalarType, bits: bigint, to: ScalarType): bigint {
  if (scalarName(from) === scalarName(to)) return bits;
  if (from.kind === "floating") {
    const value = floatValue(from, bits);
    if (to.kind === "floating") return floatBits(to, value, bits >> BigInt(from.bits - 1) === 1n);
    if (!Number.isFinite(value)) throw new Error(`${value} is no ${scalarName(to)}`);
    return BigInt.asUintN(to.bits, BigInt(Math.trunc(value)));
  }
  const whole = integerValue(from, bits);
  return to.kind === "floating"
    ? nearestBits(to, whole < 0n, whole < 0n ? -whole : whole, 1n)
    : BigInt.asUintN(to.bits, whole);
}

function number(text: string): Value {
  const [, digits, suffix = ""] = /^(0x[\da-f]+|\d+)(ul?|lu?)?$/i.exec(text) ?? [];
  if (digits !== undefined) {
    const whole = BigInt(digits);
    if (whole >> 64n) throw new Error(`${text} is too large`);
    const isUnsigned = /u/i.test(suffix) || whole >> 63n > 0n;
    const isLong = /l/i.test(suffix) || whole >> (isUnsigned ? 32n : 31n) > 0n;
    return scalar(`${isUnsigned ? "u" : ""}${isLong ? "long" : "int"}`, whole);
  }
  const [, body = "", letter = ""] = /^(.*?[\d.])([fh]?)$/i.exec(text) ?? [];
  const ratio = ratioOf(body);
  if (!ratio) throw new Error(`'${text}' is no number`);
  const name = { f: "float", h: "half" }[letter.toLowerCase()] ?? "double";
  return scalar(name, nearestBits(typeNamed(name)!, false, ...ratio));
}

const named = new Map([
  ["INFINITY", scalar("float", 0x7f800000n)],
  ["NAN", scalar("float", 0x7fc00000n)],
]);

class Reader {
  readonly #tokens: string[];

  constructor(text: string) {
    this.#tokens = text.match(/0x[\da-f.]*(?:p[-+]?)?\w*|[\d.]+(?:e[-+]?)?\w*|\w+|\S/gi) ?? [];
  }

  call(): Omit<WrittenCall, "text"> {
    const family = this.#tokens.shift() ?? "";
    const values = this.#list();
    if (this.#tokens.length > 0) throw new Error(`unexpected '${this.#tokens[0]}' after the call`);
    return { family, arguments: values };
  }

  #take(token: string): boolean {
    return this.#tokens[0] === token && this.#tokens.shift() !== undefined;
  }

  #expect(token: string): void {
    if (!this.#take(token))
      throw new Error(`expected '${token}' ${this.#tokens[0] ? `before '${this.#tokens[0]}'` : "at the end"}`);
  }

  #list(): Value[] {
    this.#expect("(");
    const values: Value[] = [];
    if (this.#take(")")) return values;
    do values.push(this.#value());
    while (this.#take(","));
    this.#expect(")");
    return values;
  }

  #value(): Value {
    if (this.#take("+")) return this.#value();
    if (this.#take("-")) {
      const { type, lanes } = this.#value();
      const negated = (bits: bigint): bigint =>
        type.kind === "floating" ? bits ^ (1n << BigInt(type.bits - 1)) : BigInt.asUintN(type.bits, -bits);
      const value = { type, lanes: lanes.map(negated) };
      // The least int has no literal of its own in C, but here it should be an int.
      return typeName(type) === "long" && lanes[0] === 2n ** 31n ? scalar("int", 2n ** 31n) : value;
    }
    if (this.#take("(")) return this.#cast();
    const token = this.#tokens.shift();
    if (token === undefined) throw new Error("it ends early");
    const reinterpreted = token.startsWith("as_") ? typeNamed(token.slice(3)) : undefined;
    if (reinterpreted?.lanes !== 1) return named.get(token.toUpperCase().replace(/^INF$/, "INFINITY")) ?? number(token);
    return { type: reinterpreted, lanes: [BigInt.asUintN(reinterpreted.bits, this.#list()[0]?.lanes[0] ?? 0n)] };
  }

  #cast(): Value {
    const name = this.#tokens.shift() ?? "";
    const type = typeNamed(name);
    if (!type) throw new Error(`'${name}' is no type`);
    this.#expect(")");
    const parts = this.#tokens[0] === "(" && !typeNamed(this.#tokens[1] ?? "") ? this.#list() : [this.#value()];
    const lanes = parts.flatMap((part) => part.lanes.map((bits) => converted(part.type, bits, type)));
    if (lanes.length !== 1 && lanes.length !== type.lanes)
      throw new Error(`a ${name} needs 1 or ${type.lanes} values, not ${lanes.length}`);
    return { type, lanes: Array.from({ length: type.lanes }, (_, lane) => lanes[lane % lanes.length]!) };
  }
}

export function readCall(text: string): WrittenCall {
  try {
    return { text, ...new Reader(text).call() };
  } catch (error) {
    if (!(error instanceof Error)) throw error;
    throw new InputError(`cannot read the call '${text}': ${error.message}; write one such as 'pown(1.5f, 3)'`);
  }
}

/** The signatures that take these very types. A pointer for results is left out, and what a load reads stands for its pointer. */
export function overloadsFor(call: WrittenCall, signatures: readonly Signature[]): Signature[] {
  const fits = (signature: Signature): boolean =>
    signature.arguments.length === call.arguments.length &&
    signature.arguments.every(({ type, limit }, index) => {
      const given = call.arguments[index]!.type;
      return limit ? given.kind !== "floating" && given.lanes === 1 : typeName(given) === typeName(type);
    });
  return signatures.filter(
    (signature) => [signature.family, signature.rule.spells].includes(call.family) && fits(signature),
  );
}

export function noOverload(call: WrittenCall, signatures: readonly Signature[]): InputError {
  const own = signatures.filter(({ family }) => family === call.family);
  if (own.length === 0) {
    const families = [...new Set(signatures.map(({ family }) => family))];
    const advice = families.length > 0 ? `, did you mean '${closest(call.family, families)}'?` : ", nor any other";
    return new InputError(`there is no builtin '${call.family}' to run${advice}`);
  }
  const given = `${call.family}(${call.arguments.map(({ type }) => typeName(type)).join(", ")})`;
  const known = new Set(
    own.map((each) => `  ${each.family}(${each.arguments.map(({ type }) => typeName(type)).join(", ")})`),
  );
  return new InputError(
    `'${call.text}' is ${given}, which fits no overload; use a suffix or a cast to choose among:\n${[...known].join("\n")}`,
  );
}

export function callText(signature: Signature, values: readonly (readonly bigint[])[]): string {
  const texts = signature.arguments.map(({ type, limit }, index) =>
    limit ? String(values[index]![0]) : literalText(type, values[index]!),
  );
  return `${signature.family}(${texts.join(", ")})`;
}
