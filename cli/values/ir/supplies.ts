// What the host gives in place of the intrinsics and imports of another target.
import { familyOf } from "../../formats/demangle.ts";
import type { IrFunction, IrSymbol } from "./ir.ts";
import type { RetargetRequest } from "./request.ts";

export type Supply =
  | { readonly lacking: string }
  | {
      readonly text: string;
      /** The name by which a report says that a builtin delegates to it. Undefined if calling it never counts as delegating. */
      readonly shown?: string;
      readonly isExact: boolean;
      /** The name that calls must use, if the replacement cannot have the original one. */
      readonly renamed?: string;
    };

const inexact =
  "a?(?:sin|cos|tan)h?|atan2|sincos(?:pi)?|exp(?:2|10|m1)?|log(?:2|10|1p)?|powi?|cbrt|erfc?|hypot|[lt]gamma";
const exact =
  "fabs|floor|ceil|trunc|rint|round|sqrt|fma|fmin|fmax|fdim|fmod|copysign|ldexp|frexp|modf|remainder|remquo|nextafter|i?logb";
const inexactName = new RegExp(`^(?:llvm\\.)?(?:${inexact})(?:f?$|\\.)`);
const mathFunction = new RegExp(`^(?:${inexact}|${exact})f?$`);
const ofDevice = /^llvm\.(?:amdgcn|r600|nvvm|spv|dx|genx)\./;
/** Bookkeeping, and the optimiser's spelling of the library's own loads, stores and integer comparisons. */
const bookkeeping = /^llvm\.(?:lifetime|assume|expect|donothing|mem|[su]m(?:in|ax)\.|abs\.)/;

/** These are called too often to be worked out from the table. */
const quick: Record<string, string> = {
  ...Object.fromEntries(
    ["fabs", "floor", "ceil", "trunc", "rint", "sqrt", "fma", "copysign"].map((name) => [name, name]),
  ),
  mad: "fmuladd",
};

const define = ({ returns, parameters }: IrFunction, name: string, lines: readonly string[]): string =>
  `define internal ${returns.passed} @${name}(${parameters.map(({ passed }, index) => `${passed} %a${index}`).join(", ")}) nounwind {\n${lines.join("\n")}\n}`;

const suffixOf = (type: string): string =>
  type
    .replace(/<(\d+) x (\w+)>/, "v$1$2")
    .replace("half", "f16")
    .replace("float", "f32")
    .replace("double", "f64");

function intrinsicCall(
  operation: string,
  type: string,
  operands: readonly string[],
): { call: string; declaration: string } {
  const name = `${type} @llvm.${operation}.${suffixOf(type)}`;
  return {
    call: `call ${name}(${operands.map((operand) => `${type} ${operand}`).join(", ")})`,
    declaration: `declare ${name}(${operands.map(() => type).join(", ")})`,
  };
}

/** Turns each conversion to an integer into one that saturates. */
export function withSaturation(text: string): string {
  const declarations = new Set<string>();
  const conversion = /= (fpto[su]i) (<\d+ x \w+>|\w+) (%[\w.]+) to (.+)$/gm;
  const changed = text.replace(conversion, (_, operation: string, from: string, value: string, to: string) => {
    const name = `${to} @llvm.${operation}.sat.${suffixOf(to)}.${suffixOf(from)}`;
    declarations.add(`declare ${name}(${from})\n`);
    return `= call ${name}(${from} ${value})`;
  });
  return changed + [...declarations].join("");
}

/** GPUs take -0 to be less than +0, whereas the host gives whichever comes first. */
function withOrderedZeros(own: IrFunction, name: string, isMaximum: boolean): string {
  const { type } = own.returns;
  const bits = type.replace("half", "i16").replace("float", "i32").replace("double", "i64");
  const { call, declaration } = intrinsicCall(isMaximum ? "maxnum" : "minnum", type, ["%a0", "%a1"]);
  const lines = [
    ...[0, 1].map((index) => `%b${index} = bitcast ${type} %a${index} to ${bits}`),
    ...[`%b = ${isMaximum ? "and" : "or"} ${bits} %b0, %b1`, `%tie = bitcast ${bits} %b to ${type}`],
    ...[`%equal = fcmp oeq ${type} %a0, %a1`, `%other = ${call}`],
    ...[`%r = select ${bits.replace(/i\d+/, "i1")} %equal, ${type} %tie, ${type} %other`, `ret ${type} %r`],
  ];
  return `${declaration}\n${define(own, name, lines)}`;
}

