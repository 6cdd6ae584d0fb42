// Finds the differences between two libraries, for `diff`. Its caller supplies the text of bitcode modules.
import { demangle } from "../formats/demangle.ts";
import { listIr, withoutOrigin, withoutProducer } from "../formats/ir-listing.ts";
import type { LibraryFile, LibraryModule } from "../formats/library.ts";
import { linesOf, listedNames, type ListedSymbol, type Listing } from "../formats/listing.ts";
import { readingFile } from "../formats/malformed.ts";
import { isExport, isIntrinsic, type ModuleSymbol } from "../formats/module.ts";
import { listSpirv } from "../formats/spirv-listing.ts";
import { type AffectedExport, Effects, type SizeChange } from "./effects.ts";
import { findSymbols, notFound } from "./find-symbols.ts";
import { renamed, renumbering } from "./renumbering.ts";
import { textDiff } from "./text-diff.ts";

export type Role = "export" | "import" | "intrinsic" | "internal";

export interface Change {
  before: string | null;
  after: string | null;
}

export interface SymbolDifference {
  name: string;
  signature: string;
  role: Role;
  change: "added" | "removed" | "changed";
  member?: string;
  declaration?: Change;
  attributes?: { removed: string[]; added: string[] };
  /** The first line that differs, counted from 1. */
  body?: Change & { line: number };
  /** Present for a function whose body changed. */
  size?: SizeChange;
  /** Its changes as a unified diff, if `function` was given. */
  text?: string;
}

export interface PropertyDifference extends Change {
  property: string;
  member?: string;
}

export interface Comparison {
  equal: boolean;
  properties: PropertyDifference[];
  symbols: SymbolDifference[];
  affected: AffectedExport[];
}

export interface CompareOptions {
  /** A signature, a family or a mangled name. Only it and what it reaches are compared, and shown as text. */
  readonly function?: string;
  /** Pass over the name and version of the compiler that each library records. */
  readonly ignoreProducer?: boolean;
}

/** A difference, and what it is about on each side. */
interface Located {
  readonly difference: SymbolDifference;
  readonly symbols?: readonly [ModuleSymbol | undefined, ModuleSymbol | undefined];
  readonly text?: () => string;
}

interface Findings {
  readonly properties: PropertyDifference[];
  readonly symbols: Located[];
}

export type Disassembler = (library: LibraryFile, modules: readonly LibraryModule[]) => Promise<string[]>;

type Pair = readonly [LibraryModule, LibraryModule];

export async function compareLibraries(
  a: LibraryFile,
  b: LibraryFile,
  disassemble: Disassembler,
  options: CompareOptions = {},
): Promise<Comparison> {
  const effects = new Effects(a, b);
  const focus = options.function === undefined ? undefined : focusOn(options.function, [a, b], effects);
  const found = await findDifferences(a, b, disassemble, options);
  const properties = found.properties.filter(({ property }) => !focus || property === "format");
  const located = found.symbols.filter(({ symbols }) => !focus || symbols?.some((each) => each && focus.has(each)));

  const changed = new Map<ModuleSymbol, string>();
  for (const { difference, symbols: [before, after] = [], text } of located) {
    const { role, body, declaration, signature } = difference;
    if (body && before && after?.kind === "function") difference.size = effects.sizeOf([before], [after]);
    if (focus) difference.text = text?.();
    // One flag changes the attributes of all exports alike, which says nothing about their callers.
    if (before && after?.defined && (body ?? declaration ?? role === "internal")) changed.set(after, signature);
  }
  const symbols = located.map(({ difference }) => difference);
  const affected = focus ? [] : effects.affectedBy(changed);
  return { equal: properties.length + symbols.length === 0, properties, symbols, affected };
}

/** The symbols that the pattern names in either library, and all that they reach. */
function focusOn(pattern: string, libraries: readonly LibraryFile[], { graphs }: Effects): Set<ModuleSymbol> {
  const focus = libraries.flatMap((library, index) =>
    findSymbols(library, pattern).flatMap(({ symbol }) => [...graphs[index]!.reachedFrom(symbol)]),
  );
  if (focus.length === 0)
    throw notFound(libraries, pattern, libraries.map(({ fileName }) => `'${fileName}'`).join(" or "));
  return new Set(focus);
}

