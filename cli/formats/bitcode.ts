// Reads an LLVM bitcode module's target and symbols. Function blocks are skipped until someone asks for them.
import { AttributeTables } from "./bitcode-attributes.ts";
import { type FunctionType, type ModuleTables, readBody, readConstants, readInitialiser } from "./bitcode-bodies.ts";
import {
  BlockId,
  functionOffsetCode,
  GlobalField,
  MetadataCode,
  ModuleCode,
  moduleVersion,
  unnamedAddressField,
} from "./bitcode-codes.ts";
import { readModuleFlags } from "./bitcode-flags.ts";
import { Bitstream, type Block, type Cursor, damaged } from "./bitstream.ts";
import { MalformedError } from "./malformed.ts";
import type { Body, Module, ModuleSymbol } from "./module.ts";

// prettier-ignore
const linkages: Record<number, string> = {
  0: "external", 2: "appending", 3: "internal", 7: "extern_weak", 8: "common", 9: "private",
  12: "available_externally", 16: "weak", 17: "weak_odr", 18: "linkonce", 19: "linkonce_odr",
};

const symbolKinds: Record<number, ModuleSymbol["kind"]> = {
  [ModuleCode.function]: "function",
  [ModuleCode.variable]: "variable",
  [ModuleCode.alias]: "alias",
  [ModuleCode.indirectFunction]: "alias",
};

const IdentificationCode = { producer: 1, epoch: 2 } as const;
const TypeCode = { count: 1, void: 2, structName: 19, function: 21 } as const;

interface Contents {
  version: number;
  triple: string;
  dataLayout: string;
  readonly globals: { kind: ModuleSymbol["kind"]; fields: number[]; copyable: boolean }[];
  readonly blocks: Block[];
}

export function readBitcode(bytes: Uint8Array): Module {
  const stream = new Bitstream(bytes);
  const module = moduleBlock(stream);
  const producer = readProducer(stream);
  const contents = readContents(stream.open(module));
  const inner = (id: number): Cursor[] => contents.blocks.filter((b) => b.id === id).map((b) => stream.open(b));

  const attributes = new AttributeTables();
  for (const entry of inner(BlockId.attributeGroups)) attributes.readGroups(entry);
  for (const entry of inner(BlockId.attributeLists)) attributes.readLists(entry);
  const symbols = readSymbols(
    contents,
    contents.version < moduleVersion
      ? namesInSymbolTable(inner(BlockId.valueSymbols))
      : namesInStrings(contents, stream),
    attributes,
  );
  const functionBlocks = contents.blocks.filter((block) => block.id === BlockId.function);
  if (symbols.filter(({ kind, defined }) => kind === "function" && defined).length !== functionBlocks.length) {
    throw damaged("functions and bodies differ in number");
  }

  function readBodies(): Map<ModuleSymbol, Body> {
    const tables: ModuleTables = {
      stream,
      symbols,
      functionTypes: new Map(inner(BlockId.types).flatMap(readFunctionTypes)),
      metadataKinds: new Map(inner(BlockId.metadataKinds).flatMap(readMetadataKinds)),
      constants: [],
      budget: 10_000_000 + bytes.length * 8,
    };
    for (const entry of inner(BlockId.constants)) readConstants(entry, tables.constants);
    const bodies = new Map<ModuleSymbol, Body>();
    let nextBlock = 0;
    for (const [index, symbol] of symbols.entries()) {
      if (!symbol.defined) continue;
      const { fields } = contents.globals[index]!;
      if (symbol.kind === "function") {
        const type = tables.functionTypes.get(fields[GlobalField.type]!);
        if (!type) throw damaged("a function has no function type");
        bodies.set(symbol, readBody(tables, functionBlocks[nextBlock++]!, type));
      } else bodies.set(symbol, readInitialiser(tables, fields[GlobalField.body]! - (symbol.kind === "alias" ? 0 : 1)));
    }
    return bodies;
  }

  const major = /^LLVM(\d+)\./.exec(producer)?.[1];
  return {
    format: "bitcode",
    producer: producer.replace(/^LLVM(?=\d)/, "LLVM "),
    llvmMajor: major === undefined ? undefined : Number(major),
    triple: contents.triple,
    dataLayout: contents.dataLayout,
    pointerBits: Number(/(?:^|-)p0?:(\d+)/.exec(contents.dataLayout)?.[1] ?? 64),
    symbols,
    readBodies,
    readFlags: () => readModuleFlags(inner(BlockId.metadata), inner(BlockId.constants), symbols.length),
  };
}

function moduleBlock({ blocks }: Bitstream): Block {
  const [module, another] = blocks.filter((block) => block.id === BlockId.module);
  if (another)
    throw new MalformedError(
      "the bitcode holds several modules; take one out with llvm-modextract, or join them with llvm-link",
    );
  if (!module) throw new MalformedError("the bitcode is truncated");
  return module;
}

