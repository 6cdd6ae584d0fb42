// A marker on a function has two spellings: a word in its llvm.assume attribute, or a kind of metadata. This adds the
// second where there is only the first, directly in the bitstream, so that it needs no LLVM.
import { BlockId, MetadataCode } from "./bitcode-codes.ts";
import { BitcodeEditor } from "./bitcode-editor.ts";
import { unnumberedMetadata } from "./bitcode-flags.ts";
import { outermostBlocks, readBitcode, readMetadataKinds, records } from "./bitcode.ts";
import { type Bitstream, type Block, damaged } from "./bitstream.ts";
import type { ModuleSymbol } from "./module.ts";

export function assumes({ attributes }: ModuleSymbol, marker: string): boolean {
  return attributes.some((attribute) => /^"llvm\.assume"="(.*)"$/.exec(attribute)?.[1]!.split(",").includes(marker));
}

/** Gives back the same bytes if there is nothing to add. */
export function withMarkerMetadata(bitcode: Uint8Array, marker: string): Uint8Array {
  const module = readBitcode(bitcode);
  const functions = module.symbols.filter(({ kind, defined }) => kind === "function" && defined);
  if (!functions.some((symbol) => assumes(symbol, marker))) return bitcode;
  const bodies = module.readBodies();
  const lacking = functions.map((symbol) => assumes(symbol, marker) && !bodies.get(symbol)!.metadata.includes(marker));
  if (!lacking.includes(true)) return bitcode;

  const editor = new BitcodeEditor(bitcode);
  const { input } = editor;
  const outer = outermostBlocks(input).module;
  const [table] = blocksIn(input, outer, BlockId.metadataKinds);
  if (!table) throw damaged("it has no table of metadata kinds");
  const kinds = readMetadataKinds(input.open(table));
  const known = kinds.find(([, text]) => text === marker)?.[0];
  const id = known ?? kinds.reduce((next, [each]) => Math.max(next, each + 1), 0);
  const addKind = (): void => editor.writeRecord(MetadataCode.kind, [id, ...Buffer.from(marker)]);
  const shared = countMetadata(input, outer);
  let position = 0;
  return editor.run(
    ({ block }) =>
      known === undefined && block?.start === table.start
        ? () => editor.editBlock(block, () => undefined, addKind)
        : undefined,
    (body) => {
      if (!lacking[position++]) return;
      // An empty node of the function's own: one in the module would shift the numbers of every function's nodes.
      editor.writeBlockOfOne(BlockId.metadata, MetadataCode.node, []);
      const node = shared + countMetadata(input, body);
      editor.writeBlockOfOne(BlockId.metadataAttachments, MetadataCode.attachment, [id, node]);
    },
  );
}

function blocksIn(stream: Bitstream, outer: Block, id: number): Block[] {
  const blocks: Block[] = [];
  for (const entry = stream.open(outer); entry.next();) if (entry.block?.id === id) blocks.push(entry.block);
  return blocks;
}

/** How many numbers the strings and nodes of a module or a function take. */
function countMetadata(stream: Bitstream, outer: Block): number {
  let count = 0;
  for (const block of blocksIn(stream, outer, BlockId.metadata)) {
    for (const record of records(stream.open(block)))
      count += record.code === MetadataCode.strings ? record.at(0) : Number(!unnumberedMetadata.includes(record.code));
  }
  return count;
}
