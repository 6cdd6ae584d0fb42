// Writes ordinary OpenCL C kernels, one for each builtin. harness/device/calls.c launches them.
import { typeName } from "../../../opencl/types.ts";
import { groupSize } from "../../ir/dialect.ts";
import type { Call } from "../../ir/request.ts";
import { firstResultSlot, slotCount } from "../../rules/operands.ts";
import { leadingType, type Signature } from "../../rules/signature.ts";
import { asyncCopies } from "./builtins.ts";
import { timedBody } from "./timed-loop.ts";

const starts = Array.from({ length: slotCount }, (_, slot) => `uint start${slot}`);

/** A pointer to an operand of this work-item's call. */
function slotOf({ slots }: Call, slot: number): string {
  const { type, stride, skew } = slots[slot]!;
  return `((global ${typeName(type)} *)(memory + start${slot} + call * ${stride} + ${skew}))`;
}

function callBody({ family, arguments: operands, results: [, stored], parameters }: Signature, call: Call): string[] {
  const words = operands.map((_, slot) => `*${slotOf(call, slot)}`);
  const callWith = (...pointer: string[]): string[] => [
    "if (call >= calls) return;",
    `*${slotOf(call, firstResultSlot)} = ${family}(${[...words, ...pointer].join(", ")});`,
  ];
  if (!stored) return callWith();
  const [pointer, own] = [parameters.at(-1)!, slotOf(call, firstResultSlot + 1)];
  if (pointer.startsWith("__global")) return callWith(own);
  const type = typeName(stored.type);
  const [declaration, spare] = pointer.startsWith("__local")
    ? [`local ${type} spare[${groupSize}];`, "spare[get_local_id(0)]"]
    : [`${type} spare;`, "spare"];
  return [declaration, ...callWith(`&${spare}`), `*${own} = ${spare};`];
}

/** A group copies its elements in two parts: the even and the odd ones if there is a stride, and else two halves. */
function copyBody({ family, parameters: [destination], arguments: [argument] }: Signature, call: Call): string[] {
  const [from, to] = [slotOf(call, 0), slotOf(call, firstResultSlot)];
  const isStrided = family.includes("strided");
  const goesToLocal = destination!.startsWith("__local");
  const group = `(${goesToLocal ? from : to} - item)`;
  const copy = (near: string, far: string, count: string, event: string): string => {
    const ends = goesToLocal ? [near, far] : [far, near];
    return `${family}(${[...ends, count, ...(isStrided ? ["2"] : []), event].join(", ")})`;
  };
  const own = isStrided ? "spare[item / 2 + item % 2 * first]" : "spare[item]";
  const copies = [
    `event_t event = ${copy("spare", group, "first", "0")};`,
    `event = ${copy("spare + first", `${group} + ${isStrided ? "1" : "first"}`, "count - first", "event")};`,
    "wait_group_events(1, &event);",
  ];
  return [
    `local ${typeName(argument!.type)} spare[${groupSize}];`,
    "uint item = get_local_id(0), count = min(calls - (call - item), (uint)get_local_size(0)), first = (count + 1) / 2;",
    ...(goesToLocal
      ? [...copies, `if (item < count) *${to} = ${own};`]
      : [`if (item < count) ${own} = *${from};`, "barrier(CLK_LOCAL_MEM_FENCE);", ...copies]),
  ];
}

function kernelSource(signature: Signature, call: Call): string {
  const { entry, draws } = call;
  const { kind, bits } = leadingType(signature);
  const body = (draws ? timedBody : asyncCopies.includes(signature.family) ? copyBody : callBody)(signature, call);
  const parameters = ["global uchar *memory", ...(draws ? ["uint zero"] : ["uint calls", ...starts])].join(", ");
  return [
    `// ${entry} calls ${signature.text}`,
    ...(kind === "floating" && bits !== 32 ? [`#pragma OPENCL EXTENSION cl_khr_fp${bits} : enable`] : []),
    `kernel void ${entry}(${parameters}) {`,
    ...["uint call = get_global_id(0);", ...body].map((line) => `  ${line}`),
    "}\n",
  ].join("\n");
}

/** harness/device/mesa.c builds each kernel apart, from its first comment to the form feed. */
export function kernelsSource(signatures: readonly Signature[], calls: readonly Call[]): string {
  return signatures.map((signature, index) => `${kernelSource(signature, calls[index]!)}\f\n`).join("");
}
