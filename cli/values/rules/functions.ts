// A library's exported functions, and those among them that have a rule.
import memoize from "memoize";
import { familyOf, isMangled } from "../../formats/demangle.ts";
import { familyPattern, matcher, signatureMatcher } from "../../opencl/patterns.ts";
import { InputError } from "../../support/errors.ts";
import { type Signature, signatureOf, standardText } from "./signature.ts";
import { rulesFor, type StatedRules } from "./spelt-names.ts";
import type { Rule } from "./table.ts";

const collator = new Intl.Collator("en", { numeric: true });

export interface Chosen {
  readonly signatures: readonly Signature[];
  /** The symbols that no rule covers. */
  readonly untested: readonly string[];
}

/** Whether a pattern of `--filter` names a signature, by its own name or by that of the builtin that it spells out. */
export function filterOf(patterns: readonly string[]): (signature: Signature) => boolean {
  const matches = signatureMatcher(patterns);
  return (signature) =>
    patterns.length === 0 ||
    matches(signature.symbol, signature.text) ||
    (signature.rule.spells !== undefined && matches(signature.rule.spells, standardText(signature)));
}

export class Functions {
  readonly #symbols: readonly string[];
  readonly #stated: StatedRules;
  readonly #rules: ReadonlyMap<string, Rule>;
  readonly #sizeBits: number | undefined;
  readonly #ready: readonly Signature[];

  /** `ready` are further signatures, of functions that only one place can call. */
  constructor(
    symbols: readonly string[],
    stated: StatedRules = {},
    sizeBits?: number,
    ready: readonly Signature[] = [],
  ) {
    this.#symbols = symbols;
    this.#stated = stated;
    this.#rules = rulesFor(symbols, stated);
    this.#sizeBits = sizeBits;
    this.#ready = ready;
    const own = stated.functions ?? {};
    const untyped = symbols.find(
      (symbol) => Object.hasOwn(own, symbol) && !isMangled(symbol) && !this.#rules.get(symbol)!.takes,
    );
    if (untyped)
      throw new InputError(`values: '${untyped}' is not mangled, so its rule must say which types it 'takes'`);
  }

  /** Whether a rule covers a symbol, be it in this library or not. */
  readonly isBuiltin = memoize(
    (symbol: string): boolean => signatureOf(symbol, this.#rules, this.#sizeBits) !== undefined,
  );

  /** Those that the patterns name, or all if there is none. */
  chosen(patterns: readonly string[] = []): Chosen {
    // Reading every name takes a while, so only those of the right families are read.
    const isOfFamily = matcher(patterns.length > 0 ? patterns.map(familyPattern) : ["*"]);
    const wanted = this.#symbols.filter(
      (symbol) => isOfFamily(symbol) || isOfFamily(this.#rules.get(symbol)?.spells ?? ""),
    );
    const read = new Map(wanted.map((symbol) => [symbol, signatureOf(symbol, this.#rules, this.#sizeBits)]));
    const signatures = [...read.values(), ...this.#ready]
      .filter((each) => each !== undefined)
      .filter(filterOf(patterns));
    signatures.sort((a, b) => collator.compare(a.family, b.family) || collator.compare(a.text, b.text));
    const isNamed = matcher(patterns.length > 0 ? patterns : ["*"]);
    return { signatures, untested: wanted.filter((symbol) => !read.get(symbol) && isNamed(symbol)) };
  }

  /** For each rule and each pattern of names that the description states, whether one of the signatures answers to it. */
  usesOfStated(signatures: readonly Signature[]): [name: string, isUsed: boolean][] {
    const names = new Set(signatures.flatMap(({ symbol, ruleName }) => [familyOf(symbol), ruleName]));
    const spelt = signatures.filter(({ rule }) => rule.spells !== undefined).map(({ symbol }) => symbol);
    return [
      ...Object.keys(this.#stated.functions ?? {}).map((name): [string, boolean] => [name, names.has(name)]),
      ...Object.keys(this.#stated.names ?? {}).map((pattern): [string, boolean] => [
        pattern,
        spelt.some(matcher([pattern])),
      ]),
    ];
  }
}
