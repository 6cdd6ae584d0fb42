// Writes the functions through which the harness calls builtins: each is an `Entry` of harness/call.h.
import { sizeOf } from "../../opencl/types.ts";
import { isReturnedInMemory } from "../ir/builtins.ts";
import type { IrFunction } from "../ir/ir.ts";
import type { Call } from "../ir/request.ts";
import { irType } from "../ir/types.ts";
import { Writer } from "../ir/writer.ts";
import { firstResultSlot, type Passing } from "../rules/operands.ts";
import { workItem } from "../rules/work-item.ts";

const placeOf = (writer: Writer, slot: number): string =>
  writer.value(`load ptr, ptr ${writer.moved(0, "%slots", 8 * slot)}`);

const loaded = (writer: Writer, type: string, slot: number): string =>
  writer.value(`load ${type}, ptr ${placeOf(writer, slot)}, align 1`);

const entryHeader = ({ entry }: Call): string => `define void @${entry}(ptr %slots) nounwind`;

/** However a target passes a value, its bytes in memory are the same: so each parameter is loaded as the type it has. */
function callText(call: Call, { name, returns, parameters }: IrFunction): string {
  const writer = new Writer();
  const own = parameters.filter((parameter) => !isReturnedInMemory(parameter));
  const values: string[] = [];
  const valueFor = (passing: Passing, index: number): string => {
    const { type } = own[index]!;
    if ("constant" in passing) return String(passing.constant);
    if ("value" in passing)
      return type === "ptr" ? placeOf(writer, passing.value) : loaded(writer, type, passing.value);
    const place = placeOf(writer, passing.pointer);
    if (passing.preload !== undefined) {
      const bits = `i${call.slots[passing.preload]!.type.bits}`;
      writer.add(`store ${bits} ${loaded(writer, bits, passing.preload)}, ptr ${place}`);
    }
    if (call.step === undefined) return place;
    const offset = own[index - 1]!.type;
    return writer.moved(0, place, writer.value(`mul ${offset} ${values[index - 1]}, ${-call.step}`), offset);
  };
  call.passing.forEach((passing, index) => values.push(valueFor(passing, index)));
  const returned = placeOf(writer, firstResultSlot);
  const operands = parameters.map(
    (each) => `${each.passed} ${isReturnedInMemory(each) ? returned : values[own.indexOf(each)]}`,
  );
  const text = `call ${returns.passed} @${name}(${operands.join(", ")})`;
  if (returns.type === "void") writer.add(text);
  else if (returns.type === "i1")
    writer.add(`store i8 ${writer.value(`zext i1 ${writer.value(text)} to i8`)}, ptr ${returned}`);
  else writer.add(`store ${returns.type} ${writer.value(text)}, ptr ${returned}, align 1`);
  writer.add("ret void");
  return writer.define(entryHeader(call));
}

/** `try_copy` of harness/runtime.c makes up the memory, and has each work-item of a group make the call in turn. */
function copyText(call: Call, { name, returns, parameters }: IrFunction): string {
  const share = new Writer();
  const sizes = parameters.slice(2, -1);
  const event = parameters.at(-1)!;
  const sized = (type: string, value: string): string =>
    type === "i32" ? value : share.value(`zext i32 ${value} to ${type}`);
  const operands = [
    ...["ptr %destination", "ptr %source"],
    ...sizes.map(({ type }, index) => `${type} ${sized(type, index === 0 ? "%count" : "%stride")}`),
    `${event.passed} zeroinitializer`,
  ];
  share.add(
    `store i64 ${sized("i64", "%item")}, ptr @host_item`,
    `call ${returns.passed} @${name}(${operands.join(", ")})`,
    "ret void",
  );

  const writer = new Writer();
  const { type } = call.slots[0]!;
  const isStrided = sizes.length > 1;
  const strides = (["local", "global"] as const).map((end) => Number(isStrided && call.copiesTo === end));
  const fields = [sizeOf(type), (type.lanes * type.bits) / 8, workItem.items, ...strides].map(
    (value) => `i32 ${value}`,
  );
  const shape = `{ ptr, ${fields.map(() => "i32").join(", ")} } { ptr @${call.entry}_share, ${fields.join(", ")} }`;
  const size = (slot: number): string => {
    const own = irType(call.slots[slot]!.type);
    return own === "i32" ? loaded(writer, own, slot) : writer.value(`trunc ${own} ${loaded(writer, own, slot)} to i32`);
  };
  const passed = [
    `ptr ${placeOf(writer, 0)}`,
    `i32 ${size(1)}`,
    `i32 ${isStrided ? size(2) : 1}`,
    `ptr ${placeOf(writer, firstResultSlot)}`,
  ];
  writer.add(`call void @try_copy(ptr @${call.entry}_shape, ${passed.join(", ")})`, "ret void");
  return [
    share.define(
      `define internal void @${call.entry}_share(ptr %destination, ptr %source, i32 %count, i32 %stride, i32 %item) nounwind`,
    ),
    `@${call.entry}_shape = internal constant ${shape}`,
    writer.define(entryHeader(call)),
  ].join("\n");
}

/** `notices` is that of a `Builtin` in harness/call.h. */
export function entryText(call: Call, builtin: IrFunction, notices: number): string {
  return `${(call.copiesTo ? copyText : callText)(call, builtin)}\n@${call.entry}_notices = constant i8 ${notices}`;
}
