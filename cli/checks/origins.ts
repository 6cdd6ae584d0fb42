// Traces symbols to their source files, by reading the objects that a library is linked from.
import { basename } from "node:path";
import { rollup, rollups } from "d3-array";
import { demangle } from "../formats/demangle.ts";
import { bodiesOf, type LibraryFile } from "../formats/library.ts";
import type { ModuleSymbol } from "../formats/module.ts";
import type { Finding } from "./expectations.ts";

/** Each object under the name of its source, in link order. */
export type Objects = readonly Pick<LibraryFile, "fileName" | "exports" | "imports">[];

/** For an unresolved symbol the source is a file that refers to it, otherwise the one that defines it. */
export function withSources(findings: readonly Finding[], objects: Objects): Finding[] {
  const definers = filesByName(objects, "exports");
  const users = filesByName(objects, "imports");
  return findings.map((finding) => {
    const { check, symbol = "", usedBy = "" } = finding;
    if (check !== "unresolved") return { ...finding, source: definers.get(symbol)?.[0] };
    const candidates = users.get(symbol) ?? [];
    return { ...finding, source: candidates.find((file) => definers.get(usedBy)?.includes(file)) ?? candidates[0] };
  });
}

/** One message for each set of files that define the same symbols, which no linker accepts. */
export function duplicateDefinitions(objects: Objects): string[] {
  const strong = objects.map((object) => ({
    ...object,
    exports: object.exports.filter(({ linkage }) => linkage === "external"),
  }));
  const clashes = [...filesByName(strong, "exports")].filter(([, files]) => files.length > 1);
  const byPlaces = rollups(
    clashes,
    (alike) => alike.map(([name]) => name),
    ([, files]) => files.map((file) => `'${file}'`).join(" and "),
  );
  return byPlaces.map(([places, [name, ...others]]) => {
    const subject = `'${demangle(name!)}' ${others.length > 0 ? `and ${others.length} more are` : "is"}`;
    return `${subject} defined in ${places}; keep one definition`;
  });
}

function filesByName(objects: Objects, side: "exports" | "imports"): Map<string, string[]> {
  const mentions = objects.flatMap((object) => object[side].map(({ name }) => ({ name, file: object.fileName })));
  return rollup(
    mentions,
    (alike) => alike.map(({ file }) => file),
    ({ name }) => name,
  );
}

/** A staged source as it is shown. A generated one has no lasting path, only a name. */
export function sourceName(staged: string): string {
  return staged.startsWith("out/") ? basename(staged) : staged;
}

export interface Origin {
  /** The file that defines it. */
  readonly source: string;
  /** What it uses there of other files, which the library may have inlined. */
  readonly uses: readonly { readonly signature: string; readonly source: string }[];
}

/** Undefined unless exactly one object defines the name. */
export function originOf(name: string, objects: readonly LibraryFile[]): Origin | undefined {
  const isIt = (symbol: ModuleSymbol): boolean => symbol.defined && symbol.name === name;
  const [object, another] = objects.filter(({ modules }) => modules.some(({ symbols }) => symbols.some(isIt)));
  if (!object || another) return undefined;
  const [, body] = [...bodiesOf(object)].find(([symbol]) => isIt(symbol)) ?? [];
  const uses = [...(body?.uses ?? [])].flatMap((used) => {
    const definer = !used.defined && objects.find(({ exports }) => exports.some((each) => each.name === used.name));
    return definer ? { signature: demangle(used.name), source: definer.fileName } : [];
  });
  return { source: object.fileName, uses };
}
