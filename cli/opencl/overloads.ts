// The overloads that the OpenCL C specification (3.0, with cl_khr_fp16) gives each builtin that has several.
// Images, group functions and the atomics of OpenCL C 2.0 are left out: theirs depend on further optional features.

export interface Overload {
  /** With `size_t`, a pointer's address space always named, and no `const` or `volatile`. */
  readonly parameters: string;
  /** Which of the optional types `half`, `double` and `long` the overload computes with. */
  readonly needs: readonly string[];
}

const signed = ["char", "short", "int", "long"];
const integers = signed.flatMap((type) => [type, `u${type}`]);
const reals = ["half", "float", "double"];
const numbers = [...integers, ...reals];
const vectors = ["2", "3", "4", "8", "16"];
const widths = ["", ...vectors];
const geometric = ["", "2", "3", "4"];
const shuffled = ["2", "4", "8", "16"];
const roundings = ["", "_rte", "_rtn", "_rtp", "_rtz"];
const sameSize: Record<string, string> = { half: "short", float: "int", double: "long" };

const inSpaces = (spaces: string, form: string): string[] =>
  spaces.split(" ").map((space) => form.replace("@", `__${space}`));
const written = (form: string): string[] => inSpaces("global local private", form);
const read = (form: string): string[] => inSpaces("global local private constant", form);
const suffixed = (name: string, suffixes: readonly string[]): string => suffixes.map((end) => name + end).join(" ");
const fast = (names: string): string => names.replace(/\w+/g, "half_$& native_$&");
const copies = (rest: string): string[] => [`__local TN*, __global TN*, ${rest}`, `__global TN*, __local TN*, ${rest}`];

/**
 * Names, parameter lists, element types and widths. `T` is the element type, `I` and `U` are the signed and unsigned
 * integers of its size, and `N` is the width.
 */
type Row = readonly [string, readonly string[], readonly string[], (readonly string[])?];

// prettier-ignore
const rows: readonly Row[] = [
  [`acos acosh acospi asin asinh asinpi atan atanh atanpi cbrt ceil cos cosh cospi erf erfc exp exp2 exp10 expm1 fabs
    floor ilogb lgamma log log2 log10 log1p logb rint round rsqrt sin sinh sinpi sqrt tan tanh tanpi tgamma trunc
    degrees radians sign isfinite isinf isnan isnormal signbit`, ["TN"], reals],
  [`atan2 atan2pi copysign fdim fmod hypot maxmag minmag nextafter pow powr remainder isequal isnotequal isgreater
    isgreaterequal isless islessequal islessgreater isordered isunordered`, ["TN, TN"], reals],
  ["fmax fmin", ["TN, TN", "TN, T"], reals],
  ["fma mad", ["TN, TN, TN"], reals],
  ["fract modf sincos", written("TN, @ TN*"), reals],
  ["frexp lgamma_r", written("TN, @ intN*"), reals],
  ["remquo", written("TN, TN, @ intN*"), reals],
  ["ldexp", ["TN, intN", "TN, int"], reals],
  ["pown rootn", ["TN, intN"], reals],
  ["nan", ["UN"], reals],
  [fast("cos exp exp2 exp10 log log2 log10 recip rsqrt sin sqrt tan"), ["TN"], ["float"]],
  [fast("divide powr"), ["TN, TN"], ["float"]],

  ["abs clz ctz popcount", ["TN"], integers],
  ["abs_diff add_sat hadd rhadd mul_hi rotate sub_sat", ["TN, TN"], integers],
  ["mad_hi mad_sat", ["TN, TN, TN"], integers],
  ["mul24", ["TN, TN"], ["int", "uint"]],
  ["mad24", ["TN, TN, TN"], ["int", "uint"]],
  ["upsample", ["TN, UN"], integers.slice(0, -2)],

  ["max min", ["TN, TN", "TN, T"], numbers],
  ["clamp", ["TN, TN, TN", "TN, T, T"], numbers],
  ["mix", ["TN, TN, TN", "TN, TN, T"], reals],
  ["step", ["TN, TN", "T, TN"], reals],
  ["smoothstep", ["TN, TN, TN", "T, T, TN"], reals],

  ["cross", ["TN, TN"], reals, ["3", "4"]],
  ["dot distance", ["TN, TN"], reals, geometric],
  ["length normalize", ["TN"], reals, geometric],
  ["fast_distance", ["TN, TN"], ["float"], geometric],
  ["fast_length fast_normalize", ["TN"], ["float"], geometric],

  ["any all", ["TN"], signed],
  ["bitselect", ["TN, TN, TN"], numbers],
  ["select", ["TN, TN, IN", "TN, TN, UN"], numbers],
  ["shuffle", shuffled.map((mask) => `TN, U${mask}`), numbers, shuffled],
  ["shuffle2", shuffled.map((mask) => `TN, TN, U${mask}`), numbers, shuffled],

  ["async_work_group_copy", copies("size_t, event_t"), numbers],
  ["async_work_group_strided_copy", copies("size_t, size_t, event_t"), numbers],
  ["prefetch", ["__global TN*, size_t"], numbers],

  [suffixed("atomic_", ["add", "sub", "min", "max", "and", "or", "xor"]), inSpaces("global local", "@ T*, T"), ["int", "uint"], [""]],
  ["atomic_inc atomic_dec", inSpaces("global local", "@ T*"), ["int", "uint"], [""]],
  ["atomic_xchg", inSpaces("global local", "@ T*, T"), ["int", "uint", "float"], [""]],
  ["atomic_cmpxchg", inSpaces("global local", "@ T*, T, T"), ["int", "uint"], [""]],

  ...widths.flatMap(rowsOfWidth),
];

/** The builtins that have the width in their names. */
function rowsOfWidth(width: string): Row[] {
  const conversions = numbers.flatMap((type) =>
    (reals.includes(type) ? [""] : ["", "_sat"]).map((sat) => suffixed(`convert_${type}${width}${sat}`, roundings)),
  );
  const halves = (width ? ["_half", "a_half"] : ["_half"]).flatMap((kind): Row[] => [
    [`vload${kind}${width}`, read("size_t, @ half*"), ["float"], [width]],
    [suffixed(`vstore${kind}${width}`, roundings), written("TN, size_t, @ half*"), ["float", "double"], [width]],
  ]);
  const whole: Row[] = [
    [`vload${width}`, read("size_t, @ T*"), numbers, [width]],
    [`vstore${width}`, written("TN, size_t, @ T*"), numbers, [width]],
  ];
  return [[conversions.join(" "), ["TN"], numbers, [width]], ...halves, ...(width ? whole : [])];
}

const rowsByName = new Map(rows.flatMap((row) => row[0].split(/\s+/).map((name) => [name, row] as const)));

export const overloadedBuiltins: readonly string[] = [...rowsByName.keys()];

/** Gives an empty list for a builtin that is not in the table. */
export function requiredOverloads(family: string): Overload[] {
  const [, forms = [], types = [], sizes = widths] = rowsByName.get(family) ?? [];
  return types.flatMap((type) => {
    const integer = sameSize[type] ?? type.replace(/^u/, "");
    const result = family === "upsample" && integer === "int" ? "long" : /^convert_([a-z]+)/.exec(family)?.[1];
    const needs = `${type} ${result}`.match(/half|double|long/g) ?? [];
    const lists = sizes.flatMap((N) => {
      const letters: Record<string, string> = { T: type, I: integer, U: `u${integer}`, N };
      return forms.map((form) => form.replace(/[TIUN]/g, (letter) => letters[letter]!));
    });
    return [...new Set(lists)].map((parameters) => ({ parameters, needs }));
  });
}
