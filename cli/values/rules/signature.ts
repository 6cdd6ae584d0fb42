// Reads a symbol's name as a function to test: what it takes, what it gives, and which rule it answers to.
import { demangle, familyOf, isMangled } from "../../formats/demangle.ts";
import { typeNamed, type ValueType } from "../../opencl/types.ts";
import type { Operand, Shape } from "./operands.ts";
import { atomicShape, copyShape, functionShape, transferShape } from "./shapes.ts";
import type { Rule } from "./table.ts";

export type Rounding = "rte" | "rtz" | "rtp" | "rtn";

export interface Signature extends Shape {
  readonly symbol: string;
  /** As people write it: `fract(float4, __global float4*)`. */
  readonly text: string;
  readonly family: string;
  /** The key of its rule: `convert_sat` for `convert_int4_sat_rte`, and `sin` for `__nv_sinf`. */
  readonly ruleName: string;
  readonly rule: Rule;
  readonly parameters: readonly string[];
  readonly rounding?: Rounding;
}

const conversion = /^convert_(?<type>[a-z]+\d*)(?<saturates>_sat)?(?:_(?<rounding>rt[ezpn]))?$/;
const transfer =
  /^(?<verb>vload|vstore)(?:(?<aligned>a)?(?<half>_half))?(?<width>2|3|4|8|16)?(?:_(?<rounding>rt[ezpn]))?$/;

function accepts({ for: kinds = "floats" }: Rule, { kind }: ValueType): boolean {
  return kinds === "floats" ? kind === "floating" : kinds !== "integers" || kind !== "floating";
}

function parameterTexts(symbol: string, rule: Rule): readonly string[] | undefined {
  if (!isMangled(symbol)) return rule.takes;
  return /\((.*)\)$/.exec(demangle(symbol))?.[1]!.split(", ").filter(Boolean);
}

/** Gives undefined if no rule covers the symbol. `sizeBits` is the width of the library's size_t. */
export function signatureOf(symbol: string, rules: ReadonlyMap<string, Rule>, sizeBits = 64): Signature | undefined {
  const family = familyOf(symbol);
  const name = rules.has(family)
    ? family
    : family.replace(/^__spirv_ocl_/, "").replace(/^atom(?:ic)?_(.*?)(?:_explicit)?$/, "atomic_$1");
  const [converts, transfers] = [conversion.exec(name)?.groups, transfer.exec(name)?.groups];
  const key = converts
    ? `convert${converts.saturates ?? ""}`
    : transfers
      ? transfers.verb! + (transfers.half ?? "")
      : name;
  const found = rules.get(key);
  const texts = found && parameterTexts(symbol, found);
  if (!texts || (converts && !typeNamed(converts.type!))) return undefined;
  const shapeUnder = (rule: Rule): Shape | undefined => {
    if (transfers) return transferShape(rule, transfers, texts);
    if (rule.shape === "atomic") return atomicShape(name, rule, texts);
    if (rule.shape === "copy") return copyShape(rule, texts);
    return functionShape(name, { ...rule, returns: converts?.type ?? rule.returns }, texts, sizeBits);
  };
  for (let rule: Rule | undefined = found; rule; rule = rule.otherwise) {
    const shape = shapeUnder(rule);
    if (!shape || !accepts(rule, leadingType(shape))) continue;
    const rounding = (converts ?? transfers)?.rounding as Rounding | undefined;
    const text = `${family}(${texts.join(", ")})`;
    return { symbol, text, family, ruleName: rule.spells ?? key, rule, parameters: texts, rounding, ...shape };
  }
  return undefined;
}

/** The arguments that a rule calls x, y, z and w. */
export function valuesOf(shape: Shape): Operand[] {
  return shape.arguments.filter(({ role }) => role !== "offset");
}

/** The type of x, or that of the result if there is no argument. */
export function leadingType(shape: Shape): ValueType {
  return (valuesOf(shape)[0] ?? shape.results[0]!).type;
}

/** The same for the same builtin in any library: `sin(float)` for `__nv_sinf` too. */
export function standardText({ rule, family, parameters }: Signature): string {
  return `${rule.spells ?? family}(${parameters.map((text) => text.replace(/^__(private|generic) /, "")).join(", ")})`;
}

/** Items under the standard texts of their signatures. Where two would have the same, the second keeps its own text. */
export function byStandardText<T>(items: readonly T[], signatureOfItem: (item: T) => Signature): Map<string, T> {
  const named = new Map<string, T>();
  for (const item of items) {
    const signature = signatureOfItem(item);
    named.set(named.has(standardText(signature)) ? signature.text : standardText(signature), item);
  }
  return named;
}
