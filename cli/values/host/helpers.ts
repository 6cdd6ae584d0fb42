// The functions through which builtins on the host meet another arithmetic. Each is named `host.OPERATION.TYPE`, and
// reads switches that harness/call.c sets before a pass, so that one compile serves every arithmetic.
import { type Arithmetic, type Trait, traitBit } from "../arithmetic.ts";
import {
  asIntegers,
  bitsOf,
  elementOf,
  isFloating,
  splat,
  suffixOf,
  typeWithSuffix,
  withElement,
} from "../ir/types.ts";
import { Writer } from "../ir/writer.ts";
import { workItem } from "../rules/work-item.ts";

export const switchesText = [
  "@host_traits = protected global i8 0",
  // Every undefined value is read from here.
  "@host_junk = protected global [128 x i8] zeroinitializer, align 128",
  `@host_item = internal global i64 ${workItem.items - 1}`,
].join("\n");

export const helperCall = (operation: string, type: string, ...operands: string[]): string =>
  `call ${type} @host.${operation}.${suffixOf(type)}(${operands.map((operand) => `${type} ${operand}`).join(", ")})`;

class Helper extends Writer {
  readonly type: string;
  readonly #arithmetic: Arithmetic;

  constructor(type: string, arithmetic: Arithmetic) {
    super();
    this.type = type;
    this.#arithmetic = arithmetic;
  }

