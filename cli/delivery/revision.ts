// What a delivery changes in a manifest: which earlier entries stay, and which files are outdated. It touches no file.
import { isDeepStrictEqual } from "node:util";
import {
  type Manifest,
  type ManifestFile,
  type ManifestLibrary,
  manifestVersion,
  namesOf,
  pathsIn,
  type ProjectFacts,
} from "./manifest.ts";

/** The project that delivers. */
export interface Owner {
  /** What the manifest calls it. */
  readonly label: string;
  /** Whether it delivered this file. `project` is what the manifest calls the one that did. */
  owns(file: ManifestFile, project: string | undefined): boolean;
  readonly stillMakes: (library: ManifestLibrary) => boolean;
}

export interface Revision {
  readonly manifest: Manifest;
  /** The owner's files that nothing lists any more. An alias has its library's digest, and that one's path. */
  readonly outdated: readonly (ManifestFile & { readonly original?: string })[];
}

/** A file's name may hold a variable or LLVM's version, and the project still makes it for the other value. */
function isOtherVariant(before: ManifestLibrary, now: ManifestLibrary): boolean {
  const variant = ({ options, toolchain }: ManifestLibrary): unknown => [options.variables, parseInt(toolchain.llvm)];
  return before.name === now.name && !isDeepStrictEqual(variant(before), variant(now));
}

/** Earlier entries stay, unless they are another release's, their project has dropped them, or this one takes a file of theirs. */
export function revise(
  earlier: Manifest | undefined,
  facts: ProjectFacts,
  owner: Owner,
  library: ManifestLibrary,
): Revision {
  const isOwn = (entry: ManifestLibrary | Manifest["headers"][number]): boolean =>
    owner.owns("files" in entry ? entry.files[0] : entry, entry.project);
  const owned = <T>(entry: T): T => ({ ...entry, project: owner.label });
  const { libraries = [], headers = [] } = earlier ?? {};
  const isSameRelease = earlier?.release === facts.release;
  const taken = new Set([...namesOf(library), ...facts.headers.map(({ path }) => path)]);
  const kept = libraries
    .filter((other) => isSameRelease && other.name !== library.name && !namesOf(other).some((name) => taken.has(name)))
    .flatMap((other) => (!isOwn(other) ? other : owner.stillMakes(other) ? owned(other) : []));
  const othersHeaders = headers.filter(
    (header) => isSameRelease && header.project && !isOwn(header) && !taken.has(header.path),
  );
  const manifest: Manifest = {
    version: manifestVersion,
    ...facts,
    headers: [...othersHeaders, ...facts.headers.map(owned)].sort((a, b) => (a.path < b.path ? -1 : 1)),
    libraries: [...kept, owned(library)],
  };
  const listed = new Set(pathsIn(manifest));
  const filesOf = ({ files, aliases }: ManifestLibrary): Revision["outdated"] => [
    ...aliases.map((path) => ({ path, sha256: files[0].sha256, original: files[0].path })),
    ...files,
  ];
  const ownFiles = libraries.filter((other) => isOwn(other) && !isOtherVariant(other, library)).flatMap(filesOf);
  return { manifest, outdated: [...ownFiles, ...headers.filter(isOwn)].filter(({ path }) => !listed.has(path)) };
}
