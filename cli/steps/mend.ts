// The steps of cli/plan/mend-steps.ts. Each writes the library, and a verdict that says whether it changed anything.
import { copyFileSync, readFileSync, writeFileSync } from "node:fs";
import { isBitcode } from "../formats/bitstream.ts";
import { readLibrary } from "../formats/library.ts";
import { withMarkerMetadata } from "../formats/marker.ts";
import { runProgram } from "../support/run-program.ts";

/** A library that lacks nothing which the supplier defines keeps its very bytes. */
export async function supply([linker, input, supplier, output, verdict]: readonly string[]): Promise<void> {
  const [library, offered] = [input!, supplier!].map((path) => readLibrary(readFileSync(path), path));
  const defined = new Set(offered!.exports.map(({ name }) => name));
  const isNeeded = library!.imports.some(({ name }) => defined.has(name));
  writeFileSync(verdict!, JSON.stringify(isNeeded));
  if (!isNeeded) return copyFileSync(input!, output!);
  const command = [linker!, "--suppress-warnings", input!, "--internalize", "--only-needed", supplier!, "-o", output!];
  const exit = await runProgram({ command, nested: true, limits: { seconds: Infinity } });
  if (exit.failure) throw new Error(`llvm-link ${exit.failure}\n${exit.output}`);
}

export function mark([marker, input, output, verdict]: readonly string[]): void {
  const bytes = readFileSync(input!);
  const marked = isBitcode(bytes) ? withMarkerMetadata(bytes, marker!) : bytes;
  writeFileSync(output!, marked);
  writeFileSync(verdict!, JSON.stringify(marked !== bytes));
}
