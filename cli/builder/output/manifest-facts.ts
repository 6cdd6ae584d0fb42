// What the manifest says of a project and of each library that was built.
import { join, posix } from "node:path";
import { headersFolder, type ManifestFile, type ManifestLibrary } from "../../delivery/manifest.ts";
import { phrasesOf } from "../../describe/fit/differences.ts";
import { isWithin, realPlace } from "../../disk/paths.ts";
import type { RoutedLibrary } from "../../plan/context.ts";
import { libraryPolicy } from "../../plan/inlining.ts";
import type { Layout } from "../../project/install-schema.ts";
import type { Project } from "../../project/project.ts";
import { findTarget } from "../../project/targets.ts";
import { InputError } from "../../support/errors.ts";
import { type Toolchain, translatorName } from "../../toolchain/toolchain.ts";
import { runsProgram } from "../follow-tree.ts";
import type { BuildOptions } from "../options.ts";
import type { CMakeFinding, Workspace } from "../workspace.ts";

export function describedLayouts({ descriptions }: Project): Record<string, Layout> {
  return descriptions.reduce((layouts, { data }) => ({ ...layouts, ...data.install?.layouts }), {});
}

/** Maps the name of each header under the output folder to the file that it is copied from. */
export function describedHeaders({ descriptions, tree }: Project, outputDir: string): Map<string, string> {
  const stated = descriptions.flatMap((file) =>
    Object.entries(file.data.install?.headers ?? {}).map(([name, folder]) => [name, { file, folder }] as const),
  );
  const headers = new Map<string, string>();
  for (const [name, { file, folder }] of new Map(stated)) {
    if (folder === null) continue;
    const staged = tree.staged(folder);
    if (!tree.view.isFolder(tree.real(staged)))
      throw file.error(["install", "headers", name], `no folder '${tree.real(staged)}'`);
    const [original, copy] = [realPlace(tree.real(staged)), realPlace(join(outputDir, headersFolder, name))];
    // A walk passes over an output folder that lies below it.
    const output = realPlace(outputDir);
    if (isWithin(original, copy) && (output === original || !isWithin(original, output)))
      throw new InputError(`the headers in '${original}' would be copied into that folder; choose another with -o`);
    for (const path of tree.filesUnder(staged))
      headers.set(posix.join(headersFolder, name, path.slice(staged.length)), tree.real(path));
  }
  return headers;
}

/** Where a file lay is no fact about the library, and would make two equal builds differ. */
function withoutFolders(word: string): string {
  return word.replace(
    /(?<=^|^-(?:I|B|isystem|iquote|idirafter|include|imacros)|[=@,"'])\/[^,"']*/g,
    (path) => `.../${posix.basename(path)}`,
  );
}

function cmakeEntry(finding: CMakeFinding, library: RoutedLibrary): ManifestLibrary["cmake"] {
  const { differences, variables, outsidePrefix } = finding;
  const { name } = library.target;
  const programs = runsProgram(library) ? finding.programs.names.map((program) => `a patched '${program}'`) : [];
  const own = phrasesOf(differences.filter(({ target = name }) => target === name));
  const moves = phrasesOf(differences.filter(({ movesFiles }) => movesFiles));
  const isKnown = finding.status !== "unknown";
  if (isKnown && [...own, ...programs, ...outsidePrefix, ...Object.keys(variables)].length === 0) return undefined;
  const differs = programs.length > 0 || (finding.status === "differs" && own.length > 0);
  return {
    status: !isKnown ? "unknown" : differs ? "differs" : "followed",
    differences: [...own.map(withoutFolders), ...programs],
    moves: moves.length > 0 ? moves : undefined,
    variables: withoutPlaces(variables),
    outsidePrefix: outsidePrefix.length > 0 ? [...outsidePrefix] : undefined,
  };
}

function withoutPlaces(variables: Readonly<Record<string, string>>): Record<string, string> {
  return Object.fromEntries(
    Object.entries(variables)
      .sort()
      .map(([key, value]) => [key, withoutFolders(value)]),
  );
}

export async function libraryEntry(
  { project, cmake, notices }: Workspace,
  toolchain: Toolchain,
  options: BuildOptions,
  library: RoutedLibrary,
  files: [ManifestFile, ...ManifestFile[]],
): Promise<ManifestLibrary> {
  const { name, target, settings, aliases, route } = library;
  const { runtimeSubnormal = false, incremental = false, verify = true, clangArgs = [], optArgs = [] } = options;
  const translator =
    route === "translator" ? await toolchain.prober.llvmVersion(await toolchain.locate(translatorName)) : undefined;
  return {
    name,
    target: target.name,
    shortNames: [...target.shortNames],
    companions: (settings.companions ?? []).map((companion) => findTarget(project.targets, companion).name),
    triple: settings.triple,
    files,
    aliases: [...aliases],
    toolchain: {
      llvm: toolchain.version.text,
      clangFingerprint: (await toolchain.tool("clang")).fingerprint,
      llvmSpirv: translator?.text,
    },
    policy: libraryPolicy({ options: { ...options, verify }, library }),
    cmake: cmake && cmakeEntry(cmake, library),
    accepted: notices.accepted.length > 0 ? notices.accepted : undefined,
    options: {
      spirvRoute: route,
      runtimeSubnormal,
      incremental,
      asPublished: options.asPublished || undefined,
      verify,
      clangArgs: clangArgs.map(withoutFolders),
      optArgs: optArgs.map(withoutFolders),
      variables: withoutPlaces(options.variables ?? {}),
    },
  };
}
