// Text for a parser's properties: its own syntax in any order, and long runs of it, which find slow patterns and deep stacks.
import fc from "fast-check";
import { InputError } from "../../cli/support/errors.ts";

export function noise(pieces: string[]) {
  const piece = fc.oneof(
    { weight: 6, arbitrary: fc.constantFrom(...pieces) },
    fc.string({ unit: "binary", maxLength: 3 }),
  );
  const phrase = (maxLength: number) => fc.array(piece, { maxLength, size: "max" }).map((parts) => parts.join(""));
  const long = fc
    .tuple(phrase(4), phrase(3), phrase(4))
    .map(([before, run, after]) => before + run.repeat(2 ** 19 / Math.max(run.length, 1)) + after);
  return fc.oneof({ weight: 399, arbitrary: phrase(40) }, long);
}

/** Undefined if the input is refused. Any error but an InputError is thrown. */
export function unlessRefused<T>(read: () => T) {
  try {
    return read();
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}
