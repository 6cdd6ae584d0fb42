// Patterns that name symbols, as descriptions and `inspect --filter` write them.
import { demangle, familyOf, isMangled } from "../formats/demangle.ts";
import { isOpenclBuiltin } from "./builtins.ts";

export type NameTest = (name: string) => boolean;

/**
 * A pattern with parentheses is one signature, `ldexp(half, int)`. `@opencl` is every mangled standard builtin.
 * Any other is a family or a symbol's own name, in which `*` stands for any text.
 */
export function matcher(patterns: readonly string[] = []): NameTest {
  const signatures = new Set(patterns.filter((pattern) => pattern.includes("(")));
  const globs = patterns.filter((pattern) => !signatures.has(pattern)).map((pattern) => pattern.split("*"));
  const standard = patterns.includes("@opencl");
  return (name) => {
    const family = familyOf(name);
    if (globs.some((glob) => matchesGlob(glob, family) || matchesGlob(glob, name))) return true;
    if (standard && isOpenclBuiltin(family) && (isMangled(name) || name === "printf")) return true;
    return signatures.size > 0 && signatures.has(demangle(name));
  };
}

/** For signatures that no symbol stands for: a pattern is a family or a signature, and `*` works in both. */
export function signatureMatcher(patterns: readonly string[] = []): NameTest {
  const globs = patterns.map((pattern) => (pattern.includes("(") ? pattern : `${pattern}(*`).split("*"));
  return (signature) => globs.some((glob) => matchesGlob(glob, signature));
}

export function matchesGlob(pieces: readonly string[], text: string): boolean {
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
