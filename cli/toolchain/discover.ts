// Where LLVM is installed: Debian-style, in prefixes and on the PATH. It knows nothing of projects.
import { accessSync, constants } from "node:fs";
import { delimiter, dirname, join, resolve } from "node:path";
import { xdgFolder } from "../disk/paths.ts";
import { InputError } from "../support/errors.ts";
import { inheritedEnvironment } from "../support/run-program.ts";
import type { Prober } from "./probe.ts";

export interface ToolchainOptions {
  /** A major version, or a folder that holds the tools, in its bin/ or by itself. */
  readonly llvm?: string;
  readonly clang?: string;
  readonly llvmSpirv?: string;
  /** By name, the path of any other tool of LLVM's that is to be taken from elsewhere. */
  readonly tools?: Readonly<Record<string, string>>;
}

/** A place where a tool is `folder/NAME + suffix`. */
export interface Installation {
  readonly folder: string;
  readonly suffix: string;
  readonly major: number;
  /** The clang that goes with these tools, where it lies in another prefix. */
  readonly clang?: string;
}

/** Where `doctor --install` puts what it gets from conda-forge. */
export function managedFolder(): string {
  return xdgFolder("XDG_DATA_HOME", ".local/share");
}

export function toolPath({ folder, suffix }: Installation, name: string): string {
  return join(folder, name + suffix);
}

function searchedFolders({ view }: Prober): string[] {
  const prefixes = (parent: string, pattern: RegExp): string[] =>
    [...view.list(parent)].filter((name) => pattern.test(name)).map((name) => join(parent, name, "bin"));
  const folders = [
    ...(inheritedEnvironment().PATH?.split(delimiter) ?? []),
    ...prefixes("/usr/lib", /^llvm-?\d+$/),
    ...prefixes("/usr/lib64", /^llvm\d+$/),
    ...prefixes("/usr/lib/llvm", /^\d+$/),
    ...prefixes(managedFolder(), /^llvm-/),
  ];
  return [...new Set(folders)];
}

/** Every working copy of a tool, the PATH's first. */
export async function findInstallations(
  prober: Prober,
  tool: string,
  folders = searchedFolders(prober),
): Promise<Installation[]> {
  const { view } = prober;
  const named = new RegExp(`^${tool}(-\\d+)?$`);
  const byRealPath = new Map<string, Promise<Installation[]>>();
  for (const folder of folders) {
    for (const name of view.list(folder)) {
      const path = `${folder}/${name}`;
      if (!named.test(name) || !view.isFile(path)) continue;
      const real = view.realPath(path);
      if (!byRealPath.has(real)) byRealPath.set(real, identify(prober, tool, path, real));
    }
  }
  return (await Promise.all(byRealPath.values())).flat();
}

async function identify(prober: Prober, tool: string, path: string, real: string): Promise<Installation[]> {
  // A prefix holds the whole set, whereas the PATH may mix the unversioned names of several.
  const prefixed = join(dirname(real), tool);
  const inPrefix =
    prober.view.isFile(prefixed) && prober.view.realPath(prefixed) === real && dirname(real) !== dirname(path);
  const suffix = /-\d+$/.exec(path)?.[0] ?? "";
  const place = inPrefix ? { folder: dirname(real), suffix: "" } : { folder: dirname(path), suffix };
  // A name that states the version saves starting the program; the chosen one is asked anyway.
  const stated = suffix.slice(1) || /(?:llvm[-/]?(\d+)\/bin\/[^/]*|-(\d+))$/.exec(real)?.slice(1).join("");
  try {
    return [{ ...place, major: stated ? Number(stated) : (await prober.llvmVersion(path)).major }];
  } catch (error) {
    if (error instanceof InputError) return [];
    throw error;
  }
}

