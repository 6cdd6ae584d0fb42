// Finds a source tree and the chain of descriptions that applies to it. It runs nothing.
import { dirname, join, resolve } from "node:path";
import type { FileView } from "../disk/file-view.ts";
import { InputError } from "../support/errors.ts";
import { packageRoot } from "../support/package-root.ts";
import { DescriptionFile } from "./description-file.ts";
import {
  descriptionsFolder,
  type Detection,
  detectRelease,
  namedRelease,
  type ReleaseFile,
  releaseFiles,
} from "./release.ts";
import type { Description, Release } from "./schema.ts";
import { describedTargets, type Target } from "./targets.ts";
import { Tree, type Written } from "./tree.ts";

export interface ProjectOptions {
  /** A libclc tree, an llvm-project checkout, or a folder with a clcforge.json. The current folder by default. */
  readonly source?: string;
  /** Take the bundled library as the source. */
  readonly bundled?: boolean;
  /** A description to use in place of the tree's own or its release's. */
  readonly config?: string;
  /** The libclc release that the tree is, in place of detecting it. */
  readonly release?: string;
  /** Follow the tree's own CMake, even where a description is known to state its commands. */
  readonly fromCmake?: boolean;
  /** Variables for the tree's own CMake, as its -D takes them. They imply `fromCmake`. */
  readonly cmakeVariables?: Readonly<Record<string, string>>;
}

export interface Project {
  readonly root: string;
  readonly tree: Tree;
  /** Each after those that it extends. */
  readonly descriptions: readonly DescriptionFile[];
  readonly release?: Release;
  readonly llvm: { readonly min?: number; readonly prefer?: number };
  readonly targets: readonly Target[];
  /** Present if nobody chose the description, so that the tree's CMake may amend it. */
  readonly detection?: Detection;
}

export class NoProjectError extends InputError {}

export const configName = "clcforge.json";
const bundledFolder = join(packageRoot, "lib-src");

export function asksCMake({ fromCmake, cmakeVariables = {} }: ProjectOptions): boolean {
  return fromCmake === true || Object.keys(cmakeVariables).length > 0;
}

/** `afresh` passes over the tree's own description. */
export function openProject(
  view: FileView,
  options: ProjectOptions & { afresh?: boolean },
  written?: Written,
): Project {
  const root = findRoot(view, options);
  const config = options.config === undefined ? join(root, configName) : resolve(options.config);
  const hasConfig = !options.afresh && view.isFile(config);
  if (options.config !== undefined && !hasConfig) throw new InputError(`--config: '${options.config}' is not a file`);
  const tree = new Tree(view, { src: root, config: view.realPath(hasConfig ? dirname(config) : root) }, written);

  let releases: ReleaseFile[] | undefined;
  let detection: Detection | undefined;
  // Detection has read every release already.
  const read = (path: string): DescriptionFile =>
    releases?.find((file) => file.path === path) ?? new DescriptionFile(view, path);
  const treeRelease = (): DescriptionFile => {
    releases ??= releaseFiles(view);
    if (options.release !== undefined) return namedRelease(options.release, releases);
    return (detection = detectRelease(tree, releases)).file;
  };
  const isOther = !hasConfig && options.release === undefined && !isLibclc(view, root);
  const top = hasConfig ? read(config) : isOther ? read(join(descriptionsFolder, "families.json")) : treeRelease();
  const descriptions = withExtended(view, top, treeRelease, read);
  if (options.release !== undefined && !releases) {
    throw new InputError(
      `--release has no effect, since '${config}' describes this tree; let it extend "detected", or leave the option out`,
    );
  }
  const project = { ...described(tree, descriptions), detection: hasConfig ? undefined : detection };
  if (project.targets.length === 0 && !asksCMake(options))
    throw top.error([], 'there is nothing to build; add "targets" or "extends"');
  return project;
}

/** With one more description on top, which no file holds. */
export function amended({ tree, root, descriptions }: Project, description: Description): Project {
  const text = (): string => JSON.stringify(description, null, 2);
  return described(tree, [...descriptions, new DescriptionFile({ text }, `${root} (as its CMake describes it)`, true)]);
}

function described(tree: Tree, descriptions: readonly DescriptionFile[]): Project {
  return {
    root: tree.mounts.src!,
    tree,
    descriptions,
    release: descriptions.findLast(({ data }) => data.release)?.data.release,
    llvm: descriptions.reduce((llvm, { data }) => ({ ...llvm, ...data.llvm }), {}),
    targets: describedTargets(descriptions, tree),
  };
}

/** Whether a person wrote it for this project: it neither comes with clcforge nor was derived for this build. */
export function isUsersOwn({ path, isDerived }: DescriptionFile): boolean {
  return !isDerived && ![descriptionsFolder, bundledFolder].includes(dirname(path));
}

export function isLibclc(view: FileView, folder: string): boolean {
  const cmake = join(folder, "CMakeLists.txt");
  return view.isFile(cmake) && /project\s*\(\s*"?[\w-]*libclc\b/i.test(view.bytes(cmake).toString());
}

export function findRoot(view: FileView, options: ProjectOptions): string {
  const { source, bundled, config } = options;
  if (bundled && source !== undefined) throw new InputError(`give '${source}' or --bundled, not both`);
  const given = resolve(bundled ? bundledFolder : (source ?? "."));
  if (!view.isFolder(given)) throw new InputError(`'${source}' is not a folder; name a source tree, unpacked`);
  const folder = view.realPath(given);
  if (view.isFile(join(folder, configName)) || isLibclc(view, folder)) return folder;
  const inner = [...view.list(folder)].filter(
    (name) => /^libclc(-.*\.src)?$/.test(name) && isLibclc(view, join(folder, name)),
  );
  if (inner.length === 1) return view.realPath(join(folder, inner[0]!));
  if (config !== undefined || (asksCMake(options) && view.isFile(join(folder, "CMakeLists.txt")))) return folder;
  throw new NoProjectError(
    `'${given}' is no libclc tree or llvm-project checkout, and has no ${configName}; name one, pass --bundled for the bundled library, or start a project with 'clcforge init'`,
  );
}

function withExtended(
  view: FileView,
  top: DescriptionFile,
  treeRelease: () => DescriptionFile,
  read: (path: string) => DescriptionFile,
): DescriptionFile[] {
  const chain = new Map<string, DescriptionFile>();
  const visit = (file: DescriptionFile, below: readonly string[]): void => {
    if (chain.has(file.path)) return;
    const trail = [...below, file.path];
    if (below.includes(file.path)) throw file.error(["extends"], `descriptions form a cycle: ${trail.join(" -> ")}`);
    for (const name of [file.data.extends ?? []].flat()) {
      visit(name === "detected" ? treeRelease() : read(extendedPath(view, file, name)), trail);
    }
    chain.set(file.path, file);
  };
  visit(top, []);
  return [...chain.values()];
}

function extendedPath(view: FileView, file: DescriptionFile, name: string): string {
  if (name === "bundled") return join(bundledFolder, configName);
  const isPath = name.endsWith(".json");
  const path = isPath ? resolve(dirname(file.path), name) : join(descriptionsFolder, `${name}.json`);
  if (view.isFile(path)) return path;
  if (isPath) throw file.error(["extends"], `no file '${path}'`);
  const shipped = [...view.list(descriptionsFolder)].flatMap((entry) => /^(.*)\.json$/.exec(entry)?.[1] ?? []);
  throw file.error(
    ["extends"],
    `no description '${name}'; the known ones are ${[...shipped, "bundled", "detected"].join(", ")}`,
  );
}
