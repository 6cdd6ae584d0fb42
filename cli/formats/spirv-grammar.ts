// SPIR-V's grammar, which .ci/spirv-grammar.js has reduced from that of Khronos.
import data from "./spirv-grammar.json" with { type: "json" };

/**
 * By number, a name and then its operands: t is the result's type, r the result, i another id, n a number and s a string.
 * The operands after * repeat.
 */
export type GrammarTable = Readonly<Record<number, string>>;

export const instructions: GrammarTable = data.instructions;
export const openclInstructions: GrammarTable = data.openclInstructions;
/** By kind of operand, the values that it can have, or the bits that can be set in it. */
export const values: Readonly<Record<string, GrammarTable>> = data.values;
export const masks: Readonly<Record<string, GrammarTable>> = data.masks;
