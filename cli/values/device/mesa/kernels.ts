// Writes ordinary OpenCL C kernels, one for each builtin. harness/device/calls.c launches them.
import { typeName } from "../../../opencl/types.ts";
import { returnedSlot } from "../../job.ts";
import type { Operand, Signature } from "../../rules/signature.ts";
import { groupSize } from "../kernels.ts";
import type { Unit } from "../route.ts";
import { asyncCopies } from "./builtins.ts";

const parameters = "global uchar *memory, uint calls, uint start0, uint start1, uint start2, uint start3";

/** A pointer to the operand of this work-item's call. */
function slotOf({ type, position = returnedSlot }: Operand): string {
  return `((global ${typeName(type)} *)(memory + start${position}) + call)`;
}

function callBody(signature: Signature): string[] {
  const [returned, stored] = signature.results;
  const words = signature.arguments.map((argument) => `*${slotOf(argument)}`);
  const callWith = (...pointer: string[]): string[] => [
    "if (call >= calls) return;",
    `*${slotOf(returned!)} = ${signature.family}(${[...words, ...pointer].join(", ")});`,
  ];
  if (!stored) return callWith();
  const pointer = signature.parameters[stored.position!]!;
  if (pointer.startsWith("__global")) return callWith(slotOf(stored));
  const type = typeName(stored.type);
  const [declaration, spare] = pointer.startsWith("__local")
    ? [`local ${type} spare[${groupSize}];`, "spare[get_local_id(0)]"]
    : [`${type} spare;`, "spare"];
  return [declaration, ...callWith(`&${spare}`), `*${slotOf(stored)} = ${spare};`];
}

/** A group copies its elements in two parts: the even and the odd ones if there is a stride, and else two halves. */
function copyBody({
  family,
  parameters: [destination],
  arguments: [argument],
  results: [result],
}: Signature): string[] {
  const isStrided = family.includes("strided");
  const goesToLocal = destination!.startsWith("__local");
  const group = `(${slotOf(goesToLocal ? argument! : result!)} - item)`;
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
    `uint item = get_local_id(0), count = min(calls - (call - item), ${groupSize}u), first = (count + 1) / 2;`,
    ...(goesToLocal
      ? [...copies, `if (item < count) *${slotOf(result!)} = ${own};`]
      : [`if (item < count) ${own} = *${slotOf(argument!)};`, "barrier(CLK_LOCAL_MEM_FENCE);", ...copies]),
  ];
}

function kernelSource(entry: string, signature: Signature): string {
  const { kind, bits } = signature.arguments[0]!.type;
  const body = asyncCopies.includes(signature.family) ? copyBody(signature) : callBody(signature);
  return [
    `// ${entry} calls ${signature.text}`,
    ...(kind === "floating" && bits !== 32 ? [`#pragma OPENCL EXTENSION cl_khr_fp${bits} : enable`] : []),
    `kernel void ${entry}(${parameters}) {`,
    ...["uint call = get_global_id(0);", ...body].map((line) => `  ${line}`),
    "}\n",
  ].join("\n");
}

/** harness/device/mesa.c builds each kernel apart, from its first comment to the form feed. */
export function kernelsSource({ jobs, calls }: Unit): string {
  return jobs.map(({ signature }, index) => `${kernelSource(calls[index]!.entry, signature)}\f\n`).join("");
}
