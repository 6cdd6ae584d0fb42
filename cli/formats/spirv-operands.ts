// Tells what each word of a SPIR-V instruction is, by Khronos's grammar. No instruction is refused for being unknown.
import * as grammar from "./spirv-grammar.ts";
import { type Instruction, Op, stringOperand } from "./spirv-stream.ts";

export type Operand =
  | { readonly kind: "type" | "result" | "id"; readonly id: number }
  | { readonly kind: "literal"; readonly text: string };

const idKinds = { t: "type", r: "result", i: "id" } as const;
// Nearly all operands of the instructions that get added are ids.
const unknown = ["*", "i"];

const entries = new Map<string, readonly string[]>();

function lookUp(table: grammar.GrammarTable | undefined, key: number): readonly string[] | undefined {
  const text = table?.[key];
  if (text !== undefined && !entries.has(text)) entries.set(text, text.split(" "));
  return text === undefined ? undefined : entries.get(text);
}

export const opcodeName = (opcode: number): string => lookUp(grammar.instructions, opcode)?.[0] ?? `Op${opcode}`;

/** One that is newer than the grammar goes by its number. */
export const capabilityName = (value: number): string => lookUp(grammar.values.Capability, value)?.[0] ?? String(value);

/** For an unknown instruction, both ids that could be its result. */
export function resultsOf({ opcode, operands }: Instruction): number[] {
  const entry = lookUp(grammar.instructions, opcode);
  const index = entry ? entry.indexOf("r") - 1 : 0;
  return index < 0 ? [] : [...operands.subarray(index, entry ? index + 1 : 2)];
}

/** Give it a module's instructions in their order: earlier ones decide how later ones are read. */
export class OperandReader {
  readonly #openclSets = new Set<number>();
  /** Integer types of more than one word, and their values, with that number of words. */
  readonly #wide = new Map<number, number>();

  read(instruction: Instruction): Operand[] {
    const { opcode, operands: words } = instruction;
    const entry = lookUp(grammar.instructions, opcode);
    const operands: Operand[] = [];
    // A stack, with the next operand's kind on top.
    let expected: string[] = [];
    let repeated: readonly string[] = ["n"];
    const expect = (kinds: readonly string[]): void => {
      const star = kinds.indexOf("*");
      if (star >= 0) repeated = kinds.slice(star + 1);
      expected.push(...kinds.slice(0, star < 0 ? undefined : star).reverse());
    };
    expect(entry?.slice(1) ?? unknown);
    if (opcode === Op.switch) {
      const width = Math.min(this.#wide.get(words[0]!) ?? 1, words.length);
      repeated = [...Array<string>(width).fill("n"), "i"];
    }

    for (let index = 0; index < words.length; index++) {
      if (expected.length === 0) expected = repeated.toReversed();
      const [kind, word] = [expected.pop()!, words[index]!];
      if (kind === "t" || kind === "r" || kind === "i") {
        operands.push({ kind: idKinds[kind], id: word });
        continue;
      }
      let text = String(word);
      if (kind === "s") {
        text = JSON.stringify(stringOperand(instruction, index));
        while (words[index]! >>> 24 !== 0 && index < words.length) index++;
      } else if (kind === "opcode" || kind === "extended") {
        const isOpencl = this.#openclSets.has(words[index - 1]!);
        const table = kind === "opcode" ? grammar.instructions : isOpencl ? grammar.openclInstructions : undefined;
        const [name = text, ...kinds] = lookUp(table, word) ?? [text, ...unknown];
        text = name;
        expect(kinds.filter((each) => each !== "t" && each !== "r"));
      } else if (kind in grammar.values) {
        const [name = text, ...kinds] = lookUp(grammar.values[kind], word) ?? [];
        text = name;
        expect(kinds);
      } else if (kind in grammar.masks) {
        // The operands of lower bits come first.
        for (let bit = 31; bit >= 0; bit--)
          if ((word >>> bit) & 1) expect(lookUp(grammar.masks[kind], 2 ** bit)?.slice(1) ?? []);
      }
      operands.push({ kind: "literal", text });
    }

    if (opcode === Op.extInstImport && stringOperand(instruction, 1) === "OpenCL.std") this.#openclSets.add(words[0]!);
    else if (opcode === Op.typeInt && words[1]! > 32) this.#wide.set(words[0]!, Math.ceil(words[1]! / 32));
    else if (entry?.[1] === "t" && this.#wide.has(words[0]!)) this.#wide.set(words[1]!, this.#wide.get(words[0]!)!);
    return operands;
  }
}