export function outermostBlocks(stream: Bitstream): { module: Block; strings: Block } {
  const [module, strings] = [moduleBlock(stream), stream.blocks.find((block) => block.id === BlockId.strings)];
  if (!strings) throw new MalformedError("the bitcode is truncated, or older than LLVM 5");
  return { module, strings };
}

export function requireModuleVersion(version: number): void {
  if (version !== moduleVersion) throw new MalformedError(`bitcode module version ${version} is not supported`);
}

/** Version 1 is that of LLVM 3.3 to 4, and so of NVIDIA's libdevice. It can be read, and not edited. */
function readableVersion(version: number): number {
  if (version !== 1) requireModuleVersion(version);
  return version;
}

export function* records(entry: Cursor): Generator<Cursor> {
  while (entry.next()) if (!entry.block) yield entry;
}

function readProducer(stream: Bitstream): string {
  const block = stream.blocks.find(({ id }) => id === BlockId.identification);
  let producer = "unknown";
  for (const record of block ? records(stream.open(block)) : []) {
    if (record.code === IdentificationCode.producer) producer = record.text();
    if (record.code === IdentificationCode.epoch && record.at(0) !== 0) {
      throw new MalformedError(`bitcode of epoch ${record.at(0)} is not supported`);
    }
  }
  return producer;
}

function readContents(entry: Cursor): Contents {
  const contents: Contents = { version: moduleVersion, triple: "", dataLayout: "", globals: [], blocks: [] };
  while (entry.next()) {
    const kind = symbolKinds[entry.code];
    if (entry.block) contents.blocks.push(entry.block);
    else if (entry.code === ModuleCode.version) contents.version = readableVersion(entry.at(0));
    else if (entry.code === ModuleCode.triple) contents.triple = entry.text();
    else if (entry.code === ModuleCode.dataLayout) contents.dataLayout = entry.text();
    else if (kind) {
      const needed = GlobalField.functionAttributes + 1;
      // Before LLVM 5 a record did not begin with the place of its name.
      const shift = contents.version < moduleVersion ? GlobalField.type : 0;
      const fields = Array.from({ length: needed }, (_, index) => (index < shift ? 0 : entry.at(index - shift)));
      const unnamedField = unnamedAddressField[kind] - shift;
      const isUnnamed = entry.count > unnamedField && entry.at(unnamedField) !== 0;
      const isConstant = kind !== "variable" || fields[GlobalField.flags]! % 2 === 1;
      contents.globals.push({ kind, fields, copyable: isUnnamed && isConstant });
    }
  }
  return contents;
}

export function readStrings(entry: Cursor): Buffer {
  for (const { blob } of records(entry)) if (blob) return blob;
  throw damaged("the string table is empty");
}

function namesInStrings({ globals }: Contents, stream: Bitstream): string[] {
  const strings = readStrings(stream.open(outermostBlocks(stream).strings));
  // Names do not overlap. If they could, a small file could ask for any amount of memory.
  let unclaimed = strings.length;
  return globals.map(({ fields }) => {
    const start = fields[GlobalField.nameOffset]!;
    const size = fields[GlobalField.nameSize]!;
    if (start + size > strings.length || (unclaimed -= size) < 0) throw damaged("a name lies outside the string table");
    return strings.toString("utf8", start, start + size);
  });
}

/** An entry has the symbol's number, then a function's offset, and then the name. */
function namesInSymbolTable(tables: readonly Cursor[]): Record<number, string> {
  const names: Record<number, string> = {};
  for (const table of tables)
    for (const record of records(table)) names[record.at(0)] = record.text(record.code === functionOffsetCode ? 2 : 1);
  return names;
}

function readSymbols(
  { globals }: Contents,
  names: Readonly<Record<number, string>>,
  attributes: AttributeTables,
): ModuleSymbol[] {
  return globals.map(({ kind, fields, copyable }, index) => {
    const linkage = linkages[fields[GlobalField.linkage]!];
    if (!linkage) throw damaged("a symbol has an unknown linkage");
    return {
      name: names[index] ?? "",
      kind,
      defined: kind === "alias" || (fields[GlobalField.body] === 0) === (kind === "function"),
      linkage,
      copyable,
      attributes: attributes.ofFunction(kind === "function" ? fields[GlobalField.functionAttributes]! : 0),
    };
  });
}

function readFunctionTypes(entry: Cursor): [number, FunctionType][] {
  const types: { id: number; parameters: number; result: number }[] = [];
  let voidType: number | undefined;
  let id = 0;
  for (const record of records(entry)) {
    if (record.code === TypeCode.count || record.code === TypeCode.structName) continue;
    if (record.code === TypeCode.void) voidType = id;
    if (record.code === TypeCode.function) types.push({ id, parameters: record.count - 2, result: record.at(1) });
    id++;
  }
  return types.map(({ id, parameters, result }) => [id, { parameters, returnsValue: result !== voidType }]);
}

export function readMetadataKinds(entry: Cursor): [number, string][] {
  const kinds: [number, string][] = [];
  for (const record of records(entry))
    if (record.code === MetadataCode.kind) kinds.push([record.at(0), record.text(1)]);
  return kinds;
}
