import type { Command } from "commander";
import { type Change, type Comparison, diff, type SymbolDifference } from "../index.ts";
import { type Flags, printJson, withCommon } from "./options.ts";

const example = "\nExample:\n  clcforge diff build/amdgcn--amdhsa.bc /usr/lib/clc/amdgcn--amdhsa.bc";
const shownPerGroup = 10;
const widest = 160;

function grouped<T>(items: readonly T[], keysOf: (item: T) => readonly string[]): [string, T[]][] {
  const groups = new Map<string, T[]>();
  for (const item of items) for (const key of keysOf(item)) if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  return [...groups];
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

const nameOf = ({ signature, member }: SymbolDifference): string => signature + (member ? ` in ${member}` : "");

function detailsOf(kind: string, symbols: readonly SymbolDifference[]): string[] {
  if (!kind.endsWith("attributes")) {
    return section(kind, symbols, (symbol) => {
      const { body, declaration } = symbol;
      if (kind.endsWith("body")) return [`  ${nameOf(symbol)}, from line ${body!.line}`, ...sides(body!, "    ")];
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

function describe({ equal, properties, symbols }: Comparison): string[] {
  if (equal) return ["The libraries are equal."];
  const roles = { export: "exports", import: "imports", intrinsic: "intrinsics", internal: "internal symbols" };
  const kinds = grouped(symbols, (symbol) => aspectsOf(symbol).map((aspect) => `${roles[symbol.role]} ${aspect}`));
  kinds.sort(([a], [b]) => a.localeCompare(b));
  return [
    "The libraries differ:",
    ...(properties.length > 0 ? [`  module properties: ${properties.length}`] : []),
    ...kinds.map(([kind, own]) => `  ${kind}: ${own.length}`),
    ...section("module properties", properties, (each) => [
      `  ${each.property}${each.member ? ` in ${each.member}` : ""}`,
      ...sides(each, "    "),
    ]),
    ...kinds.flatMap(([kind, own]) => detailsOf(kind, own)),
  ];
}

export function addDiff(program: Command, signal: AbortSignal): void {
  withCommon(program.command("diff"))
    .description("compare two libraries; exits with 1 if they differ")
    .argument("<first>", "a .bc, .spv or .a file")
    .argument("<second>", "another")
    .option("--llvm <version|prefix>", "whose llvm-dis reads bitcode (default: the oldest that can)")
    .addHelpText("after", example)
    .action(async (first: string, second: string, { llvm, cacheDir, json }: Flags) => {
      const comparison = await diff(first, second, { llvm, cacheDir, signal });
      if (json) printJson(comparison);
      else process.stdout.write(`${describe(comparison).join("\n")}\n`);
      if (!comparison.equal) process.exitCode = 1;
    });
}
