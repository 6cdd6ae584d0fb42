// From a builtin's parameters and its rule to its arguments and results. Each function here gives undefined for
// parameters that do not fit the rule.
import { sizeOf, typeNamed, type ValueType } from "../../opencl/types.ts";
import { InputError } from "../../support/errors.ts";
import { firstResultSlot, type Operand, type Passing, type Result, type Shape } from "./operands.ts";
import type { Rule } from "./table.ts";
import { workItem } from "./work-item.ts";

interface Parameter {
  readonly type: ValueType;
  readonly isPointer: boolean;
}

/** A load or a store is tried with offsets below this. */
const offsetLimit = 3;

/** Relaxed order, and the scope of a work-group, in clang's numbers. */
const atomicOptions: Readonly<Record<string, number>> = { memory_order: 0, memory_scope: 1 };

function parametersOf(texts: readonly string[]): Parameter[] | undefined {
  const parameters = texts.flatMap((text) => {
    const isPointer = text.endsWith("*");
    const type = typeNamed(isPointer ? text.slice(0, -1).split(" ").at(-1)!.replace("atomic_", "") : text);
    return type ? { type, isPointer } : [];
  });
  return parameters.length === texts.length && parameters.length <= firstResultSlot ? parameters : undefined;
}

function returnedType(
  name: string,
  returns: string,
  values: readonly ValueType[],
  sizeBits: number,
): ValueType | undefined {
  const size = { kind: "unsigned", bits: sizeBits, lanes: 1 } as const;
  const [x = size, y, z, w] = values;
  const int = { kind: "signed", bits: 32 } as const;
  const derived: Record<string, ValueType | undefined> = {
    ...{ x, y, z, w, size },
    bool: { kind: "unsigned", bits: 8, lanes: 1 },
    element: { ...x, lanes: 1 },
    ints: { ...x, ...int },
    mask: x.lanes === 1 ? { ...x, ...int } : { ...x, kind: "signed" },
    signed: { ...x, kind: "signed" },
    unsigned: { ...x, kind: "unsigned" },
    dotted: { ...int, kind: x.kind === y?.kind ? x.kind : "signed", lanes: 1 },
    floating: x.bits > 8 ? { ...x, kind: "floating" } : undefined,
    wider: x.bits < 64 ? { ...x, bits: 2 * x.bits } : undefined,
    shuffled: { ...x, lanes: (values.at(-1) ?? x).lanes },
  };
  const type = Object.hasOwn(derived, returns) ? derived[returns] : typeNamed(returns);
  if (!type && !Object.hasOwn(derived, returns))
    throw new InputError(`values: '${name}' returns '${returns}'; expected a type such as float or int4, or x, y or z`);
  return type;
}

export function functionShape(name: string, rule: Rule, texts: readonly string[], sizeBits: number): Shape | undefined {
  const parameters = parametersOf(texts);
  const values = parameters?.filter(({ isPointer }) => !isPointer) ?? [];
  const pointers = parameters?.filter(({ isPointer }) => isPointer) ?? [];
  if (!parameters || pointers.length !== (rule.stores ? 1 : 0)) return undefined;
  if (values.length === 0 && rule.shape !== "workItem") return undefined;
  const types = values.map(({ type }) => type);
  const type = returnedType(name, rule.returns ?? "x", types, sizeBits);
  const firstCount = values.length - (rule.counts ?? 0);
  const stored = pointers.map((pointer): Result => ({ type: pointer.type, role: "stored", rule: rule.stores! }));
  return (
    type && {
      arguments: types.map((own, index) => ({
        type: own,
        role: "value",
        ...(index >= firstCount && { limit: types[0]!.bits + 1 }),
      })),
      results: [{ type, role: "value", rule }, ...stored],
      passing: parameters.map((each) =>
        each.isPointer ? { pointer: firstResultSlot + 1 } : { value: values.indexOf(each) },
      ),
      returns: "value",
    }
  );
}

/** `parts` are those of the name, such as `vstorea_half4_rtz`. */
export function transferShape(
  rule: Rule,
  parts: Record<string, string | undefined>,
  texts: readonly string[],
): Shape | undefined {
  const loads = parts.verb === "vload";
  const parameters = parametersOf(texts) ?? [];
  const [offset, pointer] = parameters.slice(-2);
  const lanes = Number(parts.width ?? 1);
  if (parameters.length !== (loads ? 2 : 3) || offset!.isPointer || !pointer!.isPointer) return undefined;
  const stored = { ...pointer!.type, lanes };
  const element = stored.bits / 8;
  const memory = parts.aligned
    ? { step: sizeOf(stored), alignment: sizeOf(stored) }
    : { step: element * lanes, alignment: element };
  const where: Operand = { type: offset!.type, role: "offset", limit: offsetLimit };
  const inMemory: Operand = { type: stored, role: "memory" };
  if (loads) {
    const type: ValueType = parts.half ? { kind: "floating", bits: 32, lanes } : stored;
    const passing = [{ value: 0 }, { pointer: 1 }];
    return {
      arguments: [where, inMemory],
      results: [{ type, role: "value", rule }],
      passing,
      returns: "value",
      memory,
    };
  }
  const value: Operand = { type: parameters[0]!.type, role: "value" };
  const passing = [{ value: 0 }, { value: 1 }, { pointer: firstResultSlot }];
  return value.type.lanes === lanes
    ? { arguments: [value, where], results: [{ ...inMemory, rule }], passing, memory }
    : undefined;
}

/** What a pointer leads to is an argument before the call, and a result after it. */
export function atomicShape(name: string, rule: Rule, texts: readonly string[]): Shape | undefined {
  const options = texts.filter((text) => Object.hasOwn(atomicOptions, text));
  const parameters = parametersOf(texts.slice(0, texts.length - options.length));
  const pointers = parameters?.filter(({ isPointer }) => isPointer) ?? [];
  const stores = [rule.stores, rule.storesSecond].filter((each) => each !== undefined);
  if (!parameters?.[0]?.isPointer || pointers.length !== stores.length) return undefined;
  const { returns = "x" } = rule;
  const returned: Result[] =
    returns === "void" ? [] : [{ type: returnedType(name, returns, [parameters[0].type], 0)!, role: "value", rule }];
  const passing = parameters.map((each, index): Passing =>
    each.isPointer
      ? { pointer: firstResultSlot + returned.length + pointers.indexOf(each), preload: index }
      : { value: index },
  );
  return {
    arguments: parameters.map(({ type }) => ({ type, role: "value" })),
    results: [
      ...returned,
      ...pointers.map(({ type }, index): Result => ({ type, role: "stored", rule: stores[index]! })),
    ],
    passing: [...passing, ...options.map((text) => ({ constant: atomicOptions[text]! }))],
    returns: returns === "void" ? undefined : returns === "bool" ? "bool" : "value",
  };
}

/** The counts go beyond the size of a group, so that some work-items copy twice. */
export function copyShape(rule: Rule, texts: readonly string[]): Shape | undefined {
  const [destination, , ...sizes] = parametersOf(texts.slice(0, -1)) ?? [];
  if (!destination?.isPointer || sizes.length === 0) return undefined;
  const limits = [workItem.items + 7, 4];
  return {
    arguments: [
      { type: destination.type, role: "value" },
      ...sizes.map(({ type }, index): Operand => ({ type, role: "value", limit: limits[index] })),
    ],
    results: [{ type: destination.type, role: "stored", rule }],
    passing: [],
  };
}
