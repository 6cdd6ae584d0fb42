// SPIR-V's physical layout: a header, then instructions of 32-bit words.
import { MalformedError } from "./malformed.ts";

// prettier-ignore
export const Op = {
  name: 5, line: 8, extension: 10, extInstImport: 11, extInst: 12, memoryModel: 14, entryPoint: 15, capability: 17,
  typeInt: 21, typeFloat: 22, typeVector: 23, typePointer: 32, constant: 43, constantNull: 46, function: 54,
  parameter: 55, functionEnd: 56, variable: 59, decorate: 71, decorationGroup: 73, groupDecorate: 74, label: 248,
  switch: 251, noLine: 317, untypedVariable: 4418, decorateString: 5632,
} as const;

export interface Instruction {
  readonly opcode: number;
  readonly operands: Uint32Array;
}

export interface SpirvStream {
  readonly version: string;
  readonly generator: { tool: number; version: number };
  readonly instructions: () => Generator<Instruction>;
}

const magic = 0x07230203;
const headerWords = 5;

export const damagedSpirv = (cause: string): MalformedError => new MalformedError(`the SPIR-V is damaged: ${cause}`);
export const truncated = (): MalformedError => new MalformedError("the SPIR-V is truncated");

export function isSpirv(bytes: Uint8Array): boolean {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  return bytes.length >= 4 && (view.getUint32(0, true) === magic || view.getUint32(0, false) === magic);
}

export function openSpirv(bytes: Uint8Array): SpirvStream {
  if (!isSpirv(bytes)) throw new MalformedError("it is not SPIR-V");
  if (bytes.length % 4 !== 0 || bytes.length < headerWords * 4) throw truncated();
  const words = new Uint32Array(new Uint8Array(bytes).buffer);
  if (words[0] !== magic) Buffer.from(words.buffer).swap32();
  return {
    version: `${(words[1]! >> 16) & 0xff}.${(words[1]! >> 8) & 0xff}`,
    generator: { tool: words[2]! >>> 16, version: words[2]! & 0xffff },
    *instructions() {
      for (let start = headerWords; start < words.length;) {
        const end = start + (words[start]! >>> 16);
        if (end === start) throw damagedSpirv(`the instruction at word ${start} has no length`);
        if (end > words.length) throw truncated();
        yield { opcode: words[start]! & 0xffff, operands: words.subarray(start + 1, end) };
        start = end;
      }
    },
  };
}

export function operand({ operands }: Instruction, index: number): number {
  if (index >= operands.length) throw damagedSpirv("an instruction is too short");
  return operands[index]!;
}

export function stringOperand({ operands }: Instruction, index: number): string {
  // Only up to its own last word, since an instruction may hold any number of strings.
  let last = index;
  while (last < operands.length - 1 && operands[last]! >>> 24 !== 0) last++;
  const bytes = Buffer.alloc(index < operands.length ? (last - index + 1) * 4 : 0);
  for (let at = 0; at < bytes.length; at += 4) bytes.writeUInt32LE(operands[index + at / 4]!, at);
  const end = bytes.indexOf(0);
  if (end < 0) throw damagedSpirv("a string has no end");
  return bytes.toString("utf8", 0, end);
}