  /** Returns what `write` gives while the trait is on. It writes nothing if this type never has the trait. */
  under(trait: Trait, write: () => string): void {
    if (!this.#arithmetic[trait]?.includes(elementOf(this.type))) return;
    const bit = this.value(`and i8 ${this.value("load i8, ptr @host_traits")}, ${traitBit(trait)}`);
    this.add(`br i1 ${this.value(`icmp ne i8 ${bit}, 0`)}, label %on, label %off`, "on:");
    this.add(`ret ${this.type} ${write()}`, "off:");
  }

  get wide(): string {
    return withElement(this.type, "double");
  }

  widened(value: string): string {
    return this.type === this.wide ? value : this.value(`fpext ${this.type} ${value} to ${this.wide}`);
  }

  narrowed(value: string): string {
    return this.type === this.wide ? value : this.value(`fptrunc ${this.wide} ${value} to ${this.type}`);
  }

  /** `operation` takes a value and a constant, both of the type. */
  withConstant(operation: string, type: string, value: string, constant: bigint | string): string {
    return this.value(`${operation} ${type} ${value}, ${splat(type, constant)}`);
  }

  chosen(type: string, test: string, yes: string, no: string): string {
    return this.value(`select ${withElement(type, "i1")} ${test}, ${type} ${yes}, ${type} ${no}`);
  }

  /** Of the two numbers of 24 bits beside a double, the one that is further away. One that has 24 bits stays as it is. */
  misrounded(value: string): string {
    const integer = asIntegers(this.wide);
    const step = 1n << 29n;
    const bits = this.value(`bitcast ${this.wide} ${value} to ${integer}`);
    const [rest, cut] = [step - 1n, -step].map((mask) => this.withConstant("and", integer, bits, mask)) as [
      string,
      string,
    ];
    const isJustAbove = this.withConstant("icmp ult", integer, this.withConstant("sub", integer, rest, 1n), step / 2n);
    const far = this.chosen(integer, isJustAbove, this.withConstant("add", integer, cut, step), cut);
    return this.value(`bitcast ${integer} ${far} to ${this.wide}`);
  }

  reciprocal(value: string): string {
    return this.value(`fdiv ${this.wide} ${splat(this.wide, "1.0")}, ${value}`);
  }

  reciprocalRoot(value: string): string {
    return this.reciprocal(this.intrinsic("sqrt", this.wide, this.widened(value)));
  }

  flushed(value: string): string {
    const [integer, width] = [asIntegers(this.type), BigInt(bitsOf(this.type))];
    const sign = -(1n << (width - 1n));
    const bits = this.value(`bitcast ${this.type} ${value} to ${integer}`);
    const exponent = this.withConstant("and", integer, bits, -sign - (width === 16n ? 1n << 10n : 1n << 23n));
    const isTiny = this.withConstant("icmp eq", integer, exponent, 0n);
    return this.value(
      `bitcast ${integer} ${this.chosen(integer, isTiny, this.withConstant("and", integer, bits, sign), bits)} to ${this.type}`,
    );
  }

  /** LLVM would work out the fma of halves in float, and so round twice. */
  fused(): string {
    if (elementOf(this.type) !== "half") return this.intrinsic("fma", this.type, "%a", "%b", "%c");
    return this.narrowed(this.intrinsic("fma", this.wide, ...["%a", "%b", "%c"].map((each) => this.widened(each))));
  }

  /** LLVM 15 cannot compile the minimum or maximum of vectors of halves for x86, so those go through float. */
  extreme(operation: "minnum" | "maxnum", operands: readonly string[]): string {
    const { type } = this;
    if (elementOf(type) !== "half") return this.intrinsic(operation, type, ...operands);
    const floats = withElement(type, "float");
    const extended = operands.map((each) => this.value(`fpext ${type} ${each} to ${floats}`));
    return this.value(`fptrunc ${floats} ${this.intrinsic(operation, floats, ...extended)} to ${type}`);
  }

  /** GPUs take -0 to be less than +0, whereas the host gives whichever comes first. */
  withOrderedZeros(operation: "minnum" | "maxnum"): string {
    const { type } = this;
    const integer = asIntegers(type);
    const [x, y] = ["%a", "%b"].map((each) => this.value(helperCall("flush", type, each))) as [string, string];
    const [a, b] = [x, y].map((each) => this.value(`bitcast ${type} ${each} to ${integer}`));
    const tie = this.value(
      `bitcast ${integer} ${this.value(`${operation === "maxnum" ? "and" : "or"} ${integer} ${a}, ${b}`)} to ${type}`,
    );
    return this.chosen(type, this.value(`fcmp oeq ${type} ${x}, ${y}`), tie, this.extreme(operation, [x, y]));
  }
}

/** For each operation, its number of operands and what writes it. That gives the value in the plain arithmetic. */
const operations: Readonly<Record<string, readonly [number, (helper: Helper) => string]>> = {
  fma: [3, (helper) => helper.fused()],
  mad: [
    3,
    (helper) => {
      const { type } = helper;
      const product = (): string => helper.value(`fmul ${type} %a, %b`);
      const flushedIfHalf = (value: string): string =>
        bitsOf(type) === 16 ? helper.value(helperCall("flush", type, value)) : value;
      helper.under("unfused", () => helper.value(`fadd ${type} ${flushedIfHalf(product())}, %c`));
      return helper.fused();
    },
  ],
  // The reciprocal is kept in double, since GPUs scale a divisor whose reciprocal would leave the range of floats.
  divide: [
    2,
    (helper) => {
      const reciprocal = (): string => helper.misrounded(helper.reciprocal(helper.widened("%b")));
      helper.under("approximate", () =>
        helper.narrowed(helper.value(`fmul ${helper.wide} ${helper.widened("%a")}, ${reciprocal()}`)),
      );
      return helper.value(`fdiv ${helper.type} %a, %b`);
    },
  ],
  rsqrt: [
    1,
    (helper) => {
      helper.under("approximate", () => helper.narrowed(helper.misrounded(helper.reciprocalRoot("%a"))));
      return helper.narrowed(helper.reciprocalRoot("%a"));
    },
  ],
  sqrt: [
    1,
    (helper) => {
      const { type, wide } = helper;
      const exact = helper.intrinsic("sqrt", type, "%a");
      helper.under("approximate", () => {
        const root = helper.narrowed(
          helper.value(`fmul ${wide} ${helper.widened("%a")}, ${helper.misrounded(helper.reciprocalRoot("%a"))}`),
        );
        // The product is NaN for zero and for infinity.
        return helper.chosen(type, helper.value(`fcmp ord ${type} ${root}, ${root}`), root, exact);
      });
      return exact;
    },
  ],
  flush: [1, (helper) => (helper.under("flush", () => helper.flushed("%a")), "%a")],
  flushAlways: [1, (helper) => helper.flushed("%a")],
  minnum: [2, (helper) => helper.withOrderedZeros("minnum")],
  maxnum: [2, (helper) => helper.withOrderedZeros("maxnum")],
  clz: [
    1,
    (helper) =>
      helper.value(
        helper.calling(helper.type, `ctlz.${suffixOf(helper.type)}`, [
          [helper.type, "%a"],
          ["i1", "false"],
        ]),
      ),
  ],
};

/** Defines the helpers that a module's text calls, and those that they call. */
export function helpersFor(module: string, arithmetic: Arithmetic): string {
  const namesIn = (text: string): string[] => text.match(/(?<=@)host\.\w+\.\w+/g) ?? [];
  const names = new Set(namesIn(module));
  const texts: string[] = [];
  for (const name of names) {
    const [, operation, suffix] = name.split(".") as [string, string, string];
    const helper = new Helper(typeWithSuffix(suffix), isFloating(typeWithSuffix(suffix)) ? arithmetic : {});
    const [count, write] = operations[operation]!;
    helper.add(`ret ${helper.type} ${write(helper)}`);
    const parameters = ["%a", "%b", "%c"].slice(0, count).map((each) => `${helper.type} ${each}`);
    texts.push(helper.define(`define internal ${helper.type} @${name}(${parameters.join(", ")}) nounwind`));
    for (const used of namesIn(texts.at(-1)!)) names.add(used);
  }
  return texts.join("\n");
}
