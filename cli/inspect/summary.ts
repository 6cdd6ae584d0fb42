// Sums up what a library holds, for `inspect`.
import { group, rollup } from "d3-array";
import { pinnedCodeObjectVersion } from "../checks/code-object.ts";
import { demangle, familyOf } from "../formats/demangle.ts";
import { bodiesOf, type LibraryFile } from "../formats/library.ts";
import { isIntrinsic, type ModuleSymbol } from "../formats/module.ts";
import { matcher } from "../opencl/patterns.ts";
import { type Sizes, sizesOf } from "./sizes.ts";

export interface NamedSymbol {
  name: string;
  signature: string;
}

export interface ExportSummary extends NamedSymbol {
  kind: ModuleSymbol["kind"];
  linkage: string;
  /** Metadata on a function is listed here too, as `!kind`. */
  attributes: string[];
}

export interface LibrarySummary {
  file: string;
  format: LibraryFile["format"];
  size: number;
  /** Lists, since an archive's members may differ. */
  targets: string[];
  producers: string[];
  members?: number;
  spirvVersion?: string;
  spirvCapabilities?: string[];
  spirvExtensions?: string[];
  /** Of a library for AMD's GPUs that links only with kernels of this code object version. */
  codeObjectVersion?: number;
  families: { family: string; exports: ExportSummary[] }[];
  imports: (NamedSymbol & { family: string })[];
  intrinsics: string[];
  /** How many exported functions have each linkage and attribute, the commonest first. */
  attributes: { attribute: string; functions: number }[];
  /** If they were asked for. */
  sizes?: Sizes;
}

export function summarise(library: LibraryFile, filter: readonly string[] = [], withSizes = false): LibrarySummary {
  const { modules } = library;
  const matches = filter.length > 0 ? matcher(filter) : () => true;
  const selected = (symbols: readonly ModuleSymbol[]): ModuleSymbol[] =>
    symbols.filter(({ name }) => matches(name)).sort((a, b) => byText(a.name, b.name));
  const bodies = bodiesOf(library);

  const exports = selected(library.exports).map((symbol): ExportSummary => {
    const { name, kind, linkage } = symbol;
    const attributes = [...symbol.attributes, ...(bodies.get(symbol)?.metadata ?? []).map((each) => `!${each}`)];
    return { name, signature: demangle(name), kind, linkage, attributes };
  });
  const families = group(exports, ({ name }) => familyOf(name));
  const traits = exports.flatMap(({ kind, linkage, attributes }) =>
    kind === "function" ? [linkage, ...attributes] : [],
  );
  const counts = rollup(
    traits,
    ({ length }) => length,
    (trait) => trait,
  );

  const extensions = distinct(modules.flatMap((module) => module.spirvExtensions ?? []));
  const versions = modules.flatMap((module) => module.spirvVersion ?? []);
  const capabilities = distinct(modules.flatMap((module) => module.spirvCapabilities ?? []));
  return {
    file: library.fileName,
    format: library.format,
    size: library.bytes.length,
    targets: distinct(modules.map(describeTarget)),
    producers: distinct(modules.map(({ producer }) => producer)),
    members: library.format === "archive" ? modules.length : undefined,
    spirvVersion: versions.sort().at(-1),
    spirvCapabilities: versions.length > 0 ? capabilities : undefined,
    spirvExtensions: extensions.length > 0 ? extensions : undefined,
    codeObjectVersion: pinnedCodeObjectVersion(library),
    families: [...families].sort(([a], [b]) => byText(a, b)).map(([family, exports]) => ({ family, exports })),
    imports: selected(library.imports).map(({ name }) => ({ name, signature: demangle(name), family: familyOf(name) })),
    intrinsics: distinct(
      selected(modules.flatMap(({ symbols }) => symbols.filter(isIntrinsic))).map(({ name }) => name),
    ),
    attributes: [...counts]
      .sort(([a, many], [b, others]) => others - many || byText(a, b))
      .map(([attribute, functions]) => ({ attribute, functions })),
    sizes: withSizes ? sizesOf(library, matches) : undefined,
  };
}

function describeTarget({ triple, spirvVersion, pointerBits }: LibraryFile["modules"][number]): string {
  const name = spirvVersion ? `SPIR-V ${spirvVersion}` : triple || "no triple";
  return `${name}, ${pointerBits ? `${pointerBits}-bit` : "logical"} pointers`;
}

const distinct = (values: string[]): string[] => [...new Set(values)];
const byText = (a: string, b: string): number => (a < b ? -1 : a > b ? 1 : 0);
