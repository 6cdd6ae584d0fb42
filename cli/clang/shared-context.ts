// The inputs of one clang process share an LLVM context, and an earlier one can leave marks on a later one's bitcode:
// a struct's name gets a number, a table gains an entry, a constant's uses come in another order.
// This tells from an object's bytes whether that may have happened.
import { BlockId } from "../formats/bitcode-codes.ts";
import { Bitstream, type Block, type Cursor } from "../formats/bitstream.ts";

const syncScopesBlock = 26;
const bundleTagsBlock = 21;
const structNameCode = 19;
/** The constants that have no other constant as an operand, and the record that sets their type. */
const plainConstantCodes = new Set([1, 2, 3, 4, 5, 6, 8, 9, 22, 26]);

export class ObjectTraces {
  /** The context's tables, whole, as they stood when the object was written. */
  readonly metadataKinds: string[] = [];
  otherTables = "";
  hasNumberedStruct = false;
  readonly #stream: Bitstream;
  readonly #constants: Block[] = [];
  readonly #functions: Block[] = [];

  constructor(bitcode: Uint8Array) {
    this.#stream = new Bitstream(bitcode);
    const module = this.#stream.open(this.#stream.blocks.find(({ id }) => id === BlockId.module)!);
    while (module.next()) if (module.block) this.#take(module.block);
  }

  get hasBodies(): boolean {
    return this.#functions.length > 0;
  }

  hasCompoundConstant(): boolean {
    const local = this.#functions.flatMap((body) => {
      const cursor = this.#stream.open(body);
      // They follow the record that counts the basic blocks.
      return cursor.next() && cursor.next() && cursor.block?.id === BlockId.constants ? cursor.block : [];
    });
    return [...this.#constants, ...local].some((block) =>
      this.#some(block, ({ code }) => !plainConstantCodes.has(code)),
    );
  }

  attachesToFunction(kind: string): boolean {
    const number = this.metadataKinds.indexOf(kind);
    // A function's record is pairs of kind and node; an instruction's has one more operand.
    const attaches = (record: Cursor): boolean =>
      record.count % 2 === 0 && record.values().some((value, index) => index % 2 === 0 && value === number);
    return this.#functions.some((body) =>
      this.#some(body, ({ block }) => block?.id === BlockId.metadataAttachments && this.#some(block, attaches)),
    );
  }

  #take(block: Block): void {
    if (block.id === BlockId.function) this.#functions.push(block);
    else if (block.id === BlockId.constants) this.#constants.push(block);
    else if (block.id === BlockId.types) {
      this.hasNumberedStruct = this.#some(
        block,
        (record) => record.code === structNameCode && /\.\d+$/.test(record.text()),
      );
    } else if (block.id === BlockId.metadataKinds) {
      for (const cursor = this.#stream.open(block); cursor.next();) this.metadataKinds.push(cursor.text(1));
    } else if (block.id === syncScopesBlock || block.id === bundleTagsBlock) {
      for (const cursor = this.#stream.open(block); cursor.next();) this.otherTables += `${cursor.text()}\n`;
    }
  }

  #some(block: Block, test: (cursor: Cursor) => boolean): boolean {
    for (const cursor = this.#stream.open(block); cursor.next();) if (test(cursor)) return true;
    return false;
  }
}

export interface Batch {
  /** Of one empty function compiled alone: what any source puts into a context. */
  readonly baseline: ObjectTraces;
  readonly first: ObjectTraces;
  readonly previous: ObjectTraces;
  /** Whether the object records the order of a constant's uses. */
  readonly ordersConstantUses: boolean;
}

/** Whether a later object of a batch is as it would be from a process of its own. In doubt, no. */
export function isUnmarked(object: ObjectTraces, { baseline, first, previous, ordersConstantUses }: Batch): boolean {
  const extraKinds = first.metadataKinds.filter((kind) => !baseline.metadataKinds.includes(kind));
  return (
    object.hasBodies &&
    !object.hasNumberedStruct &&
    previous.otherTables === baseline.otherTables &&
    object.metadataKinds.length === first.metadataKinds.length &&
    // A kind that it attaches to a function, it would have registered by itself; of two, the order is unknown.
    extraKinds.length <= 1 &&
    extraKinds.every((kind) => object.attachesToFunction(kind)) &&
    !(ordersConstantUses && object.hasCompoundConstant())
  );
}
