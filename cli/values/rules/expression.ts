// Turns the expressions of a rule into the nodes that the harness evaluates (harness/job.h).
import jsep from "jsep";
import memoize from "memoize";
import { errorMessage, InputError } from "../../support/errors.ts";
import { suggestion } from "../../support/suggest.ts";
import { table } from "./table.ts";

const unary =
  "acos acosh asin asinh atan atanh cbrt cos cosh erf erfc exp exp2 exp10 expm1 log log2 log10 log1p sin sinh sqrt " +
  "tan tanh tgamma lgamma logb fabs ceil floor rint round trunc signbit popcount reverse narrow";
const binary = "atan2 pow hypot fmod remainder copysign fmax fmin ldexp";
const arities = new Map(
  [unary, binary, "fma"].flatMap((names, index) => names.split(" ").map((name) => [name, index + 1] as const)),
);
const operators: Record<string, string> = {
  "+": "add",
  "-": "sub",
  "*": "mul",
  "/": "div",
  "<": "less",
  "<=": "atmost",
  "==": "equal",
  "&": "bitand",
};
export const argumentNames = ["x", "y", "z", "w"];
const folds: Record<string, string> = { sum: "add", largest: "fmax" };

const definitions = new Map(
  Object.entries(table.definitions).map(([head, body]) => {
    const [name, ...parameters] = head.match(/\w+/g)!;
    return [name, { parameters, body }];
  }),
);
const parse = memoize((text: string) => jsep(text));

export interface Context {
  /** For x, y, z and w, the index among the job's arguments. */
  readonly arguments: readonly number[];
  /** Numbers as C reads them. */
  readonly constants: Readonly<Record<string, string>>;
  /** The lanes that `sum` and `largest` go over. */
  readonly lanes: number;
  /** The function that `rounded` stands for, if it does anything. */
  readonly rounded?: string;
}

/** Nodes are counted from 1. Inside a fold, `lane` is the lane in hand. */
type Emit = (lane: number | undefined) => number;
type Scope = ReadonlyMap<string, Emit>;

/** One step of an expression: a `Node` of harness/job.h. */
export interface ExpressionNode {
  readonly operation: string;
  /** For `argument` and `at`: the index among the job's arguments. */
  readonly argument?: number;
  /** For `number`: its text as C reads it. */
  readonly number?: string;
  /** The numbers of earlier nodes. */
  readonly operands: readonly number[];
}

export function nodeText({ operation, argument, number, operands }: ExpressionNode): string {
  return [operation, argument ?? [], number ?? [], operands].flat().join(" ");
}

/** The nodes of all of a job's expressions. Equal parts share one node. */
export class Nodes {
  /** Each comes after its operands. */
  readonly all: ExpressionNode[] = [];
  readonly #indices = new Map<string, number>();

  /** Gives the number of the expression's last node, or 0 if there is no expression. */
  add(text: string | undefined, context: Context): number {
    if (text === undefined) return 0;
    try {
      return this.#emit(parse(text), context, new Map(), undefined);
    } catch (error) {
      throw new InputError(`cannot read the expression '${text}': ${errorMessage(error)}`);
    }
  }

  /** Whether a result's lane depends on other lanes of the arguments. */
  get readsOtherLanes(): boolean {
    return this.all.some(({ operation }) => operation === "at");
  }

  #numbered(node: ExpressionNode): number {
    const text = nodeText(node);
    if (!this.#indices.has(text)) this.#indices.set(text, this.all.push(node));
    return this.#indices.get(text)!;
  }

