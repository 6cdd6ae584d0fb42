// Writes the instructions of a function, and the declarations that they need.
import { suffixOf } from "./types.ts";

export const pointerInto = (space: number): string => (space === 0 ? "ptr" : `ptr addrspace(${space})`);

/** Declarations may be written any number of times, and LLVM takes only one of each. */
export function withoutRepeatedDeclarations(module: string): string {
  const declared = new Set<string>();
  return module.replace(/^declare .*?(@[^(]+)\(.*$/gm, (line, name: string) => {
    if (declared.has(name)) return "";
    declared.add(name);
    return line;
  });
}

export class Writer {
  /** What must stand outside the function. */
  readonly outside = new Set<string>();
  readonly #allocas: string[] = [];
  #lines: string[] = [];
  #count = 0;

  add(...lines: string[]): void {
    this.#lines.push(...lines);
  }

  /** Adds an instruction, and gives its value. */
  value(instruction: string): string {
    this.#lines.push(`%made.${++this.#count} = ${instruction}`);
    return `%made.${this.#count}`;
  }

  alloca(type: string, alignment: number): string {
    this.#allocas.push(`%made.${++this.#count} = alloca ${type}, align ${alignment}`);
    return `%made.${this.#count}`;
  }

  moved(space: number, base: string, bytes: string | number, type = "i32"): string {
    return this.value(`getelementptr i8, ${pointerInto(space)} ${base}, ${type} ${bytes}`);
  }

  /** Declares an intrinsic, and gives the instruction that calls it. Each operand is a type and a value. */
  calling(returns: string, name: string, operands: readonly (readonly [string, string])[]): string {
    this.outside.add(`declare ${returns} @llvm.${name}(${operands.map(([type]) => type).join(", ")})`);
    return `call ${returns} @llvm.${name}(${operands.map((operand) => operand.join(" ")).join(", ")})`;
  }

  /** Calls an intrinsic whose operands and result are all of one type. */
  intrinsic(name: string, type: string, ...operands: string[]): string {
    return this.value(
      this.calling(
        type,
        `${name}.${suffixOf(type)}`,
        operands.map((operand) => [type, operand]),
      ),
    );
  }

  /** Gives the instructions so far, and forgets them. */
  take(): string {
    const text = this.#lines.map((line) => `  ${line}`).join("\n");
    this.#lines = [];
    return text;
  }

  /** `header` is all of the first line but its brace. */
  define(header: string): string {
    return [...this.outside, `${header} {`, ...this.#allocas.map((line) => `  ${line}`), this.take(), "}"].join("\n");
  }
}