/** LLVM would work out half's fma in float, and so round twice. */
function byIntrinsic(own: IrFunction, name: string, operation: string): string {
  const { type } = own.returns;
  const wide = operation.startsWith("fm") ? type.replace("half", "double") : type;
  const widens = wide !== type;
  const { call, declaration } = intrinsicCall(
    operation,
    wide,
    own.parameters.map((_, index) => `%${widens ? "w" : "a"}${index}`),
  );
  const lines = widens
    ? [
        ...own.parameters.map((_, index) => `%w${index} = fpext ${type} %a${index} to ${wide}`),
        `%w = ${call}`,
        `%r = fptrunc ${wide} %w to ${type}`,
      ]
    : [`%r = ${call}`];
  return `${declaration}\n${define(own, name, [...lines, `ret ${type} %r`])}`;
}

/** Calls `supply` in harness/supply.c. */
function byReference(own: IrFunction, job: string): string {
  const { name, returns, parameters } = own;
  const slots = [0, 1, 2].map((index) =>
    !parameters[index] ? "ptr null" : parameters[index].type === "ptr" ? `ptr %a${index}` : `ptr %s${index}`,
  );
  const stores = parameters.flatMap(({ type }, index) =>
    type === "ptr" ? [] : [`%s${index} = alloca ${type}, align 8`, `store ${type} %a${index}, ptr %s${index}, align 8`],
  );
  const text = job.trimEnd();
  return [
    `@${name}.job = internal constant [${text.length + 1} x i8] c"${text}\\00"`,
    `@${name}.read = internal global ptr null`,
    define(own, name, [
      ...[...stores, `%s = alloca ${returns.type}, align 8`],
      `call void @supply(ptr @${name}.job, ptr @${name}.read, ${slots.join(", ")}, ptr %s)`,
      ...[`%r = load ${returns.type}, ptr %s, align 8`, `ret ${returns.type} %r`],
    ]),
  ].join("\n");
}

function forIntrinsic(own: IrFunction, text: string): Supply {
  const { name, returns } = own;
  const shown = name.replace(/(\.(v\d+)?[fip]\d+)+$/, "");
  const renamed = `host.${name}`;
  if (ofDevice.test(name)) return { lacking: `it needs ${shown}, an intrinsic that the host lacks` };
  if (bookkeeping.test(name)) return { text, isExact: true };
  // The host keeps subnormals, so every number is canonical.
  if (shown === "llvm.canonicalize")
    return { text: define(own, renamed, [`ret ${returns.type} %a0`]), isExact: true, renamed };
  if (/^llvm\.m(in|ax)num$/.test(shown))
    return { text: withOrderedZeros(own, renamed, shown.includes("max")), shown, isExact: true, renamed };
  if (/^llvm\.fm(a|uladd)\..*f16$/.test(name))
    return { text: byIntrinsic(own, renamed, "fma"), shown, isExact: true, renamed };
  return { text, shown, isExact: !inexactName.test(name) };
}

/** For a symbol that the library does not define. */
export function supplyFor(name: string, { text, function: own }: IrSymbol, request: RetargetRequest): Supply {
  const lacking = { lacking: `it imports ${familyOf(name)}, which the host cannot supply` };
  if (!own) {
    const type = /(?:constant|global) (i\d+)/.exec(text)?.[1];
    return type && Object.hasOwn(request.constants, name)
      ? { text: `@${name} = internal constant ${type} ${request.constants[name]}`, isExact: true }
      : lacking;
  }
  if (name.startsWith("llvm.")) return forIntrinsic(own, text);
  // It asks whether an option such as flushing is on.
  if (name === "__nvvm_reflect") return { text: define(own, name, ["ret i32 0"]), isExact: true };
  if (Object.hasOwn(request.standIns, name) && own.returns.type !== "void") {
    const { family, job, isExact } = request.standIns[name]!;
    const isUniform = !request.isNative && own.parameters.every(({ type }) => type === own.returns.type);
    return {
      text: isUniform && quick[family] ? byIntrinsic(own, name, quick[family]) : byReference(own, job),
      shown: family,
      isExact,
    };
  }
  if (request.isNative && !name.startsWith("_Z")) return { text, isExact: true };
  return mathFunction.test(name) ? { text, shown: name, isExact: !inexactName.test(name) } : lacking;
}
