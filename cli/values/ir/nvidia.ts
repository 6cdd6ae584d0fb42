// Settles what NVIDIA's own compiler would settle in libdevice, as it does by default.
import { rollup } from "d3-array";

/** Subnormals are kept, and division and square root are correctly rounded. The architecture is that of our PTX. */
const reflections: Readonly<Record<string, number>> = { __CUDA_PREC_DIV: 1, __CUDA_PREC_SQRT: 1, __CUDA_ARCH: 600 };

/** Answers each call of `__nvvm_reflect`, which asks for an option by its name. */
export function withReflections(text: string): string {
  if (!text.includes("@__nvvm_reflect")) return text;
  const strings = Array.from(
    text.matchAll(/^(@\S+) = .* c"(\w+)\\00"/gm),
    ([, name, question]) => [name!, question!] as const,
  );
  const questions = new Map(strings);
  return text.replace(/= (?:tail )?call [^@\n]*@__nvvm_reflect\((.*)/g, (_, rest: string) => {
    const question = questions.get(/@[-\w$.]+/.exec(rest)?.[0] ?? "") ?? "";
    return `= add i32 0, ${reflections[question] ?? 0}`;
  });
}

/**
 * Lets the products in libdevice's functions fuse with the sums that use them. A product with several uses stays apart:
 * fused into one of them, it would be two different values, and `powf` would lose five bits.
 */
export function withContraction(text: string): string {
  return text.replace(/^define [^@\n]*@__(?:nv|internal)_[^]*?^}$/gm, (body) => {
    const mentions = rollup(body.match(/%[\w.]+/g) ?? [], ({ length }) => length, String);
    return body.replace(/(%[\w.]+) = f(mul|add|sub)(?= )/g, (instruction, name: string, operation: string) =>
      operation === "mul" && mentions.get(name)! > 2 ? instruction : `${instruction} contract`,
    );
  });
}

/** Assembly of one plain instruction becomes a call of the intrinsic of that name, which the host may know. */
export function withAssemblyAsIntrinsics(text: string): string {
  const declarations = new Set<string>();
  const assembly = /call (float|double) asm "([a-z][\w.]*) \$0(?:, ?\$\d)+;", "[=fd,]+"\((.*)\)/g;
  const changed = text.replace(assembly, (_, type: string, name: string, operands: string) => {
    const callee = `${type} @llvm.nvvm.${name}.asm`;
    declarations.add(`declare ${callee}(${operands.replace(/(float|double) [^,]*/g, "$1")})\n`);
    return `call ${callee}(${operands})`;
  });
  return changed + [...declarations].join("");
}