function haveSameBytes([a, b]: Pair, { ignoreProducer }: CompareOptions): boolean {
  // The third word of a SPIR-V module names its generator.
  const [end, restart] = ignoreProducer && a.format === "spirv" ? [8, 12] : [0, 0];
  const isSame = (from: number, to?: number): boolean =>
    Buffer.compare(a.bytes.subarray(from, to), b.bytes.subarray(from, to)) === 0;
  return isSame(0, end) && isSame(restart);
}

async function findDifferences(
  a: LibraryFile,
  b: LibraryFile,
  disassemble: Disassembler,
  options: CompareOptions,
): Promise<Findings> {
  const result: Findings = { properties: [], symbols: [] };
  const [first, second] = [byMember(a), byMember(b)];
  const pairs: Pair[] = [];
  for (const member of new Set([...first.keys(), ...second.keys()])) {
    const [before, after] = [first.get(member), second.get(member)];
    if (before && after && before.format === after.format) {
      if (!haveSameBytes([before, after], options)) pairs.push([before, after]);
    } else if (a.format === b.format) {
      result.properties.push({ property: "member", before: before ? member : null, after: after ? member : null });
    }
  }

  if (a.format !== b.format) result.properties.push({ property: "format", before: a.format, after: b.format });
  const [order, otherOrder] = [
    [...first.keys()].filter((m) => second.has(m)),
    [...second.keys()].filter((m) => first.has(m)),
  ];
  const moved = order.findIndex((member, index) => member !== otherOrder[index]);
  if (moved >= 0)
    result.properties.push({ property: "member order", before: order[moved]!, after: otherOrder[moved]! });

  const bitcode = pairs.filter(([{ format }]) => format === "bitcode");
  const side = (index: 0 | 1): LibraryModule[] => bitcode.map((pair) => pair[index]);
  const [textsA, textsB] = bitcode.length ? await Promise.all([disassemble(a, side(0)), disassemble(b, side(1))]) : [];
  for (const [index, pair] of bitcode.entries()) {
    const [before, after] = [withoutOrigin(textsA![index]!), withoutOrigin(textsB![index]!)];
    const listed = (text: string): Listing => listIr(options.ignoreProducer ? withoutProducer(text) : text);
    // The producer has a node of metadata, and so a part in how the others are numbered.
    if (before !== after) compareListings(pair, listed(before), listed(after), result, options.ignoreProducer);
  }
  for (const pair of pairs.filter(([{ format }]) => format === "spirv")) {
    const [before, after] = [a, b].map(({ fileName }, index) =>
      readingFile(fileName, () => listSpirv(pair[index]!.bytes)),
    );
    if (options.ignoreProducer) for (const { properties } of [before!, after!]) properties.delete("producer");
    compareListings(pair, before!, after!, result);
  }

  // Where modules have no counterpart, names are all that can be compared.
  if (!result.properties.some(({ property }) => property === "format" || property === "member")) return result;
  const changed = result.symbols.filter(({ difference }) => difference.change === "changed");
  return { ...result, symbols: [...changed, ...compareNames(a, b)] };
}

/** Members of one name are told apart by their rank. A library that is no archive has one member, without a name. */
function byMember({ modules }: LibraryFile): Map<string, LibraryModule> {
  const counts = new Map<string, number>();
  return new Map(
    modules.map((module) => {
      const name = module.member ?? "";
      const rank = (counts.get(name) ?? 0) + 1;
      counts.set(name, rank);
      return [rank > 1 ? `${name} (${rank})` : name, module];
    }),
  );
}

function compareNames(a: LibraryFile, b: LibraryFile): Located[] {
  const onlyIn = (own: LibraryFile, other: LibraryFile, change: "added" | "removed"): Located[] =>
    (["export", "import"] as const).flatMap((role) => {
      const others = new Set(other[`${role}s`].map(({ name }) => name));
      return own[`${role}s`]
        .filter(({ name }) => !others.has(name))
        .map((symbol) => ({
          difference: { name: symbol.name, signature: demangle(symbol.name), role, change },
          symbols: change === "added" ? [undefined, symbol] : [symbol, undefined],
        }));
    });
  return [...onlyIn(a, b, "removed"), ...onlyIn(b, a, "added")];
}

