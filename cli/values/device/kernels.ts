// Writes, as LLVM's text, the kernels that call builtins on a device. harness/device/calls.c launches them.
import { returnedSlot } from "../job.ts";
import type { DeviceCall, Dialect, Slot } from "./request.ts";

/** As in harness/device/swept.h and driver.h. */
export const groupSize = 64;
const constantBytes = 16384;

const [globalSpace, localSpace] = [1, 3];

/** How a builtin is called. */
export interface Callee {
  readonly name: string;
  /** The calling convention and the returned type, with their attributes. */
  readonly lead: string;
  readonly returns: string;
  /** `space` is a pointer's. */
  readonly parameters: readonly { readonly type: string; readonly passed: string; readonly space?: number }[];
}

const pointer = (space: number): string => (space === 0 ? "ptr" : `ptr addrspace(${space})`);

/** A function's text, and what it needs beside it. */
class Writer {
  readonly outside: string[] = [];
  readonly lines: string[] = [];
  #count = 0;

  /** Adds an instruction, and gives its value. */
  value(instruction: string): string {
    this.lines.push(`%t${++this.#count} = ${instruction}`);
    return `%t${this.#count}`;
  }

  moved(space: number, base: string, bytes: string | number, type = "i32"): string {
    return this.value(`getelementptr i8, ${pointer(space)} ${base}, ${type} ${bytes}`);
  }

  /** In pieces, since not every driver takes a block copy between address spaces. */
  copy({ stride, alignment }: Slot, [toSpace, to]: [number, string], [fromSpace, from]: [number, string]): void {
    const size = Math.min(alignment, 4);
    for (let at = 0; at < stride; at += size) {
      const piece = this.value(
        `load i${8 * size}, ${pointer(fromSpace)} ${this.moved(fromSpace, from, at)}, align ${size}`,
      );
      this.lines.push(`store i${8 * size} ${piece}, ${pointer(toSpace)} ${this.moved(toSpace, to, at)}, align ${size}`);
    }
  }
}

/** Memory for one thread's copy of a slot. */
function spareSlot(writer: Writer, name: string, { stride, alignment }: Slot, space: number): string {
  if (space === globalSpace) return "%scratch";
  const type = `[${stride} x i8]`;
  if (space !== localSpace) {
    writer.lines.unshift(`%spare = alloca ${type}, align ${alignment}`);
    return "%spare";
  }
  writer.outside.push(
    `@${name}_local = internal addrspace(3) global [${groupSize * stride} x i8] undef, align ${alignment}`,
  );
  return writer.moved(space, `@${name}_local`, writer.value(`mul i32 %thread, ${stride}`));
}

/** The slots `%slot0` to `%slot3` lie in the address space `home`. A pointer gets a copy in its own space, unless both are global. */
function writeCall(
  writer: Writer,
  name: string,
  call: DeviceCall,
  callee: Callee,
  dialect: Dialect,
  home: number,
): void {
  const values: string[] = [];
  let copyBack = (): void => undefined;
  callee.parameters.forEach(({ type, space }, index) => {
    const slot = call.slots[index]!;
    const own: [number, string] = [home, `%slot${index}`];
    if (space === undefined) {
      values.push(writer.value(`load ${type}, ${pointer(home)} %slot${index}, align ${slot.alignment}`));
      return;
    }
    let start = own[1];
    if (space === dialect.constantSpace)
      start = writer.moved(space, dialect.passesConstants ? "%constants" : "@constants", `%at${index}`);
    else if (space > localSpace) start = writer.value(`addrspacecast ${pointer(home)} ${start} to ${pointer(space)}`);
    else if (space !== globalSpace || home !== globalSpace) {
      const spare: [number, string] = [space, (start = spareSlot(writer, name, slot, space))];
      writer.copy(slot, spare, own);
      if (slot.isResult) copyBack = () => writer.copy(slot, own, spare);
    }
    if (call.step === undefined) values.push(start);
    else {
      const offset = callee.parameters[index - 1]!.type;
      const back = writer.value(`mul ${offset} ${values[index - 1]}, ${call.step}`);
      values.push(writer.moved(space, start, writer.value(`sub ${offset} ${slot.skew}, ${back}`), offset));
    }
  });
  const operands = callee.parameters.map(
    ({ passed, space }, index) => `${space === undefined ? passed : pointer(space)} ${values[index]}`,
  );
  // A sweep is optimised, and must not get to reason about the builtin.
  const text = `call ${callee.lead} @${callee.name}(${operands.join(", ")}) noinline`;
  const returned = call.slots[returnedSlot];
  writer.lines.push(
    returned
      ? `store ${callee.returns} ${writer.value(text)}, ${pointer(home)} %slot3, align ${returned.alignment}`
      : text,
  );
  copyBack();
}

const positions = [0, 1, 2, 3];

function kernelText(call: DeviceCall, callee: Callee, dialect: Dialect): string {
  const writer = new Writer();
  writeCall(writer, call.entry, call, callee, dialect, globalSpace);
  const takesConstants =
    dialect.passesConstants && callee.parameters.some(({ space }) => space === dialect.constantSpace);
  const parameters = [
    ...["ptr addrspace(1) %memory", "i32 %calls", ...positions.map((position) => `i32 %start${position}`)],
    ...(takesConstants ? [`${pointer(dialect.constantSpace)} %constants`] : []),
  ];
  const slots = call.slots.flatMap((slot, position) =>
    slot
      ? [
          `%past${position} = mul i32 %call, ${slot.stride}`,
          `%at${position} = add i32 %past${position}, %start${position}`,
          `%slot${position} = getelementptr i8, ptr addrspace(1) %memory, i32 %at${position}`,
        ]
      : [],
  );
  return [
    ...writer.outside,
    `define ${dialect.kernelConvention} void @${call.entry}(${parameters.join(", ")}) nounwind {`,
    ...writer.lines.filter((line) => line.includes(" alloca ")),
    ...[...dialect.place, `%before = mul i32 %group, ${groupSize}`, "%call = add i32 %before, %thread"],
    ...["%is_due = icmp ult i32 %call, %calls", "br i1 %is_due, label %due, label %done", "due:", ...slots],
    ...writer.lines.filter((line) => !line.includes(" alloca ")),
    ...["br label %done", "done:", "ret void", "}"],
  ].join("\n");
}

/** The two ends of a sweep's C source: the kernel that calls it, and the `entry` that it calls. */
function sweepText(call: DeviceCall, callee: Callee, dialect: Dialect): string {
  const writer = new Writer();
  writeCall(writer, `${call.entry}_one`, call, callee, dialect, 0);
  const slots = positions.map((position) => `ptr %slot${position}`).join(", ");
  return [
    ...writer.outside,
    `define void @${call.entry}_one(${slots}, ptr %spare_slot) alwaysinline nounwind {`,
    ...[
      ...dialect.place,
      "%scratch = addrspacecast ptr %spare_slot to ptr addrspace(1)",
      ...writer.lines,
      "ret void",
      "}",
    ],
    `declare void @${call.entry}_thread(ptr, ptr, i32, i32, i32, i32)`,
    `define ${dialect.kernelConvention} void @${call.entry}_all(ptr %swept, ptr %scratch, i32 %first, i32 %calls) nounwind {`,
    ...dialect.place,
    `call void @${call.entry}_thread(ptr %swept, ptr %scratch, i32 %first, i32 %calls, i32 %group, i32 %thread)`,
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
