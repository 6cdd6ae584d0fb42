// Patterns that name functions. They mean the same in every option and in every key of a description:
//
//   convert_*          a family or a symbol's own name, in which * stands for any text
//   ldexp(half, int)   a signature, in which * stands for any text too, and spaces beside punctuation do not matter
//   @opencl            every standard builtin that has a mangled name
import { demangle, familyOf, isMangled } from "../formats/demangle.ts";
import { isOpenclBuiltin } from "./builtins.ts";

export type NameTest = (name: string) => boolean;

/** The pattern for all overloads of the families that this one names: `ldexp` for `ldexp(half, int)`. */
export const familyPattern = (pattern: string): string => pattern.replace(/\s*\(.*/s, "");

/** Makes `f(global int *,float)` and `f(__global int*, float)` the same text. */
const plainSpelling = (signature: string): string =>
  signature.replace(/\s+(?=[(),*])|(?<=[(),])\s+|\b__(?=(global|local|constant|private|generic)\b)/g, "");

/** The test takes a function's name, and its signature where the name does not spell that out. */
export function signatureMatcher(patterns: readonly string[] = []): (name: string, signature?: string) => boolean {
  const ofNames = patterns.filter((pattern) => !pattern.includes("(")).map((pattern) => pattern.split("*"));
  const ofSignatures = patterns
    .filter((pattern) => pattern.includes("("))
    .map((each) => plainSpelling(each).split("*"));
  const takesStandard = patterns.includes("@opencl");
  return (name, signature) => {
    const family = familyOf(name);
    if (ofNames.some((glob) => matchesGlob(glob, family) || matchesGlob(glob, name))) return true;
    if (takesStandard && isOpenclBuiltin(family) && (isMangled(name) || name === "printf")) return true;
    if (ofSignatures.length === 0) return false;
    const spelt = plainSpelling(signature ?? demangle(name));
    return ofSignatures.some((glob) => matchesGlob(glob, spelt));
  };
}

/** The same test for symbols, in a form that `filter` and `some` can take. */
export function matcher(patterns?: readonly string[]): NameTest {
  const matches = signatureMatcher(patterns);
  return (name) => matches(name);
}

/** `pieces` are the texts between the pattern's stars. */
function matchesGlob(pieces: readonly string[], text: string): boolean {
  if (pieces.length === 1) return pieces[0] === text;
  if (!text.startsWith(pieces[0]!)) return false;
  let position = pieces[0]!.length;
  for (const piece of pieces.slice(1, -1)) {
    const found = text.indexOf(piece, position);
    if (found < 0) return false;
    position = found + piece.length;
  }
  return text.slice(position).endsWith(pieces.at(-1)!);
}