/** The program that an option names: a path, or a name on the PATH. */
export function programFromOption(prober: Prober, option: string, value: string): string {
  const path = value === "" ? undefined : value.includes("/") ? resolve(value) : prober.onPath(value);
  if (path === undefined || !prober.view.isFile(path)) {
    throw new InputError(`${option}: '${value}' is not a program; give the path of the executable file`);
  }
  try {
    accessSync(path, constants.X_OK);
  } catch {
    throw new InputError(`${option}: '${value}' is not executable`);
  }
  return path;
}

/** The folder in which `--llvm PREFIX` has its tools. */
export function toolFolderOf({ view }: Prober, prefix: string): string {
  return view.isFolder(resolve(prefix, "bin")) ? resolve(prefix, "bin") : resolve(prefix);
}

async function findInPrefix(prober: Prober, tool: string, prefix: string): Promise<Installation | undefined> {
  const folder = toolFolderOf(prober, prefix);
  const [found] = prefix === "" ? [] : await findInstallations(prober, tool, [folder]);
  return found && prober.view.isFile(toolPath({ ...found, folder }, tool)) ? { ...found, folder } : found;
}

async function findOfVersion(prober: Prober, tool: string, major: number): Promise<Installation | undefined> {
  return (await findInstallations(prober, tool)).find((installation) => installation.major === major);
}

/** Nix and Guix keep clang in one prefix, and LLVM's tools in another. */
async function withTools(prober: Prober, clang: Installation): Promise<Installation> {
  if (prober.view.isFile(toolPath(clang, "llvm-link"))) return clang;
  const tools = await findOfVersion(prober, "llvm-link", clang.major);
  return tools ? { ...tools, clang: toolPath(clang, "clang") } : clang;
}

async function findNamedPrefix(prober: Prober, prefix: string, needsClang: boolean): Promise<Installation> {
  const own = needsClang ? await findInPrefix(prober, "clang", prefix) : undefined;
  if (own) return withTools(prober, own);
  // A clang that is there but does not work is not passed over.
  const isBroken = needsClang && prober.view.list(toolFolderOf(prober, prefix)).has("clang");
  const tools = isBroken ? undefined : await findInPrefix(prober, "llvm-link", prefix);
  if (!tools) {
    const lead = needsClang ? "clang" : "llvm-link";
    throw new InputError(`--llvm: '${prefix}' is neither a major version nor a prefix with a working bin/${lead}`);
  }
  if (!needsClang) return tools;
  const clang = await findOfVersion(prober, "clang", tools.major);
  if (!clang)
    throw new InputError(
      `--llvm: '${prefix}' has no bin/clang, and no clang ${tools.major} is on the PATH; name one with --clang`,
    );
  return { ...tools, clang: toolPath(clang, "clang") };
}

/** The sets of LLVM tools that the options allow. */
export async function findLlvm(prober: Prober, options: ToolchainOptions): Promise<Installation[]> {
  const { llvm } = options;
  const clang = options.clang === undefined ? undefined : programFromOption(prober, "--clang", options.clang);
  if (llvm !== undefined && !/^\d+$/.test(llvm)) return [await findNamedPrefix(prober, llvm, !clang)];
  // With a clang of the user's, the set is known by its other tools.
  const beside = clang ? [dirname(clang), dirname(prober.view.realPath(clang))] : [];
  const found = await findInstallations(prober, clang ? "llvm-link" : "clang", [...beside, ...searchedFolders(prober)]);
  const major = llvm === undefined ? clang && (await prober.llvmVersion(clang)).major : Number(llvm);
  const allowed = found.filter((installation) => !major || installation.major === major);
  return clang ? allowed : Promise.all(allowed.map((installation) => withTools(prober, installation)));
}

/** A program that is not LLVM's: on the PATH, or where `doctor --install` put it. */
export function findProgram(prober: Prober, name: string): string | undefined {
  const managed = join(managedFolder(), `tool-${name}/bin`, name);
  return prober.onPath(name) ?? (prober.view.isFile(managed) ? managed : undefined);
}
