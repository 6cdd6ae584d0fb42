// Rewrites a function's floating-point instructions, so that the switches of helpers.ts decide their arithmetic.
import { type Arithmetic, traitBit, type TraitSet } from "../arithmetic.ts";
import { listIn } from "../ir/ir.ts";
import { elementOf, isFloating, simpleType, suffixOf } from "../ir/types.ts";
import type { Writer } from "../ir/writer.ts";
import { helperCall } from "./helpers.ts";

const flags = "((?: afn| contract)*)";
const binary = (names: string): RegExp => new RegExp(`^ +(%\\S+) = (${names})${flags} (${simpleType}) (.*)$`, "gm");
const [products, sums, quotients] = ["fmul", "fadd|fsub", "fdiv"].map(binary) as [RegExp, RegExp, RegExp];

/** A sum that may be fused with a product becomes a mad. */
function withContractions(body: string, writer: Writer): string {
  const factors = new Map<string, string[]>();
  for (const [, name, , own, , operands] of body.matchAll(products))
    if (own!.includes("contract")) factors.set(name!, listIn(operands!));
  if (factors.size === 0) return body;
  return body.replace(sums, (line, name: string, operation: string, own: string, type: string, operands: string) => {
    const terms = listIn(operands);
    const place = terms.findIndex((term) => factors.has(term));
    if (place < 0 || !own.includes("contract")) return line;
    const signed = (value: string, at: number): string =>
      operation === "fsub" && at === 1 ? writer.value(`fneg ${type} ${value}`) : value;
    const [a, b] = factors.get(terms[place]!) as [string, string];
    writer.add(`${name} = ${helperCall("mad", type, signed(a, place), b, signed(terms[1 - place]!, 1 - place))}`);
    return writer.take();
  });
}

function withApproximations(body: string, { approximate = [], onlyWhereMarked }: Arithmetic): string {
  const approximates = (type: string, own: string): boolean =>
    approximate.includes(elementOf(type)) && (!onlyWhereMarked || own.includes("afn"));
  return body
    .replace(quotients, (line, name: string, _, own: string, type: string, operands: string) =>
      approximates(type, own) ? `  ${name} = ${helperCall("divide", type, ...listIn(operands))}` : line,
    )
    .replace(
      new RegExp(`call${flags}.* (${simpleType}) @llvm\\.sqrt\\.\\w+`, "g"),
      (call, own: string, type: string) =>
        approximates(type, own) ? `call ${type} @host.sqrt.${suffixOf(type)}` : call,
    );
}

/** The processor flushes the floats of these by itself. It does not do so for a function of the C library. */
const inProcessor = /^(?:host\.|llvm\.(?:sqrt|floor|ceil|trunc|rint|nearbyint|roundeven)\.)/;

const operation = new RegExp(
  `^ +(%\\S+) = (f(?:add|sub|mul|div|rem|pext|ptrunc|cmp))${flags}((?: [a-z]+)?) (${simpleType}) (.*)$`,
  "gm",
);
const call = /^ +(%\S+) = (?:\w*tail )?call (.*?)@(\S+?)\((.*)\)$/gm;
const typedValue = new RegExp(`^(${simpleType}) (.*?)(%\\S+)$`);

/**
 * Flushes operands and results where the processor will not: halves, what goes to the C library, and the floats of a
 * function of doubles, during which the processor's own flushing is off. `computes` tells the callees that count.
 */
function withFlushes(
  body: string,
  writer: Writer,
  flushed: readonly string[],
  hasDoubles: boolean,
  computes: (callee: string) => boolean,
): string {
  const flush = (type: string, value: string, isInProcessor: boolean): string =>
    value.startsWith("%") &&
    flushed.includes(elementOf(type)) &&
    (elementOf(type) === "half" || hasDoubles || !isInProcessor)
      ? writer.value(helperCall("flush", type, value))
      : value;
  const finish = (name: string, type: string, instruction: string, isInProcessor: boolean): string => {
    const result = flush(type, writer.value(instruction), isInProcessor);
    return writer.take().replace(`${result} = `, `${name} = `);
  };
  return body
    .replace(call, (line, name: string, lead: string, callee: string, operands: string) => {
      const isInProcessor = inProcessor.test(callee);
      if (!computes(callee) || (isInProcessor && !hasDoubles && !line.includes("half"))) return line;
      const passed = listIn(operands).map((operand) => {
        const [, type, attributes, value] = typedValue.exec(operand) ?? [];
        return type && isFloating(type) ? `${type} ${attributes}${flush(type, value!, isInProcessor)}` : operand;
      });
      const returned = new RegExp(`(?:^| )(${simpleType}) $`).exec(lead)?.[1] ?? "";
      return finish(name, returned, `call ${lead}@${callee}(${passed.join(", ")})`, isInProcessor);
    })
    .replace(operation, (line, name: string, opcode: string, own: string, test: string, type: string, rest: string) => {
      const isInProcessor = opcode !== "frem";
      if (isInProcessor && !hasDoubles && !line.includes("half")) return line;
      const [operands, to] = rest.split(" to ") as [string, string?];
      const passed = listIn(operands).map((operand) => flush(type, operand, isInProcessor));
      const instruction = `${opcode}${own}${test} ${type} ${passed.join(", ")}${to ? ` to ${to}` : ""}`;
      return finish(name, opcode === "fcmp" ? "" : (to ?? type), instruction, isInProcessor);
    });
}

export function withArithmetic(
  text: string,
  writer: Writer,
  arithmetic: Arithmetic,
  computes: (callee: string) => boolean,
): string {
  const hasDoubles = /^define .*\bdouble\b/m.test(text);
  const { flush = [] } = arithmetic;
  const fused = text.includes(" contract ") ? withContractions(text, writer) : text;
  const isAffected = flush.length > 0 && /\b(?:half|float)\b/.test(text);
  const isComputed = (callee: string): boolean =>
    !callee.startsWith("host.flush") && (callee.startsWith("host.") || computes(callee));
  return withApproximations(isAffected ? withFlushes(fused, writer, flush, hasDoubles, isComputed) : fused, arithmetic);
}

/** The traits that could change what a rewritten function gives. */
export function traitsNoticedBy(text: string): TraitSet {
  const tests = {
    unfused: /@host\.mad\./,
    flush: /(?:= f(?:add|sub|mul|div|rem|pext|ptrunc|cmp) .*|@host\.\w+\.\w+\()(?:float|half|<)/,
    approximate: /@host\.(?:divide|r?sqrt)\.\w*f32/,
  };
  const callsProcessor = /@llvm\.(?!fabs|copysign)[a-z]+\.\w*f32/.test(text) ? traitBit("flush") : 0;
  return (["unfused", "flush", "approximate"] as const).reduce(
    (set, trait) => set | (tests[trait].test(text) ? traitBit(trait) : 0),
    callsProcessor,
  );
}