  #node(operation: string, ...operands: number[]): number {
    return this.#numbered({ operation, operands });
  }

  #number(value: string | number): number {
    return this.#numbered({ operation: "number", number: String(value), operands: [] });
  }

  #lane(argument: number, lane: number): number {
    return this.#numbered({ operation: "at", argument, operands: [lane] });
  }

  #argument(name: string, context: Context): number | undefined {
    return context.arguments[argumentNames.indexOf(name)];
  }

  #name(name: string, context: Context, lane: number | undefined): number {
    const argument = this.#argument(name, context);
    if (argument !== undefined)
      return lane === undefined
        ? this.#numbered({ operation: "argument", argument, operands: [] })
        : this.#lane(argument, this.#number(lane));
    if (name === "pi" || name === "lane") return this.#node(name);
    if (Object.hasOwn(context.constants, name)) return this.#number(context.constants[name]!);
    const known = [
      ...argumentNames.slice(0, context.arguments.length),
      "pi",
      "lane",
      ...Object.keys(context.constants),
    ];
    throw new Error(`unknown name '${name}'; expected one of: ${known.join(", ")}`);
  }

  #binary(operator: string, left: number, right: number): number {
    const not = (node: number): number => this.#node("equal", node, this.#number(0));
    if (operator === ">" || operator === ">=") return this.#binary(operator.replace(">", "<"), right, left);
    if (operator === "!=") return not(this.#node("equal", left, right));
    if (operator === "&&") return this.#node("choose", left, right, left);
    if (operator === "||") return this.#node("choose", left, this.#number(1), right);
    if (!operators[operator]) throw new Error(`unknown operator '${operator}'`);
    return this.#node(operators[operator], left, right);
  }

  #call(name: string, given: readonly Emit[], context: Context, lane: number | undefined): number {
    const definition = definitions.get(name);
    const arity =
      definition?.parameters.length ?? (name === "rounded" || Object.hasOwn(folds, name) ? 1 : arities.get(name));
    if (arity === undefined)
      throw new Error(
        `unknown function '${name}'${suggestion(name, [...arities.keys(), ...definitions.keys(), ...Object.keys(folds)])}`,
      );
    if (given.length !== arity) throw new Error(`'${name}' takes ${arity} ${arity === 1 ? "argument" : "arguments"}`);
    if (definition)
      return this.#emit(
        parse(definition.body),
        context,
        new Map(definition.parameters.map((each, index) => [each, given[index]!])),
        lane,
      );
    if (Object.hasOwn(folds, name))
      return Array.from({ length: context.lanes }, (_, each) => given[0]!(each)).reduce((a, b) =>
        this.#node(folds[name]!, a, b),
      );
    const operation = name === "rounded" ? context.rounded : name;
    const operands = given.map((emit) => emit(lane));
    return operation ? this.#node(operation, ...operands) : operands[0]!;
  }

  #emit(expression: jsep.Expression, context: Context, scope: Scope, lane: number | undefined): number {
    const node = expression as jsep.CoreExpression;
    const emit = (part: jsep.Expression, at = lane): number => this.#emit(part, context, scope, at);
    if (node.type === "Literal" && typeof node.value === "number" && node.raw.length < 60)
      return this.#number(node.raw);
    if (node.type === "Identifier") return scope.get(node.name)?.(lane) ?? this.#name(node.name, context, lane);
    if (node.type === "BinaryExpression") return this.#binary(node.operator, emit(node.left), emit(node.right));
    if (node.type === "ConditionalExpression")
      return this.#node("choose", emit(node.test), emit(node.consequent), emit(node.alternate));
    if (node.type === "UnaryExpression" && node.operator === "-") return this.#node("neg", emit(node.argument));
    if (node.type === "UnaryExpression" && node.operator === "!")
      return this.#binary("==", emit(node.argument), this.#number(0));
    if (node.type === "CallExpression" && node.callee.type === "Identifier")
      return this.#call(
        node.callee.name as string,
        node.arguments.map((part) => (at) => this.#emit(part, context, scope, at)),
        context,
        lane,
      );
    const indexed =
      node.type === "MemberExpression" && node.computed
        ? this.#argument(node.object.name as string, context)
        : undefined;
    if (indexed !== undefined) return this.#lane(indexed, emit((node as jsep.MemberExpression).property));
    throw new Error("expected numbers, names, calls, C's operators, or a lane such as x[0]");
  }
}
