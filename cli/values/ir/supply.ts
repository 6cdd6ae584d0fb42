// What a place gives for a symbol that the library does not define.
import type { IrFunction } from "./ir.ts";
import { Writer } from "./writer.ts";

export interface Supplied {
  /** The definition or the declaration. There is none if `renamed` names one of host/helpers.ts. */
  readonly text?: string;
  /** The name that calls must use, if the replacement cannot have the original one. */
  readonly renamed?: string;
  /** The name by which a report says that a builtin delegates to it. Undefined if calling it never counts as delegating. */
  readonly shown?: string;
  /** Whether a builtin that uses it still does its own work. That holds of division and square root too. */
  readonly isExact: boolean;
  /** It is worked out from a rule, which takes far longer than the real one would. */
  readonly isImitated?: boolean;
  /** It does no arithmetic, and so flushes no subnormal. */
  readonly movesBits?: boolean;
}

export type Supply = Supplied | { readonly lacking: string };

/** Defines a function in the place of one that is only declared. `write` gives the value to return. */
export function replaced(
  { name, returns, parameters }: IrFunction,
  write: (writer: Writer, operands: string[]) => string | undefined,
): Pick<Supplied, "text" | "renamed"> {
  const writer = new Writer();
  const renamed = name.startsWith("llvm.") ? `own.${name}` : undefined;
  const operands = parameters.map((_, index) => `%a${index}`);
  const value = write(writer, operands);
  writer.add(value === undefined ? "ret void" : `ret ${returns.type} ${value}`);
  const list = parameters.map(({ passed }, index) => `${passed} ${operands[index]}`).join(", ");
  return { renamed, text: writer.define(`define internal ${returns.passed} @${renamed ?? name}(${list}) nounwind`) };
}
