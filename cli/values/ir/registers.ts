// Stands in for the registers and the imports that tell a work-item where it is. rules/work-item.ts has the answers.
import { familyOf } from "../../formats/demangle.ts";
import { type AxisAnswer, axisAnswers, plainAnswers, workItem } from "../rules/work-item.ts";
import type { IrFunction } from "./ir.ts";
import { replaced, type Supplied } from "./supply.ts";
import type { Writer } from "./writer.ts";

/** The names of NVIDIA's, AMD's and SPIR-V's ways to ask, each with the builtin that gives the same. */
const questions: readonly (readonly [RegExp, string])[] = [
  [/\.sreg\.tid\.|\.workitem\.id\.|\.read\.tidig\.|BuiltInLocalInvocationId/, "get_local_id"],
  [/\.sreg\.ntid\.|\.read\.local\.size\.|BuiltInWorkgroupSize/, "get_local_size"],
  [/\.sreg\.ctaid\.|\.workgroup\.id\.|\.read\.tgid\.|BuiltInWorkgroupId/, "get_group_id"],
  [/\.sreg\.nctaid\.|\.read\.ngroups\.|BuiltInNumWorkgroups/, "get_num_groups"],
  [/\.read\.global\.size\.|BuiltInGlobalSize/, "get_global_size"],
  [/BuiltInGlobalInvocationId/, "get_global_id"],
  [/BuiltInGlobalOffset/, "get_global_offset"],
  [/BuiltInLocalInvocationIndex/, "get_local_linear_id"],
];

/** One work-item at a time has nothing to wait for. */
const barrier =
  /^(?:llvm\.(?:amdgcn\.s\.barrier|r600\.group\.barrier|nvvm\.barrier0|nvvm\.barrier\.cta\.sync.*)|(?:work_group_)?barrier)$/;

function answerFor(writer: Writer, { axes, beyond, addsLocalId }: AxisAnswer, axis: string): string {
  const item = writer.value("load i64, ptr @host_item");
  let itemsBefore = 1;
  return axes.reduce((otherwise, start, index) => {
    const size = workItem.localSize[index]!;
    const localId = addsLocalId
      ? writer.value(`urem i64 ${writer.value(`udiv i64 ${item}, ${itemsBefore}`)}, ${size}`)
      : 0;
    itemsBefore *= size;
    const [isAsked, own] = [
      writer.value(`icmp eq i32 ${axis}, ${index}`),
      writer.value(`add i64 ${start}, ${localId}`),
    ];
    return writer.value(`select i1 ${isAsked}, i64 ${own}, i64 ${otherwise}`);
  }, String(beyond));
}

/** Each field is its offset, its bytes and its value. */
type Field = readonly [number, 2 | 4, number];

const byAxis = (offset: number, bytes: 2 | 4, values: readonly number[]): Field[] =>
  values.map((value, axis) => [offset + bytes * axis, bytes, value]);

/** The blocks of memory in which an AMD GPU tells a kernel of its launch. Offsets of the grid are 0 in each. */
function fieldsOf(name: string, isForHsa: boolean): Field[] | undefined {
  const { localSize, globalSize, groups } = workItem;
  const dimensions = plainAnswers.get_work_dim!;
  if (name.endsWith(".dispatch.ptr"))
    return [[2, 2, dimensions], ...byAxis(4, 2, localSize), ...byAxis(12, 4, globalSize)];
  if (!name.endsWith(".implicitarg.ptr")) return undefined;
  // This is the layout of code object version 5.
  return isForHsa ? [...byAxis(0, 4, groups), ...byAxis(12, 2, localSize), [64, 2, dimensions]] : [[0, 4, dimensions]];
}

export function registerFor(own: IrFunction, isForHsa: boolean): Supplied | undefined {
  const family = familyOf(own.name);
  const common = { isExact: true, movesBits: true };
  if (barrier.test(family)) return { ...replaced(own, () => undefined), ...common };
  const fields = fieldsOf(own.name, isForHsa);
  if (fields) {
    const block = Buffer.alloc(256);
    for (const [offset, bytes, value] of fields) block.writeUIntLE(value, offset, bytes);
    const text = `@block.${own.name} = internal constant [256 x i8] c"${block.toString("hex").replace(/../g, "\\$&")}", align 64`;
    return { ...replaced(own, (writer) => (writer.outside.add(text), `@block.${own.name}`)), ...common };
  }
  const asked = questions.find(([pattern]) => pattern.test(own.name))?.[1] ?? family;
  if (!Object.hasOwn(axisAnswers, asked) && !Object.hasOwn(plainAnswers, asked)) return undefined;
  const definition = replaced(own, (writer, [axis = String("xyzw".indexOf(own.name.at(-1)!))]) => {
    const plain =
      asked === "get_local_linear_id" ? writer.value("load i64, ptr @host_item") : String(plainAnswers[asked]);
    const answer = Object.hasOwn(axisAnswers, asked) ? answerFor(writer, axisAnswers[asked]!, axis) : plain;
    return own.returns.type === "i64" ? answer : writer.value(`trunc i64 ${answer} to ${own.returns.type}`);
  });
  return { ...definition, ...common };
}