/** Compares two modules whose bytes differ. It reports at least one difference, unless only their numbering differs. */
function compareListings(
  pair: Pair,
  a: Listing,
  second: Listing,
  { properties, symbols }: Findings,
  isRenumbered = false,
): void {
  const { member } = pair[0];
  const reported = properties.length + symbols.length;
  for (const property of new Set([...a.properties.keys(), ...second.properties.keys()])) {
    const [before = null, after = null] = [a.properties.get(property), second.properties.get(property)];
    if (before !== after) properties.push({ property, member, before, after });
  }

  const [namesA, namesB] = [[...listedNames(pair[0])], [...listedNames(pair[1])]];
  const internal = (names: typeof namesA): string[] =>
    names.flatMap(([symbol, name]) => (roleOf(symbol) === "internal" ? name : []));
  const newNames = renumbering(a, second, [internal(namesA), internal(namesB)]);
  const b = renamed(second, newNames);
  const symbolsA = new Map(namesA.map(([symbol, name]) => [name, symbol]));
  const symbolsB = new Map(namesB.map(([symbol, name]) => [newNames.get(name) ?? name, symbol]));
  for (const name of new Set([...a.symbols.keys(), ...b.symbols.keys()])) {
    const [before, after] = [a.symbols.get(name), b.symbols.get(name)];
    const [was, is] = [symbolsA.get(name), symbolsB.get(name)];
    const report = (change: SymbolDifference["change"], details = {}): void => {
      const [isBefore, isAfter] = [change !== "added", change !== "removed"];
      symbols.push({
        difference: { name, signature: demangle(name), role: roleOf(isAfter ? is : was), change, member, ...details },
        symbols: [isBefore ? was : undefined, isAfter ? is : undefined],
        text: () => textDiff(isBefore ? linesOf(name, before!) : [], isAfter ? linesOf(name, after!) : []),
      });
    };
    if (before && after && roleOf(was) === roleOf(is)) {
      const details = compareSymbols(before, after);
      if (Object.keys(details).length > 0) report("changed", details);
    } else {
      if (before) report("removed");
      if (after) report("added");
    }
  }

  if (properties.length + symbols.length > reported) return;
  const numbered = new Set(newNames.values());
  const [order, otherOrder] = [a, b].map(({ symbols }) =>
    [...symbols.keys()].filter((name) => !numbered.has(name)),
  ) as [string[], string[]];
  const moved = order.findIndex((name, index) => name !== otherOrder[index]);
  if (moved >= 0) {
    const [before, after] = [demangle(order[moved]!), demangle(otherOrder[moved]!)];
    properties.push({ property: "symbol order", member, before, after });
  } else if (!isRenumbered && (numbered.size === 0 || pair[0].format === "spirv"))
    properties.push({ property: "numbering or debug information", member, before: null, after: null });
}

function roleOf(symbol: ModuleSymbol | undefined): Role {
  if (!symbol) return "internal";
  if (symbol.defined) return isExport(symbol) ? "export" : "internal";
  return isIntrinsic(symbol) ? "intrinsic" : "import";
}

function compareSymbols(a: ListedSymbol, b: ListedSymbol): Partial<SymbolDifference> {
  const details: Partial<SymbolDifference> = {};
  if (a.declaration !== b.declaration) details.declaration = { before: a.declaration, after: b.declaration };
  const removed = a.attributes.filter((attribute) => !b.attributes.includes(attribute));
  const added = b.attributes.filter((attribute) => !a.attributes.includes(attribute));
  if (removed.length + added.length > 0) details.attributes = { removed, added };
  if (a.body !== b.body) {
    const [before, after] = [a.body.split("\n"), b.body.split("\n")];
    let index = 0;
    while (before[index] === after[index]) index++;
    details.body = { line: index + 1, before: before[index]?.trim() ?? null, after: after[index]?.trim() ?? null };
  }
  return details;
}
