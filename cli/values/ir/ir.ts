// Reads LLVM's text form as far as moving functions to another target needs, and takes out what ties them to theirs.

export interface IrParameter {
  readonly type: string;
  /** With the attributes that decide how it is passed. */
  readonly passed: string;
}

export interface IrFunction {
  readonly name: string;
  readonly returns: IrParameter;
  readonly parameters: readonly IrParameter[];
  /** Undefined for a declaration. */
  readonly body?: string;
}

export interface IrSymbol {
  readonly text: string;
  readonly isDefined: boolean;
  readonly uses: readonly string[];
  readonly function?: IrFunction;
}

export interface IrModule {
  /** Definitions of structures. */
  readonly types: string;
  /** By name, as it follows the `@`. */
  readonly symbols: ReadonlyMap<string, IrSymbol>;
}

const name = String.raw`(?:[-\w$.]+|"[^"]*")`;
const type = String.raw`(?:<\d+ x \w+>|<?\{.*\}>?|\[.*\]|%${name}|\w+)`;
const header = new RegExp(String.raw`^(?:define|declare) (.*?)(${type}) @(${name})\((.*)$`);
const leadingType = new RegExp(`^${type}`);
const reference = new RegExp(`@(${name})`, "g");
const visibility =
  / = (?:(?:private|internal|available_externally|linkonce\w*|weak\w*|common|dso_\w+|hidden|protected) )*/;
const passing = /\b(?:signext|zeroext|inreg|(?:byval|sret)\([^)]*\)|align \d+)/g;

const fastMath = /(?: (?:fast|afn|arcp|reassoc|nnan|ninf|nsz|contract))+(?= )/g;

/** Of the fast-math flags, two stay for host/arithmetic.ts: `afn` lets an operation approximate, and `contract` fuse. */
function keptFlags(flags: string): string {
  return (/fast|afn|arcp/.test(flags) ? " afn" : "") + (/fast|contract/.test(flags) ? " contract" : "");
}

/** The host has one address space, one calling convention and its own attributes. Metadata only guides optimisers. */
function untied(text: string): string {
  return text
    .replace(/^ +(?:#dbg_.*|.*@llvm\.(?:dbg\.|experimental\.noalias\.|lifetime\.).*)\n/gm, "")
    .replace(/,? addrspace\(\d+\)| #\d+| (?:spir_func|spir_kernel|ptx_device|amdgpu_gfx)\b|,? ![\w.]+ !\d+/g, "")
    .replace(fastMath, keptFlags)
    .replace(/ syncscope\("[^"]*"\)|(?<=cmpxchg) weak/g, "")
    .replace(/\baddrspacecast\b/g, "bitcast");
}

/** Turns the metadata that lets a division or a square root be as inexact as OpenCL does into the flag `afn`. */
function withAccuracyAsFlag(text: string): string {
  const bounds = Array.from(text.matchAll(/^(!\d+) = !\{float ([\d.e+]+)\}/gm));
  const loose = new Set(bounds.flatMap(([, node, ulp]) => (Number(ulp) >= 2.5 ? node! : [])));
  if (loose.size === 0) return text;
  return text.replace(/(?<= (?:fdiv|call))(?= .*!fpmath (!\d+))/g, (_, node: string) =>
    loose.has(node) ? " afn" : "",
  );
}

/** Splits the text after an opening parenthesis at its own commas, up to the one that closes it. */
export function listIn(text: string): string[] {
  const items = [""];
  let depth = 0;
  for (const character of text) {
    depth += "([{<".includes(character) ? 1 : ")]}>".includes(character) ? -1 : 0;
    if (depth < 0) break;
    if (character === "," && depth === 0) items.push("");
    else items[items.length - 1] += character;
  }
  return items.map((item) => item.trim()).filter(Boolean);
}

const usesIn = (text: string): string[] => [...new Set(Array.from(text.matchAll(reference), (match) => match[1]!))];

function readFunction(text: string): IrSymbol & { function: IrFunction } {
  const end = text.indexOf("\n");
  const body = end < 0 ? undefined : text.slice(end);
  const [, before = "", returned = "", own = "", rest = ""] = header.exec(end < 0 ? text : text.slice(0, end)) ?? [];
  const list = listIn(rest);
  const parameters = list.map((item) => {
    const type = leadingType.exec(item)?.[0] ?? item;
    return { type, passed: [type, ...(item.match(passing) ?? [])].join(" ") };
  });
  const convention = /\b(?:fastcc|coldcc) /.exec(before)?.[0] ?? "";
  const returns = {
    type: returned,
    passed: convention + [...(before.match(/signext|zeroext/) ?? []), returned].join(" "),
  };
  return {
    text: body === undefined ? text : `define internal ${returns.passed} @${own}(${list.join(", ")}) nounwind {${body}`,
    isDefined: body !== undefined,
    uses: usesIn(body ?? ""),
    function: { name: own, returns, parameters, body },
  };
}

/** A table of bytes is printed as a string, which may spell anything. */
function readVariable(line: string): IrSymbol {
  const isDefined = !/^\S+ = (?:external|extern_weak) /.test(line);
  const pieces = line.split(/( c"[^"]*")/);
  const isCode = (index: number): boolean => index % 2 === 0;
  const moved = (code: string): string => untied(code).replace(/, (?:comdat(?:\([^)]*\))?|section "[^"]*")/g, "");
  const text = pieces.map((piece, index) => (isCode(index) ? moved(piece) : piece)).join("");
  return {
    text: isDefined ? text.replace(visibility, " = internal ") : text,
    isDefined,
    uses: usesIn(pieces.filter((_, index) => isCode(index)).join("")).slice(1),
  };
}

export function readIr(original: string): IrModule {
  const text = withAccuracyAsFlag(original);
  const symbols = new Map<string, IrSymbol>();
  for (const [line, own] of text.matchAll(new RegExp(`^@(${name}) = .*$`, "gm"))) symbols.set(own!, readVariable(line));
  for (const { 0: line, index } of text.matchAll(/^(?:declare|define) .*/gm)) {
    const symbol = readFunction(
      untied(line.startsWith("declare") ? line : text.slice(index, text.indexOf("\n}\n", index) + 2)),
    );
    symbols.set(symbol.function.name, symbol);
  }
  return { types: untied((text.match(/^%.* = type .*$/gm) ?? []).join("\n")), symbols };
}

/** A symbol's name as it follows the `@`. */
export function irName(symbol: string): string {
  if (/^[-a-zA-Z$._][-\w$.]*$/.test(symbol)) return symbol;
  const escaped = (byte: number): string => `\\${byte.toString(16).toUpperCase().padStart(2, "0")}`;
  return `"${symbol.replace(/[^ -~]|["\\]/gu, (character) => [...Buffer.from(character)].map(escaped).join(""))}"`;
}
