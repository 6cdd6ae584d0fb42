// Writes, as LLVM's text, the kernels that call builtins on a device. harness/device/calls.c launches them.
import { type Callee, type Dialect, globalSpace, groupSize, localSpace } from "../ir/dialect.ts";
import type { Slot } from "../ir/request.ts";
import { pointerInto, Writer } from "../ir/writer.ts";
import { firstResultSlot, type Passing, slotCount } from "../rules/operands.ts";
import type { DeviceCall } from "./request.ts";

/** As in harness/device/driver.h and swept.h. */
const [constantBytes, sweepSlotBytes] = [16384, 64];

const slotNumbers = Array.from({ length: slotCount }, (_, slot) => slot);

/** What a slot's start is aligned to. */
const alignmentOf = ({ stride }: Slot): number => stride & -stride;

type Place = readonly [space: number, start: string];

/** In pieces, since not every driver takes a block copy between address spaces. */
function copy(writer: Writer, slot: Slot, [toSpace, to]: Place, [fromSpace, from]: Place): void {
  const size = Math.min(alignmentOf(slot), 4);
  for (let at = 0; at < slot.stride; at += size) {
    const piece = writer.value(
      `load i${8 * size}, ${pointerInto(fromSpace)} ${writer.moved(fromSpace, from, at)}, align ${size}`,
    );
    writer.add(`store i${8 * size} ${piece}, ${pointerInto(toSpace)} ${writer.moved(toSpace, to, at)}, align ${size}`);
  }
}

/** Memory for one thread's copy of a slot. */
function spareSlot(writer: Writer, name: string, slot: Slot, space: number): string {
  if (space === globalSpace) return "%scratch";
  if (space !== localSpace) return writer.alloca(`[${slot.stride} x i8]`, alignmentOf(slot));
  writer.outside.add(
    `@${name} = internal addrspace(3) global [${groupSize * slot.stride} x i8] undef, align ${alignmentOf(slot)}`,
  );
  return writer.moved(space, `@${name}`, writer.value(`mul i32 %thread, ${slot.stride}`));
}

/** The slots `%slot0` and on lie in the address space `home`. A pointer gets a copy in its own space where it needs one. */
function writeCall(
  writer: Writer,
  name: string,
  call: DeviceCall,
  callee: Callee,
  dialect: Dialect,
  home: number,
): void {
  const values: string[] = [];
  const afterwards: (() => void)[] = [];
  const loaded = (type: string, slot: number): string =>
    writer.value(`load ${type}, ${pointerInto(home)} %slot${slot}, align ${alignmentOf(call.slots[slot]!)}`);

  const startOf = ({ pointer, preload }: Extract<Passing, { pointer: number }>, space: number): string => {
    const slot = call.slots[pointer]!;
    const own: Place = [home, `%slot${pointer}`];
    if (preload !== undefined) {
      const bits = `i${slot.type.bits}`;
      writer.add(
        `store ${bits} ${loaded(bits, preload)}, ${pointerInto(home)} ${writer.moved(home, own[1], slot.skew)}`,
      );
    }
    if (space === dialect.constantSpace)
      return writer.moved(space, dialect.passesConstants ? "%constants" : "@constants", `%at${pointer}`);
    if (space === globalSpace && home === globalSpace) return own[1];
    // Where private memory has the generic space's number, it will do for all but atomics.
    if (space === dialect.genericSpace && (space !== 0 || preload !== undefined))
      return writer.value(`addrspacecast ${pointerInto(home)} ${own[1]} to ${pointerInto(space)}`);
    const spare: Place = [space, spareSlot(writer, `${name}_local${pointer}`, slot, space)];
    copy(writer, slot, spare, own);
    if (pointer >= firstResultSlot) afterwards.push(() => copy(writer, slot, own, spare));
    return spare[1];
  };

  const valueFor = (passing: Passing, index: number): string => {
    const { type, space = 0 } = callee.parameters[index]!;
    if ("constant" in passing) return String(passing.constant);
    if ("value" in passing) return loaded(type, passing.value);
    const [start, { skew }] = [startOf(passing, space), call.slots[passing.pointer]!];
    if (call.step === undefined) return writer.moved(space, start, skew);
    const offset = callee.parameters[index - 1]!.type;
    const back = writer.value(`mul ${offset} ${values[index - 1]}, ${call.step}`);
    return writer.moved(space, start, writer.value(`sub ${offset} ${skew}, ${back}`), offset);
  };
  call.passing.forEach((passing, index) => values.push(valueFor(passing, index)));
  const operands = callee.parameters.map(
    ({ passed, space }, index) => `${space === undefined ? passed : pointerInto(space)} ${values[index]}`,
  );
  // A sweep is optimised, and must not get to reason about the builtin.
  const text = `call ${callee.lead} @${callee.name}(${operands.join(", ")}) noinline`;
  const to = `${pointerInto(home)} %slot${firstResultSlot}`;
  if (call.returns === "bool") writer.add(`store i8 ${writer.value(`zext i1 ${writer.value(text)} to i8`)}, ${to}`);
  else if (call.returns)
    writer.add(
      `store ${callee.returns} ${writer.value(text)}, ${to}, align ${alignmentOf(call.slots[firstResultSlot]!)}`,
    );
  else writer.add(text);
  for (const step of afterwards) step();
}

