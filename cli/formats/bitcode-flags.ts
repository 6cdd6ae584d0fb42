// Reads a bitcode module's flags, the nodes under !llvm.module.flags. Each is a rule for linking, a name and a value.
import { MetadataCode } from "./bitcode-codes.ts";
import { BitReader } from "./bits.ts";
import { type Cursor, damaged } from "./bitstream.ts";

const ConstantCode = { setType: 1, zero: 2, integer: 4 } as const;
const { name, kind, namedNode, globalAttachment, indexOffset, index } = MetadataCode;
/** Every other record of metadata takes the next number. */
export const unnumberedMetadata: readonly number[] = [name, kind, namedNode, globalAttachment, indexOffset, index];

type Metadata = { readonly text?: string; readonly integer?: number; readonly operands?: readonly number[] };

function readIntegers(blocks: readonly Cursor[]): (number | undefined)[] {
  const integers: (number | undefined)[] = [];
  for (const entry of blocks) {
    while (entry.next()) {
      if (entry.block || entry.code === ConstantCode.setType) continue;
      // The sign is in the lowest bit.
      const magnitude = entry.code === ConstantCode.integer ? Math.floor(entry.at(0) / 2) : undefined;
      integers.push(entry.code === ConstantCode.zero ? 0 : magnitude && (entry.at(0) % 2 ? -magnitude : magnitude));
    }
  }
  return integers;
}

/** The blob holds every length, and after them every text. */
function readTexts(record: Cursor): Metadata[] {
  const { blob } = record;
  let start = record.at(1);
  if (!blob || record.at(0) > blob.length * 2) throw damaged("its metadata strings are cut short");
  const lengths = new BitReader(blob.subarray(0, start));
  return Array.from({ length: record.at(0) }, () => ({
    text: blob.toString("utf8", start, (start += lengths.variable(6))),
  }));
}

/** `firstConstant` is the number of the value that follows the module's symbols. */
export function readModuleFlags(
  metadataBlocks: readonly Cursor[],
  constantBlocks: readonly Cursor[],
  firstConstant: number,
): Map<string, number> {
  const integers = readIntegers(constantBlocks);
  const all: Metadata[] = [];
  let flags: number[] = [];
  let lastName = "";
  for (const entry of metadataBlocks) {
    while (entry.next()) {
      const { code } = entry;
      if (entry.block) continue;
      if (code === name) lastName = entry.text();
      else if (code === namedNode && lastName === "llvm.module.flags") flags = entry.values();
      else if (code === MetadataCode.strings) for (const text of readTexts(entry)) all.push(text);
      else if (code === MetadataCode.value) all.push({ integer: integers[entry.at(1) - firstConstant] });
      // A node counts its operands from 1, so that 0 can stand for none.
      else if (code === MetadataCode.node) all.push({ operands: entry.values().map((number) => number - 1) });
      else if (!unnumberedMetadata.includes(code)) all.push({});
    }
  }
  return new Map(
    flags.flatMap((flag): [string, number][] => {
      const [, key, value] = (all[flag]?.operands ?? []).map((number) => all[number]);
      return key?.text === undefined || value?.integer === undefined ? [] : [[key.text, value.integer]];
    }),
  );
}
