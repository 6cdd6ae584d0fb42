// Puts one library, the project's headers and their lines of the manifest into the output folder, as one step.
import type { FileView } from "../disk/file-view.ts";
import type { Contents } from "../disk/write-file.ts";
import type { Digest } from "../support/digest.ts";
import {
  type Manifest,
  type ManifestFile,
  type ManifestLibrary,
  manifestName,
  manifestText,
  type ProjectFacts,
  readManifestIn,
} from "./manifest.ts";
import { OutputFolder } from "./publish.ts";
import { type Owner, revise, type Revision } from "./revision.ts";

export class Shipment {
  readonly #path: string;
  readonly #facts: ProjectFacts;
  readonly #owner: Owner;
  readonly #library: ManifestLibrary;
  readonly #isFirst: boolean;

  /** Only a build's first shipment looks at each header. The others go by the manifest. */
  constructor(path: string, facts: ProjectFacts, owner: Owner, library: ManifestLibrary, isFirst: boolean) {
    this.#owner = owner;
    this.#isFirst = isFirst;
    this.#path = path;
    this.#facts = facts;
    this.#library = library;
  }

  /** Whether the folder already is as `put` would leave it. */
  hasArrived(view: FileView): boolean {
    const folder = new OutputFolder(this.#path, view);
    const { files, aliases } = this.#library;
    const { text, manifest } = readManifestIn(view, this.#path);
    if (this.#missing(folder, manifest).length > 0) return false;
    if (!aliases.every((alias) => folder.holdsAlias(alias, files[0].path, files[0].sha256 as Digest))) return false;
    return text === manifestText(this.#revised(manifest).manifest);
  }

  /** The caller holds the folder's lock, and made the view after taking it. */
  put(view: FileView, contentOf: (name: string) => Contents): void {
    const folder = new OutputFolder(this.#path, view);
    const { files, aliases } = this.#library;
    const { text, manifest } = readManifestIn(view, this.#path);
    const { manifest: revised, outdated } = this.#revised(manifest);
    // First, since a new file may need an outdated one's name for a folder. One that somebody has changed is theirs.
    for (const { path, sha256, original = path } of outdated)
      if (folder.holds(path, sha256 as Digest) || folder.linksTo(path, original)) folder.remove(path);
    for (const { path } of this.#missing(folder, manifest)) folder.write(path, contentOf(path));
    for (const alias of aliases) folder.alias(alias, files[0].path, files[0].sha256 as Digest);
    const after = manifestText(revised);
    if (text !== after) folder.write(manifestName, after);
  }

  #missing(folder: OutputFolder, earlier: Manifest | undefined): ManifestFile[] {
    const { headers } = this.#facts;
    const known = new Map(this.#isFirst ? [] : earlier?.headers.map(({ path, sha256 }) => [path, sha256]));
    const wanted = [...this.#library.files, ...headers.filter(({ path, sha256 }) => known.get(path) !== sha256)];
    return wanted.filter(({ path, sha256 }) => !folder.holds(path, sha256 as Digest));
  }

  #revised(earlier: Manifest | undefined): Revision {
    return revise(earlier, this.#facts, this.#owner, this.#library);
  }
}

/** Changes some keys of the listed libraries. The caller holds the folder's lock. */
export function amendLibraries(
  view: FileView,
  path: string,
  changesOf: (library: ManifestLibrary) => Partial<ManifestLibrary>,
): void {
  const { text, manifest } = readManifestIn(view, path);
  if (!manifest) return;
  const libraries = manifest.libraries.map((library) => ({ ...library, ...changesOf(library) }));
  const after = manifestText({ ...manifest, libraries });
  if (after !== text) new OutputFolder(path, view).write(manifestName, after);
}
