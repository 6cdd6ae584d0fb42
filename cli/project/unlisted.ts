// Finds sources that lie beside a source list but that nothing names, which a build would pass over in silence.
import { posix } from "node:path";
import picomatch from "picomatch";
import { InputError } from "../support/errors.ts";
import { type Circumstances, resolveLibraries } from "./library.ts";
import type { Project } from "./project.ts";
import type { SourceEntry, SourceSettings } from "./schema.ts";
import { findLists, readList, readSources } from "./sources.ts";
import type { Tree } from "./tree.ts";

/** `name` is a path in the tree. Every target's lists count, since one target's list may reach into another's folder. */
export function unlistedSources(project: Project, circumstances: Circumstances): { name: string; message: string }[] {
  try {
    return findUnlisted(project, circumstances).map(([file, list]) => ({
      name: posix.relative(project.root, file),
      message: `no list names '${file}', so it is not built; add it to '${list}'`,
    }));
  } catch (error) {
    // With a list of some other target unreadable, nothing can be called unlisted.
    if (error instanceof InputError) return [];
    throw error;
  }
}

function findUnlisted({ tree, targets, descriptions }: Project, circumstances: Circumstances): [string, string][] {
  const settings = targets.flatMap((target) => resolveLibraries(target, circumstances)).map((each) => each.settings);
  const sets = settings.flatMap((own) =>
    [own, ...Object.values(own.layers ?? {})].flatMap((each) => each.sources ?? []),
  );
  const endings = new Set([".cl", ".ll", ...settings.flatMap(({ rules = {} }) => Object.keys(rules))]);
  const isSource = (file: string): boolean => endings.has(posix.extname(file));
  const lists = new Map(sets.flatMap((set) => findLists(tree, set).map((list) => [list, set] as const)));
  const listed = new Set(
    [...lists].flatMap(([list, set]) => withVariants(tree, list).flatMap((each) => entriesOf(tree, each, set))),
  );
  const namedBy = (entry: SourceEntry): string[] =>
    typeof entry === "string" || "files" in entry
      ? [typeof entry === "string" ? entry : entry.files].flat()
      : readSources(tree, { files: [entry] }, []).sources.map(({ path }) => path.replace(/^\w+/, "{$&}"));
  const globs = sets.flatMap(({ first = [], files = [], exclude = [] }) => [
    ...first,
    ...files.flatMap(namedBy),
    ...exclude,
  ]);
  const isGlobbed = picomatch([...new Set(globs)].map((glob) => tree.staged(glob)));

  // Sorted so that the list nearest to a file claims it last.
  const byDepth = [...lists.keys()].sort((a, b) => posix.dirname(a).length - posix.dirname(b).length);
  const found = byDepth.flatMap((list) =>
    tree
      .filesUnder(posix.dirname(list))
      .filter(isSource)
      .map((file) => [file, list] as const),
  );
  const unlisted = [...new Map(found)].filter(([file]) => !listed.has(file) && !isGlobbed(file));
  const withoutMention = (candidates: typeof unlisted, texts: readonly string[]): typeof unlisted =>
    candidates.filter(([file]) => !texts.some((text) => mentions(text, file)));

  // A description may name it under a condition that does not hold now, and a source may include it.
  const undescribed = withoutMention(
    unlisted,
    descriptions.map(({ data }) => JSON.stringify(data)),
  );
  if (undescribed.length === 0) return [];
  const texts = [...listed]
    .filter((file) => tree.isFile(file))
    .map((file) => tree.view.bytes(tree.real(file)).toString());
  return withoutMention(undescribed, texts).map(([file, list]) => [tree.real(file), tree.real(list)]);
}

/** SOURCES_3.9 beside SOURCES is the list for another version of LLVM. */
function withVariants(tree: Tree, list: string): string[] {
  const folder = posix.dirname(list);
  const siblings = [...tree.view.list(tree.real(folder))].map((name) => `${folder}/${name}`);
  return [list, ...siblings.filter((path) => path.startsWith(`${list}_`))];
}

function entriesOf(tree: Tree, list: string, set: SourceSettings): string[] {
  return readList(tree, list, set).entries.map(({ text, base }) =>
    tree.canonical(`${posix.dirname(list)}/${base}/${text}`),
  );
}

function mentions(text: string, file: string): boolean {
  const name = posix.basename(file);
  return [`/${name}"`, `"${name}"`, `/${name}>`, `<${name}>`].some((quoted) => text.includes(quoted));
}
