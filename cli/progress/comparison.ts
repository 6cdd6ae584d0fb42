// The differences between two libraries, as text for people.
import { max, rollups } from "d3-array";
import type { AffectedExport, Change, Comparison, SizeChange, SymbolDifference } from "../index.ts";

const shownPerGroup = 10;
const widest = 160;

function grouped<T>(items: readonly T[], keysOf: (item: T) => readonly string[]): [string, T[]][] {
  const keyed = items.flatMap((item) => keysOf(item).map((key) => ({ key, item })));
  return rollups(
    keyed,
    (alike) => alike.map(({ item }) => item),
    ({ key }) => key,
  );
}

/** The two sides as `-` and `+` lines. Long ones are cut down to where they begin to differ. */
function sides({ before, after }: Change, indent: string): string[] {
  let same = 0;
  while (before && after && same < before.length && before[same] === after[same]) same++;
  const from = same > widest - 40 ? same - 40 : 0;
  const cut = (text: string): string =>
    `${from ? "..." : ""}${text.slice(from, from + widest)}${text.length > from + widest ? "..." : ""}`;
  return [
    ...(before === null ? [] : [`${indent}- ${cut(before)}`]),
    ...(after === null ? [] : [`${indent}+ ${cut(after)}`]),
  ];
}

function aspectsOf({ change, declaration, attributes, body }: SymbolDifference): string[] {
  if (change !== "changed") return [change];
  return Object.entries({ declaration, attributes, body }).flatMap(([name, value]) =>
    value ? `with changed ${name}` : [],
  );
}

function section<T>(title: string, items: readonly T[], linesOf: (item: T) => string[]): string[] {
  if (items.length === 0) return [];
  const rest = items.length > shownPerGroup ? [`  and ${items.length - shownPerGroup} more; --json lists all`] : [];
  return ["", `${title}:`, ...items.slice(0, shownPerGroup).flatMap(linesOf), ...rest];
}

const stemOf = (family: string): string => family.replace(/^((?:__clc_)?(?:convert_|vloada?|vstorea?)).+/, "$1*");

const nameOf = ({ signature, member }: SymbolDifference): string => signature + (member ? ` in ${member}` : "");

function sizeText(size: SizeChange | undefined): string {
  if (!size) return "";
  const { before, after } = size;
  if (before === after) return ` (${after} instructions)`;
  return ` (${before} -> ${after} instructions, ${after > before ? "+" : ""}${after - before})`;
}

const growthOf = ({ size }: { size?: SizeChange }): number => (size ? Math.abs(size.after - size.before) : 0);

/** One edit may change thousands of conversions alike, so each stem of a name has its turn before any has a second. */
function mostChangedFirst(symbols: readonly SymbolDifference[]): SymbolDifference[] {
  const ranked = symbols.toSorted((a, b) => growthOf(b) - growthOf(a));
  const turns = grouped(ranked, ({ signature }) => [stemOf(signature.replace(/\(.*/, ""))]).flatMap(([, alike]) =>
    alike.map((symbol, turn) => ({ symbol, turn })),
  );
  return turns.sort((a, b) => a.turn - b.turn).map(({ symbol }) => symbol);
}

/** Every family is named, and the first few have a line for their plainest overload. */
function affectedLines(affected: readonly AffectedExport[]): string[] {
  if (affected.length === 0) return [];
  const families = grouped(affected, ({ signature }) => [signature.replace(/\(.*/, "")]);
  const isOneOfMany = (family: string): number => Number(stemOf(family) !== family);
  families.sort(([a, ofA], [b, ofB]) => isOneOfMany(a) - isOneOfMany(b) || max(ofB, growthOf)! - max(ofA, growthOf)!);
  const lines = families.slice(0, shownPerGroup).map(([, overloads]) => {
    const { signature, size, through } = overloads.toSorted((a, b) => a.name.length - b.name.length)[0]!;
    const others = overloads.length > 1 ? `; also ${overloads.length - 1} more of its overloads` : "";
    const more = through.length > 2 ? ` and ${through.length - 2} more` : "";
    return `  ${signature}${sizeText(size)}, through ${through.slice(0, 2).join(", ")}${more}${others}`;
  });
  const rest = families.slice(shownPerGroup).map(([family]) => stemOf(family));
  const names = rest.length > 0 ? `and ${[...new Set(rest)].join(", ")}`.match(/.{1,110}(?= |$)|\S+/g)! : [];
  return [
    "",
    "exports that reach a change, with the size of all that each needs:",
    ...lines,
    ...names.map((line) => `  ${line.trim()}`),
  ];
}

/** Of a list of capabilities or extensions, only what the other side lacks. */
function ownWords({ before, after }: Change): Change {
  const only = (own: string | null, other: string | null): string | null =>
    own
      ?.split(" ")
      .filter((word) => !other?.split(" ").includes(word))
      .join(" ") || null;
  return { before: only(before, after), after: only(after, before) };
}

function detailsOf(kind: string, symbols: readonly SymbolDifference[]): string[] {
  if (!kind.endsWith("attributes")) {
    return section(kind, mostChangedFirst(symbols), (symbol) => {
      const { body, declaration, size } = symbol;
      if (kind.endsWith("body"))
        return [
          `  ${nameOf(symbol)}, from line ${body!.line}${size?.before === size?.after ? "" : sizeText(size)}`,
          ...sides(body!, "    "),
        ];
      return [`  ${nameOf(symbol)}`, ...(declaration ? sides(declaration, "    ") : [])];
    });
  }
  // One changed flag shows in thousands of functions alike.
  const alike = grouped(symbols, ({ attributes }) => [JSON.stringify(attributes)]);
  return section(kind, alike, ([, [first, ...others]]) => {
    const { removed, added } = first!.attributes!;
    const change = { before: removed.join(" ") || null, after: added.join(" ") || null };
    return [`  ${nameOf(first!)}${others.length > 0 ? ` and ${others.length} more` : ""}`, ...sides(change, "    ")];
  });
}

/** With `focus`, the comparison is of that function. */
export function describeComparison(comparison: Comparison, focus?: string): string {
  const equality = focus === undefined ? "The libraries are equal." : `'${focus}' and all that it reaches are equal.`;
  const texts = comparison.symbols.flatMap((each) =>
    each.text ? `${nameOf(each)}: ${each.change}${sizeText(each.size)}\n${each.text}` : [],
  );
  return `${comparison.equal ? equality : texts.join("\n\n") || summary(comparison).join("\n")}\n`;
}

function summary({ properties, symbols, affected }: Comparison): string[] {
  const roles = { export: "exports", import: "imports", intrinsic: "intrinsics", internal: "internal symbols" };
  const kinds = grouped(symbols, (symbol) => aspectsOf(symbol).map((aspect) => `${roles[symbol.role]} ${aspect}`));
  kinds.sort(([a], [b]) => a.localeCompare(b));
  return [
    "The libraries differ:",
    ...(properties.length > 0 ? [`  module properties: ${properties.length}`] : []),
    ...kinds.map(([kind, own]) => `  ${kind}: ${own.length}`),
    ...(affected.length > 0 ? [`  exports that reach a change: ${affected.length}`] : []),
    ...section("module properties", properties, (each) => [
      `  ${each.property}${each.member ? ` in ${each.member}` : ""}`,
      ...sides(/^(capabilities|extensions)$/.test(each.property) ? ownWords(each) : each, "    "),
    ]),
    ...kinds.flatMap(([kind, own]) => detailsOf(kind, own)),
    ...affectedLines(affected),
  ];
}
