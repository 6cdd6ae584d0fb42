// Keeps what a build writes apart from what it reads.
import { basename, dirname, join } from "node:path";
import { manifestName, pathsIn, readManifestIn } from "../../delivery/manifest.ts";
import { unfinishedFolder } from "../../delivery/unfinished.ts";
import { FileView } from "../../disk/file-view.ts";
import { realPathOf } from "../../disk/mounts.ts";
import { entryOf, isWithin, realPlace } from "../../disk/paths.ts";
import { partialPrefix } from "../../disk/write-file.ts";
import { mountsFile } from "../../engine/staging.ts";
import type { Plan } from "../../plan/plan.ts";
import type { Project } from "../../project/project.ts";
import type { Written } from "../../project/tree.ts";
import type { Store } from "../../store/store.ts";
import { InputError } from "../../support/errors.ts";

/** What `clcforge plan` leaves in its folder. */
const exported = ["out", "text", "src", "config", "llvm", "plan.json", "build.ninja", "compile_commands.json"];

function namesWritten(view: FileView, folder: string): Set<string> {
  const { manifest } = readManifestIn(view, folder);
  const isExport = view.isFile(join(folder, mountsFile));
  return new Set([
    manifestName,
    unfinishedFolder,
    ...(manifest ? pathsIn(manifest) : []),
    ...(isExport ? exported : []),
  ]);
}

export function writtenTo(view: FileView, outputDir: string, store: Store): Written {
  const [folder, cache] = [realPlace(outputDir), realPlace(store.root)];
  let names: Set<string> | undefined;
  const isOutput = (path: string): boolean =>
    basename(path).startsWith(partialPrefix) ||
    (names ??= namesWritten(view, outputDir)).has(path.slice(folder.length + 1));
  return { folder, has: (path) => path === cache || (path !== folder && isWithin(folder, path) && isOutput(path)) };
}

/** Gives a test of whether a path is one that builds write, or a folder on the way to one. It reads the manifest as it is now. */
export function ownWork(outputDir: string, store: Store): (path: string) => boolean {
  const [folder, cache] = [realPlace(outputDir), realPlace(store.root)];
  const made = new Set([cache]);
  for (const name of namesWritten(new FileView(), outputDir)) made.add(join(folder, name));
  for (const path of made) made.add(dirname(path));
  return (path) => made.has(entryOf(path));
}

/** Takes absolute paths. An output that is a link to an input is allowed, since the build replaces the link and not its target. */
export function refuseWritingOver(view: FileView, outputs: readonly string[], inputs: readonly string[]): void {
  const existing = outputs.filter((path) => view.isFile(path));
  const identities = new Set(existing.map((path) => view.identity(path)));
  const suspects = identities.size > 0 ? inputs.filter((path) => identities.has(view.identity(path))) : [];
  const places = new Set(suspects.flatMap((path) => [entryOf(path), realPlace(path)]));
  const taken = places.size > 0 && existing.find((path) => places.has(entryOf(path)));
  if (taken) throw new InputError(`'${taken}' is an input, and would be written over; choose another place with -o`);
}

function inputsOf({ descriptions }: Project, { graph, libraries }: Plan): { files: string[]; folders: string[] } {
  const actions = [...new Set(graph.producers.values())];
  const real = (paths: readonly string[]): string[] =>
    [...new Set(paths)].flatMap((path) => realPathOf(graph.mounts, path) ?? []);
  const staged = [
    ...actions.flatMap(({ inputs }) => inputs),
    ...libraries.flatMap(({ lists, files }) => [...lists, ...files.values()]),
  ];
  return {
    files: [...real(staged), ...descriptions.map(({ path }) => path)],
    folders: real(actions.flatMap(({ includes }) => includes?.searchPath ?? [])),
  };
}

export interface Destination {
  readonly project: Project;
  readonly outputDir: string;
  /** Maps each header's name under the output folder to its source file. An exported plan has no headers and no manifest. */
  readonly headers?: ReadonlyMap<string, string>;
}

export function refuseHarm(plan: Plan, { project, outputDir, headers }: Destination): void {
  const { view, mounts } = project.tree;
  const libraries = plan.libraries.flatMap(({ files, library }) => [...files.keys(), ...library.aliases]);
  const names = [...libraries, ...(headers?.keys() ?? [])];
  const inputs = inputsOf(project, plan);
  refuseWritingOver(
    view,
    names.map((name) => join(outputDir, name)),
    [...inputs.files, ...(headers?.values() ?? [])],
  );
  if (!headers) return;

  // Among sources, a file that no manifest lists may be one too: a header, or another target's.
  const folder = realPlace(outputDir);
  if (![...Object.values(mounts), ...inputs.files, ...inputs.folders].some((path) => isWithin(folder, path))) return;
  const written = namesWritten(view, outputDir);
  const foreign = names.find((name) => !written.has(name) && view.isFile(join(outputDir, name)));
  if (foreign) {
    throw new InputError(
      `'${join(outputDir, foreign)}' lies among the sources, and clcforge did not write it; choose another folder with -o, or remove the file`,
    );
  }
}
