// Reads built libraries through LLVM's own tools, not through the readers under test.
import { execa } from "execa";
import { llvmPrefix, llvmTool } from "./llvm.ts";

export async function disassemble(file: string, prefix = llvmPrefix) {
  return (await execa(llvmTool("llvm-dis", prefix), { inputFile: file, maxBuffer: 2 ** 29 })).stdout;
}

export interface Definition {
  name: string;
  line: string;
  attributes: string;
  isMarked: boolean;
}

/** The exported functions, each with the text of its attribute group. */
export function definitionsIn(ir: string): Definition[] {
  const groups = new Map(Array.from(ir.matchAll(/^attributes #(\d+) = \{(.*)\}$/gm), ([, id, text]) => [id, text]));
  return Array.from(ir.matchAll(/^define (?!internal|private).*?@([\w.]+)\(.*$/gm), ([line, name]) => {
    const attributes = groups.get(/ #(\d+)/.exec(line)?.[1]) ?? "";
    const isMarked =
      line.includes("!clspv_libclc_builtin") || attributes.includes('"llvm.assume"="clspv_libclc_builtin"');
    return { name: name!, line, attributes, isMarked };
  });
}

export async function definitions(file: string, prefix = llvmPrefix) {
  return definitionsIn(await disassemble(file, prefix));
}
