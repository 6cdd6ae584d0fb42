// The builtins that libraries import too often for them to be worked out from their rules, written as instructions.
import { leadingType, type Signature } from "../rules/signature.ts";
import type { IrFunction } from "./ir.ts";
import { replaced, type Supplied } from "./supply.ts";
import { asIntegers, bitsOf, isFloating, lanesOf, splat, suffixOf, withElement } from "./types.ts";
import type { Writer } from "./writer.ts";

/** These have a helper of host/helpers.ts in their place. */
const helpers: Readonly<Record<string, string>> = {
  ...{ fma: "fma", mad: "mad", sqrt: "sqrt", rsqrt: "rsqrt" },
  ...{ fmin: "minnum", fmax: "maxnum", clz: "clz" },
};

interface Context {
  readonly writer: Writer;
  /** Of the first parameter, and of the result. */
  readonly type: string;
  readonly returns: string;
  /** `s` or `u` for integers, as LLVM's names have it. */
  readonly sign: string;
  readonly isResultSigned: boolean;
}

type Write = (context: Context, operands: [string, string, string]) => string;

const intrinsic =
  (name: string): Write =>
  ({ writer, type, sign }, operands) =>
    writer.intrinsic(name.replace("?", sign), type, ...operands);

/** A comparison gives 1 for a scalar, and -1 for a lane. */
const truth = ({ writer, type, returns }: Context, test: string): string =>
  writer.value(`${lanesOf(type) > 1 ? "sext" : "zext"} ${withElement(type, "i1")} ${writer.value(test)} to ${returns}`);

const extreme =
  (which: "min" | "max"): Write =>
  ({ writer, type, sign }, [a, b]) =>
    isFloating(type)
      ? writer.value(`call ${type} @host.${which}num.${suffixOf(type)}(${type} ${a}, ${type} ${b})`)
      : writer.intrinsic(sign + which, type, a, b);

const widened = ({ writer, type, sign }: Context, value: string, wide: string): string =>
  writer.value(`${sign === "s" ? "sext" : "zext"} ${type} ${value} to ${wide}`);

const converted: Write = ({ writer, type, returns, sign, isResultSigned }, [a]) => {
  if (type === returns) return a;
  const narrows = bitsOf(returns) < bitsOf(type);
  const ofFloat = isFloating(returns) ? (narrows ? "fptrunc" : "fpext") : `fpto${isResultSigned ? "s" : "u"}i`;
  const ofInteger = isFloating(returns) ? `${sign}itofp` : narrows ? "trunc" : sign === "s" ? "sext" : "zext";
  return writer.value(`${isFloating(type) ? ofFloat : ofInteger} ${type} ${a} to ${returns}`);
};

const writers: Readonly<Record<string, Write>> = {
  ...Object.fromEntries("fabs floor ceil trunc rint round copysign".split(" ").map((name) => [name, intrinsic(name)])),
  popcount: intrinsic("ctpop"),
  add_sat: intrinsic("?add.sat"),
  sub_sat: intrinsic("?sub.sat"),
  min: extreme("min"),
  max: extreme("max"),
  convert: converted,
  clamp: (context, [a, low, high]) => extreme("min")(context, [extreme("max")(context, [a, low, ""]), high, ""]),
  abs: ({ writer, type, sign }, [a]) =>
    sign === "u" ? a : writer.intrinsic("smax", type, a, writer.value(`sub ${type} zeroinitializer, ${a}`)),
  mul24: ({ writer, type }, [a, b]) => writer.value(`mul ${type} ${a}, ${b}`),
  mad24: ({ writer, type }, [a, b, c]) => writer.value(`add ${type} ${writer.value(`mul ${type} ${a}, ${b}`)}, ${c}`),
  mul_hi: (context, [a, b]) => {
    const { writer, type } = context;
    const wide = withElement(type, `i${2 * bitsOf(type)}`);
    const product = writer.value(`mul ${wide} ${widened(context, a, wide)}, ${widened(context, b, wide)}`);
    return writer.value(
      `trunc ${wide} ${writer.value(`lshr ${wide} ${product}, ${splat(wide, bitsOf(type))}`)} to ${type}`,
    );
  },
  upsample: ({ writer, type, returns }, operands) => {
    const [high, low] = operands.map((each) => writer.value(`zext ${type} ${each} to ${returns}`));
    return writer.value(
      `or ${returns} ${writer.value(`shl ${returns} ${high}, ${splat(returns, bitsOf(type))}`)}, ${low}`,
    );
  },
  isnan: (context, [a]) => truth(context, `fcmp uno ${context.type} ${a}, ${a}`),
  isinf: (context, [a]) => {
    const { writer, type } = context;
    const infinity = splat(type, bitsOf(type) === 16 ? "0xH7C00" : "0x7FF0000000000000");
    return truth(context, `fcmp oeq ${type} ${writer.intrinsic("fabs", type, a)}, ${infinity}`);
  },
  select: ({ writer, type }, [a, b, mask]) => {
    const test = writer.value(`icmp ${lanesOf(type) > 1 ? "slt" : "ne"} ${asIntegers(type)} ${mask}, zeroinitializer`);
    return writer.value(`select ${withElement(type, "i1")} ${test}, ${type} ${b}, ${type} ${a}`);
  },
};

/** Gives undefined for a builtin that is not here, and for an overload that mixes vectors and scalars. */
export function quickBuiltin(own: IrFunction, signature: Signature): Pick<Supplied, "text" | "renamed"> | undefined {
  const { ruleName, rounding, results } = signature;
  const [type, returns] = [own.parameters[0]!.type, own.returns.type];
  if (rounding || own.parameters.some((parameter) => lanesOf(parameter.type) !== lanesOf(returns))) return undefined;
  if (Object.hasOwn(helpers, ruleName)) return { renamed: `host.${helpers[ruleName]}.${suffixOf(type)}` };
  if (!Object.hasOwn(writers, ruleName)) return undefined;
  const [sign, isResultSigned] = [
    leadingType(signature).kind === "signed" ? "s" : "u",
    results[0]!.type.kind === "signed",
  ];
  return replaced(own, (writer, operands) =>
    writers[ruleName]!({ writer, type, returns, sign, isResultSigned }, operands as [string, string, string]),
  );
}
