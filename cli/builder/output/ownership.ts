// Which entries of an output folder's manifest are this project's, and so may be removed once it no longer makes them.
//
// A manifest names no place, so that equal builds give equal manifests, and two trees can have the same description. So
// the cache remembers from which place each file of a folder came. A file that it does not know stays, unless the manifest
// gives it this project's "name".
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import type { ManifestFile, ManifestLibrary } from "../../delivery/manifest.ts";
import type { Owner } from "../../delivery/revision.ts";
import { realPlace } from "../../disk/paths.ts";
import type { Plan } from "../../plan/plan.ts";
import { lookUpTarget } from "../../project/targets.ts";
import { type Digest, digestOf } from "../../support/digest.ts";
import type { PlanningOptions } from "../options.ts";
import type { Workspace } from "../workspace.ts";

/** A tree, and the description that `--config` named for it. */
type SourcePlace = readonly string[];

/** By path under the output folder: the file's digest, and the place that it came from. */
type Origins = Record<string, { readonly sha256: string; readonly place: SourcePlace }>;

export class Ownership implements Owner {
  readonly label: string;
  readonly stillMakes: Owner["stillMakes"];
  readonly #name: string | undefined;
  readonly #place: SourcePlace;
  readonly #key: Digest;
  readonly #store: Workspace["store"];
  /** What the cache remembered when this build began. */
  readonly #origins: Origins;

  constructor(workspace: Workspace, plan: Plan, { config }: PlanningOptions, headers: Iterable<string>) {
    const { project, cmake, store, outputDir } = workspace;
    const data = project.descriptions.filter(({ isDerived }) => !isDerived).map((file) => file.data);
    this.#name = data.at(-1)!.name;
    this.label = this.#name ?? digestOf(JSON.stringify([data, [...headers]])).slice(0, 16);
    this.#place = config === undefined ? [project.root] : [project.root, realPlace(resolve(config))];
    this.#key = digestOf(JSON.stringify(["origins", realPlace(outputDir)]));
    this.#store = store;
    this.#origins = store.readRecord<Origins>(this.#key) ?? {};
    const planned = plan.libraries.map(({ library }) => library);
    this.stillMakes = ({ name, target }: ManifestLibrary): boolean =>
      planned.some((library) => library.target.name === target)
        ? planned.some((library) => library.name === name)
        : cmake?.isComplete === false || lookUpTarget(project.targets, target)?.name === target;
  }

  owns({ path, sha256 }: ManifestFile, project: string | undefined): boolean {
    const origin = Object.hasOwn(this.#origins, path) ? this.#origins[path] : undefined;
    const place = origin?.sha256 === sha256 ? origin.place : undefined;
    if (isDeepStrictEqual(place, this.#place)) return true;
    // A place that is gone may be where this very project lay before it was moved.
    return project !== undefined && project === this.#name && !place?.every((each) => existsSync(each));
  }

  remember(files: readonly ManifestFile[]): void {
    // Read anew, since other builds may share the folder.
    const earlier = this.#store.readRecord<Origins>(this.#key) ?? {};
    const own = Object.fromEntries(files.map(({ path, sha256 }) => [path, { sha256, place: this.#place }]));
    const origins = { ...earlier, ...own };
    if (!isDeepStrictEqual(origins, earlier)) this.#store.writeRecord(this.#key, origins);
  }
}
