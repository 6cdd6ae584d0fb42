// Installs libraries into a prefix: those of a build that it runs first, or those that an earlier one left.
import { isAbsolute, join, resolve } from "node:path";
import { openWorkspace } from "../../builder/open-workspace.ts";
import { type BuildOptions, defaults } from "../../builder/options.ts";
import { FailureRecord } from "../../builder/output/failure-record.ts";
import { describedLayouts } from "../../builder/output/manifest-facts.ts";
import { type InstalledFile, installItems, requireWritable } from "../../delivery/installer.ts";
import { chooseLayouts, type Layouts, requireTargets, targetsPlaced } from "../../delivery/layouts.ts";
import { type Manifest, type ManifestLibrary, manifestName, parseManifest } from "../../delivery/manifest.ts";
import { type Folders, foldersWritten, pkgConfigItems, placeAll } from "../../delivery/placement.ts";
import { FileView } from "../../disk/file-view.ts";
import { refuseBesideFinishedBuild } from "../../options/refusals.ts";
import { namesRequested } from "../../project/targets.ts";
import { InputError, InterruptedError } from "../../support/errors.ts";
import { suggestion } from "../../support/suggest.ts";
import { build } from "../build.ts";
import { validOptions } from "../option-schemas.ts";
import { listTargets } from "../targets.ts";
import { recordAccepted, refuseOutdated, refuseUnfit } from "./install-checks.ts";

export interface InstallOptions extends BuildOptions {
  readonly prefix: string;
  /** `share` by default. Like `includedir`, it is absolute or under the prefix. */
  readonly datadir?: string;
  /** `include` by default. */
  readonly includedir?: string;
  /** Goes before every path that is written, and into no file. DESTDIR by default. */
  readonly destdir?: string;
  /** `upstream` by default. */
  readonly layouts?: readonly string[];
  /** The output folder of an earlier build, to install in place of building. */
  readonly from?: string;
}

export interface InstallResult {
  readonly files: readonly InstalledFile[];
}

export async function install(given: InstallOptions): Promise<InstallResult> {
  const options = await validOptions("install", given);
  const { prefix, datadir = "share", includedir = "include", destdir, layouts: names, from, ...building } = options;
  for (const [name, value] of Object.entries({ prefix, datadir, includedir, from: from ?? "." }))
    if (!value) throw new InputError(`--${name} is empty; name a folder`);
  const folders = {
    prefix: resolve(prefix),
    datadir: resolve(prefix, datadir),
    includedir: resolve(prefix, includedir),
  };
  const root = resolve((destdir ?? process.env.DESTDIR) || "/");
  if (root !== "/" && !isAbsolute(prefix))
    throw new InputError(
      `--prefix must be an absolute path when DESTDIR is set, but is '${prefix}'; name one such as /usr`,
    );
  if (from) refuseBesideFinishedBuild(building);
  if (building.only) throw new InputError("a library of only some builtins cannot be installed; leave out 'only'");

  const targets = from ? building.targets : await buildFor(building, names, folders, root);
  if (options.signal?.aborted) throw new InterruptedError();
  const built = resolve(from ?? building.outputDir ?? defaults.outputDir);
  const manifest = readManifest(built);
  const layouts = chooseLayouts(manifest.layouts, names);
  const libraries = librariesOf(manifest, targets, built);
  const asked = namesRequested(building.targets);
  const named = libraries.filter((library) => ["all", ...namesOfTarget(library)].some((name) => asked.includes(name)));
  const isWhole = from !== undefined && (asked.length === 0 || asked.includes("all"));
  const installation = { folder: built, layouts, libraries, named, isWhole };
  refuseOutdated(installation);
  requireTargets(layouts, libraries.flatMap(namesOfTarget));
  const [move] = libraries.flatMap(({ cmake }) => (cmake?.status === "followed" ? (cmake.moves ?? []) : []));
  for (const name of move ? [...layouts.keys()].filter((each) => each !== "upstream") : []) {
    const message = `this tree's CMake has ${move}, which only the layout 'upstream' follows; '${name}' keeps its own paths`;
    options.onEvent?.({ type: "note", message });
  }
  const items = placeAll(layouts, libraries, manifest.headers, folders);
  refuseUnfit(installation, options);
  await recordAccepted(installation, options);
  return { files: installItems(items, built, root) };
}

/** Refuses what it can before the first compile. Returns the targets that were built. */
async function buildFor(
  options: BuildOptions,
  layoutNames: readonly string[] | undefined,
  folders: Folders,
  root: string,
): Promise<string[]> {
  // The build says all that there is to say of the project, and raises what --strict makes of it.
  const quiet = { ...options, strict: false, onEvent: undefined };
  const { project } = await openWorkspace(quiet).catch(async (error: unknown) => {
    await new FailureRecord(options).fail();
    throw error;
  });
  const layouts: Layouts = chooseLayouts(describedLayouts(project), layoutNames);
  const described = project.targets.flatMap(({ name, shortNames }) => [name, ...shortNames]);
  const targets = options.targets?.length ? options.targets : (targetsPlaced(layouts, described) ?? ["all"]);
  const chosen = (await listTargets({ ...quiet, targets })).targets;
  requireTargets(
    layouts,
    chosen.flatMap(({ name, shortNames }) => [name, ...shortNames]),
  );
  pkgConfigItems(layouts, folders);
  for (const folder of foldersWritten(layouts, folders)) requireWritable(join(root, folder));
  return (await build({ ...options, targets })).outputs.map(({ target }) => target);
}

function readManifest(folder: string): Manifest {
  const [view, path] = [new FileView(), join(folder, manifestName)];
  if (!view.isFile(path)) throw new InputError(`there is no '${path}'; --from takes the -o folder of a build`);
  return parseManifest(view.text(path), path);
}

function namesOfTarget({ target, shortNames }: ManifestLibrary): string[] {
  return [target, ...shortNames];
}

function librariesOf({ libraries }: Manifest, requests: readonly string[] = [], folder: string): ManifestLibrary[] {
  const names = new Set(namesRequested(requests));
  if (requests.length > 0 && names.size === 0) throw new InputError("-t names no target; leave it out to install all");
  const chosen = new Set(names.delete("all") || names.size === 0 ? libraries : []);
  // Companions join the set while it is walked.
  for (const name of names) {
    const found = libraries.filter((library) => namesOfTarget(library).includes(name));
    if (found.length === 0) {
      const known = new Set(libraries.flatMap(namesOfTarget));
      throw new InputError(`'${name}' was not built in '${folder}'${suggestion(name, known)}`);
    }
    for (const library of found) {
      chosen.add(library);
      for (const companion of library.companions) names.add(companion);
    }
  }
  return [...chosen];
}
