// Writes a job as C constants, and its references as C functions, for harness/device/sweep.h.
import { type Check, checkOf, flushableWidths, type Job, kindNumber, layoutOf, type OperandLayout } from "../../job.ts";
import { type ExpressionNode, Nodes } from "../../rules/expression.ts";
import { pointsInto } from "../route.ts";

export const constantSpace = 4;

/** With fewer inputs than this, compiling a sweep takes longer than screening on the host. */
const fewestInputs = 2 ** 17;

/** A sweep works in double, which holds only a conversion's 64-bit results. */
export function canSweep({ inputs, signature }: Job): boolean {
  return (
    inputs.kind === "exhaustive" &&
    inputs.count >= fewestInputs &&
    !inputs.ranges?.some(Boolean) &&
    !signature.rule.shape &&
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
  /^(argument|at|lane|number|neg|fabs|ceil|floor|rint|round|trunc|logb|ldexp|copysign|fmax|fmin|fmod|remainder|signbit|popcount|reverse|bitand|less|atmost|equal|choose)$/;
/** Rounding these to double and then to float gives what one rounding would. */
const roundedOnce = /^(add|sub|mul|div|sqrt)$/;

/** How many roundings a node's value has been through. */
function roundings(nodes: readonly ExpressionNode[], number: number): number {
  const node = nodes[number - 1];
  if (!node) return 0;
  const { operation } = node;
  // The condition of a choice is no part of its value.
  const operands = operation === "choose" ? node.operands.slice(1) : node.operands;
  const counts = operands.map((operand) => roundings(nodes, operand));
  if (["choose", "fmin", "fmax"].includes(operation)) return Math.max(...counts);
  const halves = operation === "div" && nodes[operands[1]! - 1]!.number === "2";
  const own = exact.test(operation) || halves ? 0 : roundedOnce.test(operation) ? 1 : Infinity;
  return counts.reduce((sum, count) => sum + count, own);
}

function numberText(text: string): string {
  return { inf: "INF", nan: "NOT_A_NUMBER" }[text] ?? (/^-?\d+$/.test(text) ? `${text}.0` : text);
}

function nodeSource(
  { operation, argument = 0, number = "", operands }: ExpressionNode,
  entry: string,
  { signature }: Job,
): string {
  const [a, b, c] = operands.map((operand) => `${entry}_node${operand}(point)`);
  const lanes = signature.arguments[argument]?.type.lanes;
  const special: Record<string, string> = {
    number: numberText(number),
    pi: "PI",
    lane: "point->lane",
    argument: `point->arguments[${argument}][point->lane % ${lanes}]`,
    at: `lane_of(point, ${argument}, ${lanes}, ${a})`,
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

function operandSource({ type, stride, skew, limit, extent }: OperandLayout): string {
  return `{.type = {${kindNumber(type)}, ${type.bits}}, .lanes = ${type.lanes}, .stride = ${stride}, .skew = ${skew}, .limit = ${limit}, .extent = ${extent}}`;
}

function checkSource(check: Check): string {
  // C counts nodes from 0.
  const fields = {
    operand: operandSource(check.layout),
    ...Object.fromEntries(Object.entries(check.nodes).map(([name, node]) => [name, node - 1])),
    bound: Number.isFinite(check.bound) ? check.bound : "INF",
    rounding: check.rounding,
    has_signed_zero: check.hasSignedZero,
    is_quiet: check.isQuiet,
    modulus: check.modulus,
  };
  return `{${Object.entries(fields)
    .map(([name, value]) => `.${name} = ${value}`)
    .join(", ")}}`;
}

/** Defines `ENTRY_thread`, which calls `ENTRY_one`; cli/values/device/kernels.ts writes that, and the kernel. */
export function sweepSource(job: Job, entry: string): string {
  const { signature } = job;
  const table = new Nodes();
  const checks = signature.results.map((result) => checkOf(job, result, table));
  const nodes = table.all;
  const operands = signature.arguments.map((operand) => layoutOf(operand, signature));
  const isSharp = checks.map(({ nodes: { reference, alternative } }) =>
    [reference, alternative].every((node) => roundings(nodes, node) <= 1),
  );
  const roots = new Set(checks.flatMap((check) => Object.values(check.nodes)).filter(Boolean));
  return `#include "sweep.h"
${nodes.map((node, index) => `INLINE double ${entry}_node${index + 1}(const Point *point) { return ${nodeSource(node, entry, job)}; }`).join("\n")}
INLINE double ${entry}_evaluate(int node, const Point *point) {
${[...roots].map((node) => `  if (node == ${node - 1}) return ${entry}_node${node}(point);`).join("\n")}
  return 0;
}
void ${entry}_one(unsigned char *slots, void *scratch);
static const Sweep ${entry}_sweep = {
  {.inputs = {.count = ${operands.length}, .arguments = {${operands.map(operandSource).join(", ")}}},
   .is_raw = ${signature.rule.for === "bits"}, .flushable = ${flushableWidths(job)}, .flush_keeps_sign = ${signature.rule.flushKeepsSign === true},
   .reads_other_lanes = ${table.readsOtherLanes},
   .check_count = ${checks.length}, .checks = {${checks.map(checkSource).join(", ")}}},
  {${isSharp.join(", ")}}, ${entry}_evaluate, ${entry}_one};
void ${entry}_thread(Swept *swept, unsigned char *scratch, uint32_t first, uint32_t calls, uint32_t group, uint32_t thread) {
  sweep_thread(&${entry}_sweep, swept, scratch, first, calls, group, thread);
}
`;
}