function kernelText(call: DeviceCall, callee: Callee, dialect: Dialect): string {
  const writer = new Writer();
  writer.add(
    ...dialect.place,
    "%is_due = icmp ult i32 %call, %calls",
    "br i1 %is_due, label %due, label %done",
    "due:",
  );
  call.slots.forEach((slot, number) => {
    if (!slot) return;
    writer.add(`%at${number} = add i32 ${writer.value(`mul i32 %call, ${slot.stride}`)}, %start${number}`);
    writer.add(`%slot${number} = getelementptr i8, ptr addrspace(1) %memory, i32 %at${number}`);
  });
  writeCall(writer, call.entry, call, callee, dialect, globalSpace);
  writer.add("br label %done", "done:", "ret void");
  const takesConstants =
    dialect.passesConstants && callee.parameters.some(({ space }) => space === dialect.constantSpace);
  const parameters = [
    ...["ptr addrspace(1) %memory", "i32 %calls", ...slotNumbers.map((slot) => `i32 %start${slot}`)],
    ...(takesConstants ? [`${pointerInto(dialect.constantSpace)} %constants`] : []),
  ];
  return writer.define(`define ${dialect.kernelConvention} void @${call.entry}(${parameters.join(", ")}) nounwind`);
}

/** The two ends of a sweep's C source: the kernel that calls it, and the `entry` that it calls. */
function sweepText(call: DeviceCall, callee: Callee, dialect: Dialect): string {
  const { entry } = call;
  const writer = new Writer();
  writer.add(...dialect.place, "%scratch = addrspacecast ptr %spare_slot to ptr addrspace(1)");
  writer.add(...slotNumbers.map((slot) => `%slot${slot} = getelementptr i8, ptr %slots, i32 ${slot * sweepSlotBytes}`));
  writeCall(writer, `${entry}_one`, call, callee, dialect, 0);
  writer.add("ret void");
  return [
    writer.define(`define void @${entry}_one(ptr %slots, ptr %spare_slot) alwaysinline nounwind`),
    `declare void @${entry}_thread(ptr, ptr, i32, i32, i32, i32)`,
    `define ${dialect.kernelConvention} void @${entry}_all(ptr %swept, ptr %scratch, i32 %first, i32 %calls) nounwind {`,
    ...dialect.place,
    `call void @${entry}_thread(ptr %swept, ptr %scratch, i32 %first, i32 %calls, i32 %group, i32 %thread)`,
    ...["ret void", "}"],
  ].join("\n");
}

export function kernelsText(calls: readonly (readonly [DeviceCall, Callee])[], dialect: Dialect): string {
  const hasConstants = !dialect.passesConstants && calls.some(([{ entry }]) => entry.includes("constant"));
  return [
    ...(hasConstants
      ? [
          `@constants = addrspace(${dialect.constantSpace}) externally_initialized global [${constantBytes} x i8] zeroinitializer, align 256`,
        ]
      : []),
    ...calls.map(([call, callee]) => kernelText(call, callee, dialect)),
    ...calls.flatMap(([call, callee]) => (call.sweep ? sweepText(call, callee, dialect) : [])),
    "",
  ].join("\n");
}
