// What the host gives in place of the intrinsics and imports of another target.
import memoize from "memoize";
import { familyOf } from "../../formats/demangle.ts";
import { boundOf } from "../rules/bounds.ts";
import { type Signature, signatureOf } from "../rules/signature.ts";
import { rulesFor } from "../rules/spelt-names.ts";
import { byReference } from "./by-reference.ts";
import { gpuIntrinsicFor } from "./gpu-intrinsics.ts";
import type { IrFunction, IrSymbol } from "./ir.ts";
import { quickBuiltin } from "./quick-builtins.ts";
import { registerFor } from "./registers.ts";
import type { RetargetRequest } from "./request.ts";
import type { Supplied, Supply } from "./supply.ts";
import { irType, suffixOf } from "./types.ts";

const inexact =
  "a?(?:sin|cos|tan)h?|atan2|sincos(?:pi)?|exp(?:2|10|m1)?|log(?:2|10|1p)?|powi?|cbrt|erfc?|hypot|[lt]gamma";
const exact =
  "fabs|floor|ceil|trunc|rint|round|sqrt|fma|fmin|fmax|fdim|fmod|copysign|ldexp|frexp|modf|remainder|remquo|nextafter|i?logb";
const inexactName = new RegExp(`^(?:llvm\\.)?(?:${inexact})(?:f?$|\\.)`);
const mathFunction = new RegExp(`^(?:${inexact}|${exact})f?$`);
const ofDevice = /^llvm\.(?:amdgcn|r600|nvvm|spv|dx|genx)\./;
/** Bookkeeping, and the optimiser's spelling of the library's own loads, stores and integer comparisons. */
const bookkeeping = /^llvm\.(?:lifetime|assume|expect|donothing|mem|[su]m(?:in|ax)\.|abs\.)/;
const onlyMovesBits = /^(?:llvm\.)?(?:fabs|copysign|is\.fpclass|signbit|vector\.reduce)/;

/** LLVM's intrinsics that have a helper (host/helpers.ts) in their place. */
const helpers: Readonly<Record<string, string>> = {
  fmuladd: "mad",
  fma: "fma",
  minnum: "minnum",
  maxnum: "maxnum",
  canonicalize: "flush",
};

function forIntrinsic(own: IrFunction, text: string, request: RetargetRequest): Supply {
  const { name, returns } = own;
  const shown = name.replace(/\.asm$/, "").replace(/(\.(v\d+)?[fip]\d+)+$/, "");
  if (ofDevice.test(name)) {
    const ofArithmetic = gpuIntrinsicFor(own);
    const known = ofArithmetic ? { ...ofArithmetic, shown } : registerFor(own, request.isForHsa);
    return known ?? { lacking: `it needs ${shown}, an intrinsic that the host lacks` };
  }
  if (bookkeeping.test(name)) return { text, isExact: true };
  const helper = helpers[shown.slice("llvm.".length)];
  if (helper)
    return {
      renamed: `host.${helper}.${suffixOf(returns.type)}`,
      // Asking for a real fma, and not for one that may be split, is a builtin's own work, which the tests do prove.
      shown: helper === "flush" || helper === "fma" ? undefined : shown,
      isExact: true,
    };
  return { text, shown, isExact: !inexactName.test(name), movesBits: onlyMovesBits.test(name) };
}

const importRules = memoize(() => rulesFor(["__nv_", "__ocml_"]));

/** libclc also imports builtins under its own prefix. */
function builtinBehind(symbol: string): Signature | undefined {
  const rules = importRules();
  const family = familyOf(symbol);
  const bare = family.replace(/^__clc_/, "");
  const rule = bare === family ? undefined : rules.get(bare);
  return signatureOf(symbol, rule ? new Map([[family, { ...rule, spells: bare }]]) : rules);
}

function forBuiltin(own: IrFunction, signature: Signature, isNative: boolean): Supplied {
  const { ruleName, rule } = signature;
  const family = rule.spells ?? signature.family;
  // A processor's own convention may pass a vector as some other type.
  const definition = (isNative ? undefined : quickBuiltin(own, signature)) ?? byReference(own, signature);
  const isExact = /^(r?sqrt|mad)$/.test(ruleName) || boundOf(signature, signature.results[0]!) === 0;
  return { ...definition, shown: family, isExact, movesBits: rule.for === "bits" || onlyMovesBits.test(ruleName) };
}

function fitsDeclaration({ passing, arguments: operands, rule }: Signature, { parameters }: IrFunction): boolean {
  const isOfItsType = (index: number): boolean => {
    const own = passing[index]!;
    return (
      !("value" in own) || rule.takes === undefined || irType(operands[own.value]!.type) === parameters[index]!.type
    );
  };
  return passing.length === parameters.length && passing.every((_, index) => isOfItsType(index));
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
  if (name.startsWith("llvm.")) return forIntrinsic(own, text, request);
  const register = registerFor(own, request.isForHsa);
  if (register) return register;
  const signature = builtinBehind(name);
  const isPure = signature && !signature.memory && !signature.rule.shape;
  if (isPure && own.returns.type !== "void" && fitsDeclaration(signature, own))
    return forBuiltin(own, signature, request.isNative);
  if (request.isNative && !name.startsWith("_Z")) return { text, isExact: true };
  return mathFunction.test(name) ? { text, shown: name, isExact: !inexactName.test(name) } : lacking;
}
