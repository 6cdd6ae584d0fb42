// Lays a SPIR-V module out as a listing. An id gives way to a symbol's name, to the spelling of a type or constant,
// or to its rank within its function. Instructions are written as their opcode's number.
import { type Listing, shorten } from "./listing.ts";
import { type Instruction, isIdOperand, Op, openSpirv, operand } from "./spirv-stream.ts";
import { linkageDecoration, readSpirv } from "./spirv.ts";

// Outside functions, these have their result first, or after its type. Other instructions there have none.
const isType = (opcode: number): boolean => (opcode >= 19 && opcode <= 38) || opcode === 322 || opcode === 327;
const isConstant = (opcode: number): boolean => (opcode >= 41 && opcode <= 52) || opcode === Op.undef;
const resultFirst: readonly number[] = [Op.string, Op.extInstImport, Op.decorationGroup];

export function listSpirv(bytes: Uint8Array): Listing {
  const module = readSpirv(bytes);
  const stream = openSpirv(bytes);
  const listing: Listing = { properties: new Map(), symbols: new Map() };
  const spellings = new Map([...module.symbolsById].map(([id, { name }]) => [id, shorten(`@${name}`)]));
  const decorations = new Map<number, string[]>();
  const capabilities: number[] = [];
  let ranks = new Map<number, number>();

  const decorationsOf = (id: number): string[] => (decorations.get(id) ?? []).toSorted();
  function spellId(id: number): string {
    const known = spellings.get(id) ?? ranks.get(id);
    if (known !== undefined) return typeof known === "string" ? known : `%${known}`;
    ranks.set(id, ranks.size);
    return [`%${ranks.size - 1}`, ...decorationsOf(id)].join(" ");
  }
  function spell(instruction: Instruction, without = -1): string {
    const words = [`Op${instruction.opcode}`];
    for (const [index, word] of instruction.operands.entries()) {
      if (index !== without) words.push(isIdOperand(instruction, index) ? spellId(word) : String(word));
    }
    return words.join(" ");
  }
  function addSymbol(id: number, type: number, body: string): void {
    const { name, linkage, attributes } = module.symbolsById.get(id)!;
    const declaration = `${linkage} ${spellId(type)}`;
    listing.symbols.set(name, { declaration, attributes: [...attributes, ...decorationsOf(id)], body });
  }

  let open: { start: Instruction; lines: string[] } | undefined;
  for (const instruction of stream.instructions()) {
    const { opcode, operands } = instruction;
    if (open && opcode === Op.functionEnd) {
      addSymbol(operand(open.start, 1), operand(open.start, 3), open.lines.join("\n"));
      open = undefined;
    } else if (open) open.lines.push(spell(instruction));
    else if (opcode === Op.function) {
      ranks = new Map();
      open = { start: instruction, lines: [] };
    } else if (opcode === Op.variable)
      addSymbol(operand(instruction, 1), operand(instruction, 0), spell(instruction, 1));
    else if (opcode === Op.capability) capabilities.push(operand(instruction, 0));
    else if (opcode === Op.decorate && operands[1] !== linkageDecoration) {
      const text = `decoration(${operands.subarray(1).join(" ")})`;
      if (!decorations.get(operands[0]!)?.push(text)) decorations.set(operands[0]!, [text]);
    } else if (isType(opcode) || isConstant(opcode) || resultFirst.includes(opcode)) {
      const result = isConstant(opcode) ? 1 : 0;
      const id = operand(instruction, result);
      spellings.set(id, shorten(`(${[spell(instruction, result), ...decorationsOf(id)].join(" ")})`));
    }
  }

  listing.properties
    .set("version", stream.version)
    .set("producer", module.producer)
    .set("pointer bits", String(module.pointerBits ?? "logical"))
    .set("capabilities", capabilities.sort((a, b) => a - b).join(" "))
    .set("extensions", module.spirvExtensions!.toSorted().join(" "));
  return listing;
}
