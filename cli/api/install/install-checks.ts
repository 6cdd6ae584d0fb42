// What keeps a finished build from being installed. Nothing is written until all of it has been looked at.
import { Notices } from "../../builder/notices.ts";
import type { BuildOptions } from "../../builder/options.ts";
import { withOutputLocked } from "../../builder/output/lock.ts";
import { acceptor, nameOf } from "../../checks/acceptance.ts";
import { defaultLayout, type Layouts } from "../../delivery/layouts.ts";
import type { ManifestLibrary } from "../../delivery/manifest.ts";
import { describeUnmet, unmetByLibrary } from "../../delivery/needs.ts";
import { placementsOf } from "../../delivery/placement.ts";
import { amendLibraries } from "../../delivery/shipment.ts";
import { unfinishedIn } from "../../delivery/unfinished.ts";
import { ClcforgeError, errorMessage, InputError } from "../../support/errors.ts";
import { type FindingName, splitFindingName } from "../../support/finding-names.ts";

export interface PendingInstall {
  /** The build's output folder. */
  readonly folder: string;
  readonly layouts: Layouts;
  readonly libraries: readonly ManifestLibrary[];
  /** Those that `-t` asked for by name, or as `all`. */
  readonly named: readonly ManifestLibrary[];
  /** Whether everything in the folder is to be installed. */
  readonly isWhole: boolean;
}

interface Objection {
  readonly names: readonly FindingName[];
  /** Several libraries with the same fault share one line. */
  readonly text: (files: string) => string;
}

/** No option accepts these, since the files are not what the user takes them for. */
export function refuseOutdated({ folder, libraries, isWhole }: PendingInstall): void {
  const unfinished = unfinishedIn(folder);
  const lacking = unfinished.find((name) => !libraries.some((library) => library.name === name));
  if (isWhole && lacking !== undefined)
    throw new InputError(
      `the last build of '${lacking}' failed or was interrupted, so '${folder}' lacks it; build it again, or name the other targets with -t`,
    );
  for (const { name, failed, partial } of libraries) {
    if (failed || unfinished.includes(name))
      throw new InputError(
        `the last build of '${name}' failed or was interrupted, so '${folder}' holds an outdated one; build it again`,
      );
    if (partial)
      throw new InputError(`'${name}' in '${folder}' is partial: it was built with --only; build it again without`);
  }
}

function treeObjections({ cmake, accepted = [] }: ManifestLibrary, layouts: Layouts): Objection[] {
  if (!cmake) return [];
  const objections = (layouts.has(defaultLayout) ? (cmake.outsidePrefix ?? []) : []).map((folder): Objection => ({
    names: [`outsidePrefix:${folder}`],
    text: () =>
      `this tree's CMake installs into '${folder}', outside the prefix, which clcforge would leave out; make that folder relative to the prefix, or install with another --layout`,
  }));
  // Its build has refused each patch that was not accepted by name.
  const isAccepted = accepted.some((name) => splitFindingName(name).kind === "unfollowed");
  if (cmake.status === "followed") return objections;
  const how = cmake.status === "differs" ? `differs (${cmake.differences.join(", ")})` : "was not asked";
  const text = (files: string): string =>
    `the tree's own CMake ${how}, so it may not build ${files}; build again with --from-cmake`;
  return [...objections, { names: isAccepted ? [] : ["unfollowed"], text }];
}

function objectionsTo(library: ManifestLibrary, { folder, layouts, libraries, named }: PendingInstall): Objection[] {
  const isPlaced = (each: ManifestLibrary): boolean =>
    [...layouts.values()].some((layout) => placementsOf(layout, each, libraries).length > 0);
  const objections = isPlaced(library) || layouts.has(defaultLayout) ? treeObjections(library, layouts) : [];
  // A layout may well hold only texts or headers.
  const isInVain = [...layouts.values()].some((layout) => layout.libraries.length > 0) && !libraries.some(isPlaced);
  if (!isPlaced(library) && (named.includes(library) || isInVain)) {
    objections.push({
      names: [`unplaced:${library.target}`],
      text: (files) => `no chosen layout has a place for ${files}; add a --layout that has, or leave the target out`,
    });
  }
  const isAccepted = acceptor(library.accepted);
  const wayOut = library.options.asPublished ? ". To mend known defects, build it again without --as-published" : "";
  for (const [name, layout] of layouts) {
    for (const { findings, why } of unmetByLibrary(layout, library, libraries, folder)) {
      const open = findings.filter((finding) => !isAccepted(nameOf(finding)));
      const shown = open.length > 0 ? open : findings;
      const fault = describeUnmet({ findings: shown, why });
      objections.push({
        names: shown.map(nameOf),
        text: (files) => `the layout '${name}' does not fit ${files}: ${fault}${wayOut}`,
      });
    }
  }
  return objections;
}

export function refuseUnfit(installation: PendingInstall, options: BuildOptions & { from?: string }): void {
  const byText = new Map<string, Objection & { files: string[] }>();
  for (const library of installation.libraries) {
    const isAccepted = acceptor(library.accepted);
    for (const objection of objectionsTo(library, installation)) {
      const names = objection.names.filter((name) => !isAccepted(name));
      const key = objection.text("");
      const earlier = byText.get(key);
      const files = [...(earlier?.files ?? []), `'${library.files[0].path}'`];
      byText.set(key, { text: objection.text, names: [...(earlier?.names ?? []), ...names], files });
    }
  }
  const notices = new Notices(options);
  for (const { names, text, files } of byText.values())
    notices.refuse({
      names,
      message: text(files.length > 2 ? `${files[0]} and ${files.length - 1} more` : files.join(" and ")),
    });
  // A build that has just run has shown its warnings itself.
  for (const { files, warnings = [] } of options.from ? installation.libraries : []) {
    const message = `the build of '${files[0].path}' warned of ${warnings.join(", ")}; 'clcforge verify' shows each finding`;
    if (warnings.length > 0) notices.warnOf({ names: warnings as FindingName[], message });
  }
  notices.raise("Nothing was installed");
}

/** Records in the manifest what `--accept` named and the build had not. A folder that cannot be written is installed all the same. */
export async function recordAccepted({ folder, libraries }: PendingInstall, options: BuildOptions): Promise<void> {
  const newFor = ({ name, accepted = [], acceptedAtInstall = [] }: ManifestLibrary): string[] =>
    libraries.some((library) => library.name === name)
      ? (options.accept ?? []).filter((each) => ![...accepted, ...acceptedAtInstall].includes(each))
      : [];
  if (libraries.every((library) => newFor(library).length === 0)) return;
  const notices = new Notices({ onEvent: options.onEvent });
  try {
    await withOutputLocked({ outputDir: folder, notices }, options.signal, (view) =>
      amendLibraries(view, folder, (library) => {
        const added = newFor(library);
        return added.length > 0
          ? { acceptedAtInstall: [...new Set([...(library.acceptedAtInstall ?? []), ...added])].sort() }
          : {};
      }),
    );
  } catch (error) {
    if (!(error instanceof ClcforgeError) || options.signal?.aborted) throw error;
    notices.note(`the manifest does not record what was accepted: ${errorMessage(error)}`);
  }
}
