// A library's exported functions, and the pure ones among them.
import { familyOf, isMangled } from "../../formats/demangle.ts";
import { InputError } from "../../support/errors.ts";
import { type Signature, signatureOf } from "./signature.ts";
import { withSpeltNames } from "./spelt-names.ts";
import { type Rule, type Rules, rulesWith } from "./table.ts";

const collator = new Intl.Collator("en", { numeric: true });

export class Functions {
  readonly #symbols: readonly string[];
  readonly #rules: ReadonlyMap<string, Rule>;
  readonly #ready: readonly Signature[];

  /** `ready` are further signatures, of functions that only one place can call. */
  constructor(
    symbols: readonly string[],
    own: Rules = {},
    names?: Readonly<Record<string, string>>,
    ready: readonly Signature[] = [],
  ) {
    this.#ready = ready;
    this.#symbols = symbols;
    this.#rules = withSpeltNames(rulesWith(own), names);
    const untyped = symbols.find((symbol) => Object.hasOwn(own, symbol) && !isMangled(symbol) && !own[symbol]!.takes);
    if (untyped)
      throw new InputError(`values: '${untyped}' is not mangled, so its rule must say which types it 'takes'`);
  }

  /** Reading every name takes a while, so `isWanted` is asked first. `others` counts the wanted that no rule covers. */
  signatures(isWanted: (family: string, symbol: string) => boolean = () => true): {
    signatures: Signature[];
    others: number;
  } {
    const wanted = this.#symbols.filter((symbol) => isWanted(familyOf(symbol), symbol));
    const ruled = wanted.flatMap((symbol) => signatureOf(symbol, this.#rules) ?? []);
    const signatures = [...ruled, ...this.#ready.filter(({ family, symbol }) => isWanted(family, symbol))];
    signatures.sort((a, b) => collator.compare(a.family, b.family) || collator.compare(a.text, b.text));
    return { signatures, others: wanted.length - ruled.length };
  }
}
