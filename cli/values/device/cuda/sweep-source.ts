// Writes a job as C constants, and its references as C functions, for harness/device/sweep.h.
import { pointsInto } from "../route.ts";
import { Nodes } from "../../rules/expression.ts";
import { checkWords, type Job, mayFlush, operandWords } from "../../job.ts";

export const constantSpace = 4;

/** With fewer inputs than this many bits, compiling a sweep takes longer than screening on the host. */
const fewestBits = 17;

/** A sweep works in double, which holds only a conversion's 64-bit results. */
export function canSweep({ inputs, signature }: Job): boolean {
  return (
    inputs.kind === "exhaustive" &&
    inputs.bits >= fewestBits &&
    !pointsInto(constantSpace, signature) &&
    (signature.ruleName.startsWith("convert") || signature.results.every(({ type }) => type.bits < 64))
  );
}

const operators: Record<string, string> = {
  add: "+",
  sub: "-",
  mul: "*",
  div: "/",
  less: "<",
  atmost: "<=",
  equal: "==",
};
const exact =
  /^(argument|at|lane|number|neg|fabs|ceil|floor|rint|round|trunc|logb|ldexp|copysign|fmax|fmin|fmod|remainder|signbit|popcount|bitand|less|atmost|equal|choose)$/;
/** Rounding these to double and then to float gives what one rounding would. */
const roundedOnce = /^(add|sub|mul|div|sqrt)$/;

function operandsOf([operation, ...words]: readonly string[]): number[] {
  return operation === "number" ? [] : words.slice(operation === "argument" || operation === "at" ? 1 : 0).map(Number);
}

/** How many roundings a node's value has been through. */
function roundings(nodes: readonly string[][], index: number): number {
  const node = nodes[index - 1];
  if (!node) return 0;
  const [operation = ""] = node;
  const operands = operandsOf(node).slice(operation === "choose" ? 1 : 0);
  const counts = operands.map((operand) => roundings(nodes, operand));
  if (["choose", "fmin", "fmax"].includes(operation)) return Math.max(...counts);
  const halves = operation === "div" && nodes[operands[1]! - 1]!.join(" ") === "number 2";
  const own = exact.test(operation) || halves ? 0 : roundedOnce.test(operation) ? 1 : Infinity;
  return counts.reduce((sum, count) => sum + count, own);
}

function numberText(text: string): string {
  return { inf: "INF", nan: "NOT_A_NUMBER" }[text] ?? (/^-?\d+$/.test(text) ? `${text}.0` : text);
}

function nodeText(node: readonly string[], entry: string, { signature }: Job): string {
  const [operation = "", word = ""] = node;
  const [a, b, c] = operandsOf(node).map((operand) => `${entry}_node${operand}(point)`);
  const lanes = signature.arguments[Number(word)]?.type.lanes;
  const special: Record<string, string> = {
    number: numberText(word),
    pi: "PI",
    lane: "point->lane",
    argument: `point->arguments[${word}][point->lane % ${lanes}]`,
    at: `lane_of(point, ${word}, ${lanes}, ${a})`,
    neg: `-${a}`,
    signbit: `bits_of(${a}) >> 63`,
    popcount: `__builtin_popcountll((uint64_t)${a})`,
    narrow: `narrowed((Type){FLOATING, ${signature.results[0]!.type.bits}}, ${a})`,
    bitand: `(uint64_t)${a} & (uint64_t)${b}`,
    choose: `${a} != 0 ? ${b} : ${c}`,
  };
  return (
    special[operation] ??
    (operators[operation]
      ? `${a} ${operators[operation]} ${b}`
      : `estimate_${operation}(${[a, b, c].filter(Boolean).join(", ")})`)
  );
}

const operandText = ([kind, bits, ...rest]: readonly (number | string)[]): string =>
  `{{${kind}, ${bits}}, ${rest.slice(0, 4).join(", ")}}`;

/** Defines `ENTRY_thread`, which calls `ENTRY_one`; cli/values/device/kernels.ts writes that, and the kernel. */
export function sweepSource(job: Job, entry: string): string {
  const { signature } = job;
  const table = new Nodes();
  // The words are in the order of a `Check`, in which nodes are counted from 0.
  const checks = signature.results.map((result) => checkWords(job, result, table));
  const nodes = table.lines.map((line) => line.split(" "));
  const checkTexts = checks.map((words) => {
    const [position, isGuarded, ...rest] = words.slice(6);
    const fields = [position, isGuarded, ...rest.slice(0, 5).map((node) => Number(node) - 1), ...rest.slice(5)];
    return `{${operandText(words)}, ${fields.join(", ").replace("Infinity", "INF")}}`;
  });
  const operands = signature.arguments.map((operand) => operandWords(operand, signature));
  const isSharp = checks.map((words) => words.slice(8, 10).every((node) => roundings(nodes, Number(node)) <= 1));
  const roots = new Set(checks.flatMap((words) => words.slice(8, 13).map(Number)).filter(Boolean));
  return `#include "sweep.h"
${nodes.map((node, index) => `INLINE double ${entry}_node${index + 1}(const Point *point) { return ${nodeText(node, entry, job)}; }`).join("\n")}
INLINE double ${entry}_evaluate(int node, const Point *point) {
${[...roots].map((node) => `  if (node == ${node - 1}) return ${entry}_node${node}(point);`).join("\n")}
  return 0;
}
void ${entry}_one(void *first, void *second, void *third, void *returned, void *scratch);
static const Sweep ${entry}_sweep = {
  {.inputs = {.count = ${operands.length}, .arguments = {${operands.map(operandText).join(", ")}}},
   .positions = {${operands.map((words) => words[6]).join(", ")}},
   .is_raw = ${signature.rule.for === "bits"}, .may_flush = ${mayFlush(job)}, .reads_other_lanes = ${nodes.some(([operation]) => operation === "at")},
   .check_count = ${checks.length}, .checks = {${checkTexts.join(", ")}}},
  {${isSharp.join(", ")}}, ${entry}_evaluate, ${entry}_one};
void ${entry}_thread(Swept *swept, unsigned char *scratch, uint32_t first, uint32_t calls, uint32_t group, uint32_t thread) {
  sweep_thread(&${entry}_sweep, swept, scratch, first, calls, group, thread);
}
`;
}
