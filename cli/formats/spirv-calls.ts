// The OpenCL.std instructions of a SPIR-V module, each under the mangled name of the builtin that does the same.
import { mangle } from "./mangle.ts";
import * as grammar from "./spirv-grammar.ts";
import { resultsOf } from "./spirv-operands.ts";
import { Op, openSpirv, operand, stringOperand } from "./spirv-stream.ts";

const integerNames: Record<number, string> = { 8: "char", 16: "short", 32: "int", 64: "long" };
const floatingNames: Record<number, string> = { 16: "half", 32: "float", 64: "double" };
const spacesByStorageClass: Record<number, string> = { 4: "__local ", 5: "__global " };
/** SPIR-V's integers have no sign. They count as unsigned, except in these and in the instructions that begin with `s_`. */
const takingSigned = ["frexp", "lgamma_r", "pown", "rootn", "ldexp", "remquo"];
const firstOperand = 4;

/** By the id of each function, the builtins that its instructions stand for, as far as they are of these families. */
export function instructionCalls(bytes: Uint8Array, families: readonly string[]): Map<number, Set<string>> {
  const calls = new Map<number, Set<string>>();
  const openclSets = new Set<number>();
  /** Spelt as in OpenCL C, with `u` before an integer's name. */
  const typeNames = new Map<number, string | undefined>();
  const typeOfValue = new Map<number, number>();
  const uses: { caller: number; name: string; values: Uint32Array }[] = [];
  let caller = 0;
  for (const instruction of openSpirv(bytes).instructions()) {
    const { opcode, operands } = instruction;
    const [first = 0, second = 0, third = 0] = operands;
    const around = (inner: number, spell: (name: string) => string): void => {
      const name = typeNames.get(inner);
      typeNames.set(first, name && !name.endsWith("*") ? spell(name) : undefined);
    };
    if (opcode === Op.extInstImport && stringOperand(instruction, 1) === "OpenCL.std") openclSets.add(first);
    else if (opcode === Op.typeInt) typeNames.set(first, integerNames[second] && `u${integerNames[second]}`);
    else if (opcode === Op.typeFloat) typeNames.set(first, floatingNames[second]);
    else if (opcode === Op.typeVector) around(second, (name) => name + third);
    else if (opcode === Op.typePointer) around(third, (name) => `${spacesByStorageClass[second] ?? ""}${name}*`);
    else if (typeNames.has(first) && resultsOf(instruction).includes(second)) typeOfValue.set(second, first);
    if (opcode === Op.function) caller = second;
    if (opcode === Op.extInst && openclSets.has(third)) {
      const name = grammar.openclInstructions[operand(instruction, 3)]?.split(" ")[0];
      if (name) uses.push({ caller, name, values: operands.subarray(firstOperand) });
    }
  }
  for (const { caller: id, name, values } of uses) {
    const family = name.replace(/^[su]_/, "");
    const types = [...values].map((value) => typeNames.get(typeOfValue.get(value) ?? 0));
    if (!families.includes(family) || types.includes(undefined)) continue;
    const isSigned = name.startsWith("s_") || takingSigned.includes(family);
    const parameters = types.map((type) => (isSigned ? type!.replace(/\bu/, "") : type!));
    calls.set(id, (calls.get(id) ?? new Set<string>()).add(mangle(family, parameters)));
  }
  return calls;
}
