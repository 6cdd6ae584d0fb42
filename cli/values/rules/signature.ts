// Reads a symbol's name as a pure function: what it takes, what it gives, and which rule it answers to.
import { demangle, familyOf, isMangled } from "../../formats/demangle.ts";
import { sizeOf, typeNamed, type ValueType } from "../../opencl/types.ts";
import { InputError } from "../../support/errors.ts";
import type { ResultRule, Rule } from "./table.ts";

export type Rounding = "rte" | "rtz" | "rtp" | "rtn";

export interface Operand {
  readonly type: ValueType;
  /** Which parameter it is, or is reached through. Undefined for the returned value. */
  readonly position?: number;
  /** `memory` is what a load reads or a store writes, and `offset` says where. */
  readonly role: "value" | "offset" | "memory";
}

export interface Result extends Operand {
  readonly rule: ResultRule;
}

export interface Signature {
  readonly symbol: string;
  /** As people write it: `fract(float4, __global float4*)`. */
  readonly text: string;
  readonly family: string;
  /** The key of its rule: `convert_sat` for `convert_int4_sat_rte`. */
  readonly ruleName: string;
  readonly rule: Rule;
  readonly parameters: readonly string[];
  readonly arguments: readonly Operand[];
  readonly results: readonly Result[];
  readonly rounding?: Rounding;
  /** Of a load or a store, in bytes: how far an offset of 1 moves its pointer, and how that is aligned. */
  readonly memory?: { readonly step: number; readonly alignment: number };
}

interface Parameter extends ValueType {
  readonly isPointer: boolean;
}

type Shape = Pick<Signature, "arguments" | "results" | "memory">;

const conversion = /^convert_(?<type>[a-z]+\d*)(?<saturates>_sat)?(?:_(?<rounding>rt[ezpn]))?$/;
const transfer =
  /^(?<verb>vload|vstore)(?:(?<aligned>a)?(?<half>_half))?(?<width>2|3|4|8|16)?(?:_(?<rounding>rt[ezpn]))?$/;

function parameterOf(text: string): Parameter | undefined {
  const isPointer = text.endsWith("*");
  const type = typeNamed(isPointer ? text.slice(0, -1).split(" ").at(-1)! : text);
  return type && { ...type, isPointer };
}

const plain = ({ kind, bits, lanes }: ValueType): ValueType => ({ kind, bits, lanes });

function returnedType(name: string, returns: string, values: readonly ValueType[]): ValueType | undefined {
  const x = values[0]!;
  const int = { kind: "signed", bits: 32 } as const;
  const derived: Record<string, ValueType | undefined> = {
    x,
    y: values[1],
    z: values[2],
    element: { ...x, lanes: 1 },
    ints: { ...x, ...int },
    mask: x.lanes === 1 ? { ...x, ...int } : { ...x, kind: "signed" },
    unsigned: { ...x, kind: "unsigned" },
    floating: x.bits > 8 ? { ...x, kind: "floating" } : undefined,
    wider: x.bits < 64 ? { ...x, bits: 2 * x.bits } : undefined,
    shuffled: { ...x, lanes: values.at(-1)!.lanes },
  };
  const type = Object.hasOwn(derived, returns) ? derived[returns] : typeNamed(returns);
  if (!type && !Object.hasOwn(derived, returns))
    throw new InputError(`values: '${name}' returns '${returns}'; expected a type such as float or int4, or x, y or z`);
  return type;
}

function functionShape(name: string, rule: Rule, parameters: readonly Parameter[]): Shape | undefined {
  const operands = parameters.map((each, position) => ({ type: plain(each), position, role: "value" as const }));
  const values = operands.filter(({ position }) => !parameters[position]!.isPointer);
  const pointers = operands.filter((operand) => !values.includes(operand));
  if (values.length === 0 || pointers.length !== (rule.stores ? 1 : 0)) return undefined;
  const type = returnedType(
    name,
    rule.returns ?? "x",
    values.map((value) => value.type),
  );
  const stored = pointers.map((pointer) => ({ ...pointer, rule: rule.stores! }));
  return type && { arguments: values, results: [{ type, role: "value", rule }, ...stored] };
}

function transferShape(
  rule: Rule,
  parts: Record<string, string | undefined>,
  parameters: readonly Parameter[],
): Shape | undefined {
  const loads = parts.verb === "vload";
  const [offset, pointer] = parameters.slice(-2);
  const lanes = Number(parts.width ?? 1);
  if (parameters.length !== (loads ? 2 : 3) || offset!.isPointer || !pointer!.isPointer) return undefined;
  const stored = { ...plain(pointer!), lanes };
  const element = stored.bits / 8;
  const memory = parts.aligned
    ? { step: sizeOf(stored), alignment: sizeOf(stored) }
    : { step: element * lanes, alignment: element };
  const where: Operand = { type: plain(offset!), position: parameters.length - 2, role: "offset" };
  const inMemory: Operand = { type: stored, position: parameters.length - 1, role: "memory" };
  if (loads) {
    const type: ValueType = parts.half ? { kind: "floating", bits: 32, lanes } : stored;
    return { arguments: [where, inMemory], results: [{ type, role: "value", rule }], memory };
  }
  const value: Operand = { type: plain(parameters[0]!), position: 0, role: "value" };
  return value.type.lanes === lanes
    ? { arguments: [value, where], results: [{ ...inMemory, rule }], memory }
    : undefined;
}

function accepts({ for: kinds = "floats" }: Rule, { kind }: ValueType): boolean {
  return kinds === "floats" ? kind === "floating" : kinds !== "integers" || kind !== "floating";
}

/** Reads a symbol as a function to test. Gives undefined if no rule covers it. */
export function signatureOf(symbol: string, rules: ReadonlyMap<string, Rule>): Signature | undefined {
  const family = familyOf(symbol);
  const name = rules.has(family) ? family : family.replace(/^__spirv_ocl_/, "");
  const [converts, transfers] = [conversion.exec(name)?.groups, transfer.exec(name)?.groups];
  const ruleName = converts
    ? `convert${converts.saturates ?? ""}`
    : transfers
      ? transfers.verb! + (transfers.half ?? "")
      : name;
  const rule = rules.get(ruleName);
  if (!rule || (converts && !typeNamed(converts.type!))) return undefined;
  const texts = isMangled(symbol) ? /\((.+)\)$/.exec(demangle(symbol))?.[1]!.split(", ") : rule.takes;
  const parameters = texts?.flatMap((text) => parameterOf(text) ?? []) ?? [];
  if (parameters.length !== texts?.length || parameters.length > 3) return undefined;
  const shape = transfers
    ? transferShape(rule, transfers, parameters)
    : functionShape(name, { ...rule, returns: converts?.type ?? rule.returns }, parameters);
  if (!shape || !accepts(rule, valuesOf(shape)[0]!.type)) return undefined;
  const rounding = (converts ?? transfers)?.rounding as Rounding | undefined;
  return {
    symbol,
    text: `${family}(${texts.join(", ")})`,
    family,
    ruleName,
    rule,
    parameters: texts,
    rounding,
    ...shape,
  };
}

/** The arguments that a rule calls x, y and z. */
export function valuesOf(signature: Pick<Signature, "arguments">): Operand[] {
  return signature.arguments.filter(({ role }) => role !== "offset");
}
