// What a builtin takes and gives, and how its parameters are made of those.
import type { ValueType } from "../../opencl/types.ts";
import type { ResultRule } from "./table.ts";

export interface Operand {
  readonly type: ValueType;
  /**
   * `memory` is what a load reads or a store writes, and `offset` says where. `stored` is a further result, which goes
   * through a pointer.
   */
  readonly role: "value" | "offset" | "memory" | "stored";
  /** An offset or a count stays below this. */
  readonly limit?: number;
}

export interface Result extends Operand {
  readonly rule: ResultRule;
}

/** A call has a slot for each argument, and from this one on a slot for each result, as in harness/operand.h. */
export const firstResultSlot = 4;
export const slotCount = 7;

/** What a parameter is given. */
export type Passing =
  | { readonly value: number }
  /** A pointer to a slot. Before the call, that gets the value of the slot `preload`. */
  | { readonly pointer: number; readonly preload?: number }
  | { readonly constant: number };

export interface Shape {
  readonly arguments: readonly Operand[];
  /** The returned value comes first, if there is one. */
  readonly results: readonly Result[];
  /** One for each parameter. An async copy has none, since the harness makes up its memory. */
  readonly passing: readonly Passing[];
  readonly returns?: "value" | "bool";
  /** Of a load or a store, in bytes: how far an offset of 1 moves its pointer, and how that is aligned. */
  readonly memory?: { readonly step: number; readonly alignment: number };
}
