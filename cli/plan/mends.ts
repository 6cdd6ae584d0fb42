// Which of a description's mends a library's sources still need, and what those change. docs/guides/libclc.md lists the mends.
import { join, posix } from "node:path";
import { descriptionsFolder } from "../project/release.ts";
import type { Mend } from "../project/schema.ts";
import { readSources, type Source } from "../project/sources.ts";
import type { Tree } from "../project/tree.ts";
import { digestOf } from "../support/digest.ts";
import { InputError } from "../support/errors.ts";
import { suggestion } from "../support/suggest.ts";
import type { RoutedLibrary } from "./context.ts";
import { spirvFlags } from "./spirv-flags.ts";

/** A mend in a library's plan. */
export interface PlannedMend {
  readonly name: string;
  readonly what: string;
  /** Where only the built code can tell whether the defect was there: the staged file that says `true` or `false`. */
  readonly verdict?: string;
}

/** Begins the name of a source in targets/mends. */
const ownPrefix = "clcforge:";
const ownFolder = join(descriptionsFolder, "mends");

/** Undefined for a file that the tree no longer has. */
export function mendSource(tree: Tree, written: string): Source | undefined {
  if (!written.startsWith(ownPrefix)) {
    const path = tree.canonical(tree.staged(written));
    return tree.isFile(path) ? { path, generated: false, flags: [] } : undefined;
  }
  const [name, known] = [written.slice(ownPrefix.length), tree.view.list(ownFolder)];
  if (!known.has(name)) throw new InputError(`clcforge has no source '${name}'${suggestion(name, known)}`);
  return { path: posix.join("mends", name), generated: false, flags: [], text: tree.view.text(join(ownFolder, name)) };
}

const bareCode = (text: string): string => text.replace(/\/\*[^]*?\*\/|\/\/.*|\s+/g, "");

function codeOf(tree: Tree, file: string): string | undefined {
  const staged = tree.staged(file);
  return tree.isFile(staged) ? bareCode(tree.view.bytes(tree.real(staged)).toString()) : undefined;
}

/** The patched files whose code the library's mends would leave out, each with the digest that it has now. */
export function patchesLeftOut(
  tree: Tree,
  { mends = [] }: RoutedLibrary,
): { mend: string; file: string; digest: string }[] {
  return mends.flatMap(({ name, leavesOut = {} }) =>
    Object.keys(leavesOut)
      .map((file) => ({ mend: name, file, digest: digestOf(codeOf(tree, file) ?? "").slice(0, 16) }))
      .filter(({ file, digest }) => digest !== leavesOut[file]),
  );
}

function holds(tree: Tree, file: string, pieces: readonly string[]): boolean {
  const code = codeOf(tree, file);
  return code !== undefined && pieces.every((piece) => code.includes(bareCode(piece)));
}

function withoutExtensions(library: RoutedLibrary, names: readonly string[]): RoutedLibrary {
  if (names.length === 0) return library;
  const { spirv } = library.settings;
  // What a description says of an extension by name is its author's choice, and no defect.
  const extensions = { ...Object.fromEntries(names.map((name) => [name, false])), ...spirv?.extensions };
  return { ...library, settings: { ...library.settings, spirv: { ...spirv, extensions } } };
}

function isNeeded(tree: Tree, library: RoutedLibrary, mend: Mend, compiles: (path: string) => boolean): boolean {
  const { supply = [], replace = {}, addFlags = {}, dropExtensions } = mend;
  const flagsOf = ({ settings, route }: RoutedLibrary): string => spirvFlags(settings, route).join(" ");
  return (
    Object.entries(mend.while ?? {}).every(([file, pieces]) => holds(tree, file, pieces)) &&
    [...supply, ...Object.values(replace)].every((written) => mendSource(tree, written)) &&
    Object.keys(replace).every(compiles) &&
    // Flags that only go with a replacement may be for a source that a patch has taken out.
    (!mend.addFlags || mend.replace !== undefined || Object.keys(addFlags).some(compiles)) &&
    (!dropExtensions || flagsOf(withoutExtensions(library, dropExtensions)) !== flagsOf(library))
  );
}

/** The library with the mends that it needs. */
export function mended(tree: Tree, library: RoutedLibrary): RoutedLibrary {
  const { mends: described = {}, sources, layers = {}, generators = {} } = library.settings;
  let compiled: Set<string> | undefined;
  const compiles = (path: string): boolean => {
    compiled ??= new Set(
      [sources, ...Object.values(layers).map((layer) => layer.sources)]
        .flatMap((set) => (set ? readSources(tree, set, Object.keys(generators)).sources : []))
        .map((source) => source.path),
    );
    return compiled.has(tree.staged(path));
  };
  const mends = Object.entries(described)
    .filter(([, mend]) => isNeeded(tree, library, mend, compiles))
    .map(([name, mend]) => ({ name, ...mend }));
  const extensions = mends.flatMap(({ dropExtensions = [] }) => dropExtensions);
  return { ...withoutExtensions(library, extensions), mends };
}

export function withMendedSources(tree: Tree, { mends = [] }: RoutedLibrary, sources: readonly Source[]): Source[] {
  const byStagedPath = <T>(tables: (Record<string, T> | undefined)[]): [string, T][] =>
    tables.flatMap((table) => Object.entries(table ?? {})).map(([path, value]) => [tree.staged(path), value]);
  const replacements = new Map(byStagedPath(mends.map(({ replace }) => replace)));
  const additions = byStagedPath(mends.map(({ addFlags }) => addFlags));
  return sources.map((source) => {
    const replacement = replacements.get(source.path);
    const added = additions.flatMap(([path, flags]) => (path === source.path ? flags.flat() : []));
    const own = replacement ? { ...mendSource(tree, replacement)!, standsFor: source.path } : source;
    return { ...own, flags: [...source.flags, ...added] };
  });
}
