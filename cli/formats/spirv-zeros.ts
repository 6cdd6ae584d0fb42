// Spells a SPIR-V module's integer zeros as OpConstant, for a tool that does not take OpConstantNull in its place.
import { Op, openSpirv } from "./spirv-stream.ts";

const headerBytes = 20;

export function withPlainZeros(bytes: Uint8Array): Uint8Array {
  const integerTypes = new Set<number>();
  const words: number[] = [];
  for (const { opcode, operands } of openSpirv(bytes).instructions()) {
    if (opcode === Op.typeInt && operands[1] === 32) integerTypes.add(operands[0]!);
    const isZero = opcode === Op.constantNull && integerTypes.has(operands[0]!);
    const [code, rest] = isZero ? [Op.constant, [...operands, 0]] : [opcode, operands];
    words.push(((rest.length + 1) << 16) | code, ...rest);
  }
  return Buffer.concat([bytes.subarray(0, headerBytes), Buffer.from(Uint32Array.from(words).buffer)]);
}
