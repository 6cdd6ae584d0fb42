// Supplies a function by having the harness work out its rule (harness/supply.c).
import { jobText } from "../job.ts";
import { firstResultSlot, slotCount } from "../rules/operands.ts";
import type { Signature } from "../rules/signature.ts";
import type { IrFunction } from "./ir.ts";
import { replaced, type Supplied } from "./supply.ts";

export function byReference(own: IrFunction, signature: Signature): Pick<Supplied, "text" | "renamed" | "isImitated"> {
  const job = jobText(
    { signature, inputs: { kind: "exhaustive", count: 1 }, subnormals: "keep", arithmetics: [0] },
    "supplied",
  ).trimEnd();
  const { type } = own.returns;
  const definition = replaced(own, (writer, operands) => {
    writer.outside.add(`@job.${own.name} = internal constant [${job.length + 1} x i8] c"${job}\\00"`);
    writer.outside.add(`@read.${own.name} = internal global ptr null`);
    const [slots, returned] = [writer.alloca(`[${slotCount} x ptr]`, 8), writer.alloca(type, 8)];
    const fill = (slot: number, place: string): void =>
      writer.add(`store ptr ${place}, ptr ${writer.moved(0, slots, 8 * slot)}`);
    signature.passing.forEach((passing, index) => {
      if ("pointer" in passing) fill(passing.pointer, operands[index]!);
      if (!("value" in passing)) return;
      const copy = writer.alloca(own.parameters[index]!.type, 8);
      writer.add(`store ${own.parameters[index]!.type} ${operands[index]}, ptr ${copy}, align 8`);
      fill(passing.value, copy);
    });
    fill(firstResultSlot, returned);
    writer.add(`call void @supply(ptr @job.${own.name}, ptr @read.${own.name}, ptr ${slots})`);
    return writer.value(`load ${type}, ptr ${returned}, align 8`);
  });
  return { ...definition, isImitated: true };
}
