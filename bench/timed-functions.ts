// The math functions whose speed is compared with the peers'.

export const ofOneArgument =
  `acos acosh asin asinh atan atanh cbrt cos cosh cospi erf erfc exp exp10 exp2 expm1 lgamma log
  log10 log1p log2 sin sinh sinpi tan tanh tgamma`.split(/\s+/);
const ofTwoArguments = ["atan2", "fmod", "hypot", "pow", "remainder"];

export function timedSignatures(...types: string[]): string[] {
  return types.flatMap((type) => [
    ...ofOneArgument.map((name) => `${name}(${type})`),
    ...ofTwoArguments.map((name) => `${name}(${type}, ${type})`),
  ]);
}
