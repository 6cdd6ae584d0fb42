// Pairs the internal symbols of two listings whose names are only numbers, as in @0 or @helper.12. Any one-to-one
// pairing is sound, since the listings are compared in full afterwards; a good one keeps the differences few.
import { group } from "d3-array";
import type { ListedSymbol, Listing } from "../formats/listing.ts";

// A string is matched too, so that an @ inside one is left alone.
const reference = /"[^"]*"|@([-\w$.%]+)/g;
const stemOf = (name: string): string => name.replace(/^%?\d+$|\.\d+$/, "");

interface Side {
  readonly listing: Listing;
  /** The symbols that have not yet been paired with one on the other side. */
  readonly free: Set<string>;
  readonly shapes: ReadonlyMap<string, string>;
}

function replacing(text: string, spell: (name: string) => string): string {
  return text.replace(reference, (match, name?: string) => (name === undefined ? match : `@${spell(name)}`));
}

function sideOf(listing: Listing, candidates: readonly string[]): Side {
  const free = new Set(candidates);
  const shapeOf = (name: string): string => {
    const { declaration, attributes, body } = listing.symbols.get(name)!;
    const text = [stemOf(name), declaration, ...attributes, body].join("\n");
    return replacing(text, (used) => (free.has(used) ? stemOf(used) : used));
  };
  return { listing, free, shapes: new Map(candidates.map((name) => [name, shapeOf(name)])) };
}

function freeUses({ listing, free }: Side, name: string): string[] {
  const matches = free.size > 0 ? listing.symbols.get(name)!.body.matchAll(reference) : [];
  return [...new Set(Array.from(matches, (match) => match[1] ?? ""))].filter((used) => free.has(used));
}

/** For each symbol of `second` that is to go by another name, that name. The lists hold each side's internal symbols. */
export function renumbering(
  first: Listing,
  second: Listing,
  internal: readonly [string[], string[]],
): Map<string, string> {
  const stems = new Set(internal.flat().flatMap((name) => (stemOf(name) === name ? [] : stemOf(name))));
  const [a, b] = [first, second].map((listing, index) =>
    sideOf(
      listing,
      internal[index]!.filter((name) => stems.has(stemOf(name)) && listing.symbols.has(name)),
    ),
  ) as [Side, Side];
  const shared = [...second.symbols.keys()].filter((name) => first.symbols.has(name));
  const partners = new Map(shared.filter((name) => !a.free.has(name) && !b.free.has(name)).map((name) => [name, name]));

  type Key = (side: Side, name: string) => string;
  const pair = (ofA: Iterable<string>, ofB: Iterable<string>, keyOf: Key): void => {
    const waiting = group(ofA, (name) => keyOf(a, name));
    for (const name of [...ofB]) {
      const partner = waiting.get(keyOf(b, name))?.shift();
      if (partner === undefined) continue;
      partners.set(name, partner);
      a.free.delete(partner);
      b.free.delete(name);
    }
  };
  // A map's iterator also visits the pairs that are added on the way.
  const pairUses = (keyOf: Key): void =>
    partners.forEach((partner, name) => pair(freeUses(a, partner), freeUses(b, name), keyOf));
  const byShape: Key = ({ shapes }, name) => shapes.get(name)!;
  pairUses(byShape);
  pair(a.free, b.free, byShape);
  pairUses(({ listing }, name) => `${stemOf(name)} ${listing.symbols.get(name)!.declaration.startsWith("define")}`);
  pair(a.free, b.free, (_, name) => name);

  const displaced = [...b.free].filter((name) => first.symbols.has(name)).map((name) => [name, `${name}.new`] as const);
  return new Map([...[...partners].filter(([name, partner]) => name !== partner), ...displaced]);
}

export function renamed(listing: Listing, names: ReadonlyMap<string, string>): Listing {
  if (names.size === 0) return listing;
  const spell = (name: string): string => names.get(name) ?? name;
  const symbols = Array.from(listing.symbols, ([name, symbol]): [string, ListedSymbol] => [
    spell(name),
    { ...symbol, declaration: replacing(symbol.declaration, spell), body: replacing(symbol.body, spell) },
  ]);
  return { ...listing, symbols: new Map(symbols) };
}
