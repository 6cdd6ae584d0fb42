// Layers a library's source lists into its sources, in link order.
import { posix } from "node:path";
import picomatch from "picomatch";
import { InputError } from "../support/errors.ts";
import { nearest } from "../support/suggest.ts";
import type { CMakeArgument } from "./cmake-calls.ts";
import { type CMakeList, parseCMakeList } from "./cmake-list.ts";
import { readCMakeVariable } from "./cmake-variable.ts";
import type { CMakeVariable, SourceEntry, SourceSettings } from "./schema.ts";
import { parseSourceList } from "./source-list.ts";
import type { Tree } from "./tree.ts";

export interface Source {
  /** A staged path, or the name of the generator. */
  readonly path: string;
  readonly generated: boolean;
  /** Flags that its list gives it. */
  readonly flags: readonly string[];
  /** Tells apart the compiles of one file, by the flags that the description gives each. */
  readonly variant?: string;
  /** The staged source that a mend has replaced with this one. */
  readonly standsFor?: string;
  /** The text of a source that comes with clcforge, and so lies in no tree. */
  readonly text?: string;
}

export interface SourceSet {
  readonly sources: readonly Source[];
  /** The staged paths of the lists that were read. */
  readonly lists: readonly string[];
}

interface ListedSource {
  readonly text: string;
  readonly path: string;
  /** The list and line that hold it. */
  readonly place?: string;
  /** The glob that found it. */
  readonly glob?: string;
  readonly flags?: readonly string[];
}

export function readSources(tree: Tree, settings: SourceSettings, generators: readonly string[]): SourceSet {
  const described = (items: readonly SourceEntry[] = []): ListedSource[] =>
    items.flatMap((item) => entriesOf(tree, item, generators));
  const lists = findLists(tree, settings);
  const entries = described(settings.first);
  const flags = new Map<string, string[]>();
  for (const path of lists) {
    const folder = posix.dirname(path);
    const list = readList(tree, path, settings);
    for (const { text, base, line } of list.entries) {
      const staged = text.startsWith("/") ? text : `${folder}/${base}/${text}`;
      entries.push({ text, path: staged, place: `${tree.real(path)}:${line}` });
    }
    for (const option of list.options) {
      for (const file of option.files.map((name) => tree.canonical(`${folder}/${name}`))) {
        flags.set(file, [...(flags.get(file) ?? []), ...option.flags]);
      }
    }
  }

  const isExcluded = picomatch((settings.exclude ?? []).map((glob) => tree.staged(glob)));
  const taken = new Set<string>();
  const sources = new Map<string, Source>();
  for (const entry of [...entries, ...described(settings.files)]) {
    const variant = entry.flags?.length ? JSON.stringify(entry.flags) : undefined;
    const identity = (settings.overrideBy === "name" ? posix.basename(entry.text) : entry.text) + (variant ?? "");
    const path = tree.canonical(entry.path);
    if (taken.has(identity) || isExcluded(path)) continue;
    taken.add(identity);
    const generated = generators.includes(entry.text);
    if (!generated && !tree.isFile(path)) throw missing(tree, entry, path);
    if (entry.glob && tree.isBehindOutput(entry.glob, entry.path)) {
      throw new InputError(
        `a glob matches '${tree.real(entry.path)}' in the output folder; choose another folder with -o, or leave the file out under sources.exclude`,
      );
    }
    const own = [...(flags.get(path) ?? []), ...(entry.flags ?? [])];
    const source = { path: generated ? entry.text : path, generated, flags: own, variant };
    sources.set(source.path + (variant ?? ""), source);
  }
  const comesFirst = ({ path }: Source): number => Number(settings.irFirst === true && path.endsWith(".ll"));
  return { sources: [...sources.values()].sort((a, b) => comesFirst(b) - comesFirst(a)), lists };
}

export function findLists(tree: Tree, settings: SourceSettings): string[] {
  const names = settings.lists ?? ["SOURCES"];
  return (settings.folders ?? []).flatMap((written) => {
    const folder = tree.canonicalFolder(tree.staged(written.replace(/\?$/, "")));
    const found = names.map((name) => `${folder}/${name}`).filter((path) => tree.isFile(path));
    if (found.length > 0 || written.endsWith("?")) return found;
    throw new InputError(`the list '${tree.real(folder)}/${names.at(-1)}' is missing`, {
      advice: "; restore it, or take its folder out of sources.folders",
    });
  });
}

export function readList(tree: Tree, path: string, { cmakeCalls }: SourceSettings): CMakeList {
  const file = tree.real(path);
  const text = tree.view.text(file);
  return cmakeCalls ? parseCMakeList(text, file, cmakeCalls) : { entries: parseSourceList(text), options: [] };
}

/** An entry that begins with the file's own folder comes as `{src}/...` or `{config}/...`. */
export function cmakeVariableOf(tree: Tree, query: CMakeVariable): CMakeArgument[] {
  const staged = tree.staged(query.cmake);
  if (!tree.isFile(staged)) throw missing(tree, { text: query.cmake, path: staged }, staged);
  const [file, folder] = [tree.real(staged), posix.dirname(staged).replace(/^\w+/, "{$&}")];
  return readCMakeVariable(tree.view.text(file), file, query, folder);
}

function entriesOf(tree: Tree, item: SourceEntry, generators: readonly string[]): ListedSource[] {
  if (typeof item === "string") return expand(tree, item, generators);
  if ("files" in item) {
    const entries = item.files.flatMap((text) => expand(tree, text, generators));
    return entries.map((entry) => ({ ...entry, flags: item.flags.flat() }));
  }
  const { cmake, folder = posix.dirname(cmake) } = item;
  return cmakeVariableOf(tree, item).map(({ text, line }) => ({
    text,
    path: tree.staged(/^[/{]/.test(text) ? text : `${folder}/${text}`),
    place: `${tree.real(tree.staged(cmake))}:${line}`,
  }));
}

function expand(tree: Tree, text: string, generators: readonly string[]): ListedSource[] {
  const path = tree.staged(text);
  if (generators.includes(text) || !picomatch.scan(path).isGlob) return [{ text, path }];
  const files = tree.glob(path);
  if (files.length === 0) throw new InputError(`the glob '${text}' matches no file in '${tree.mounts.src}'`);
  return files.map((file) => ({ text: file, path: file, glob: path }));
}

function missing(tree: Tree, { text, place }: ListedSource, path: string): InputError {
  let folder = posix.dirname(path);
  let depth = 1;
  for (; folder.includes("/") && folder !== "/" && !tree.view.isFolder(tree.real(folder)); depth++)
    folder = posix.dirname(folder);
  const relative = (file: string): string => file.slice(folder.length + 1);
  const near = nearest(relative(path), tree.filesUnder(folder, { depth }).map(relative));
  const advice = near ? `, did you mean '${tree.real(folder)}/${near}'?` : "; add the file or remove the entry";
  return new InputError(`no file '${text}'`, { place, advice });
}
