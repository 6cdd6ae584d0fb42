// Chooses the toolchain for a project, and settles the requested targets into libraries that it can build.
import { flagsFor } from "../options/command-line.ts";
import { type Circumstances, resolveLibraries } from "../project/library.ts";
import type { Project, ProjectOptions } from "../project/project.ts";
import type { Settings, SpirvRoute } from "../project/schema.ts";
import { blaming, findTarget, selectTargets, type Target } from "../project/targets.ts";
import { InputError } from "../support/errors.ts";
import { shellLine } from "../support/shell-quote.ts";
import { suggestion } from "../support/suggest.ts";
import { hasSpirvBackend } from "../toolchain/clang-probes.ts";
import { findLlvm, type Installation, type ToolchainOptions } from "../toolchain/discover.ts";
import type { Prober } from "../toolchain/probe.ts";
import { Toolchain } from "../toolchain/toolchain.ts";
import type { RoutedLibrary } from "./context.ts";
import { targetsNeeded, toolsNeeded } from "./needs.ts";

export interface SelectionOptions extends ProjectOptions, ToolchainOptions, Omit<Circumstances, "llvm"> {
  readonly targets?: readonly string[];
}

export interface Obstacle {
  /** The tool that is missing or unfit, if it is one. */
  readonly tool?: string;
  readonly message: string;
}

/** A target under one toolchain. It can be built if nothing stands in the way. */
export interface Assessment {
  readonly target: Target;
  readonly libraries: readonly RoutedLibrary[];
  readonly obstacles: readonly Obstacle[];
}

export interface Selection {
  readonly toolchain: Toolchain;
  /** Those requested, their companions, and those that they depend on. */
  readonly libraries: readonly RoutedLibrary[];
  /** The library that `{target:NAME}` means to another. */
  dependency(user: RoutedLibrary, name: string): RoutedLibrary;
}

async function obstaclesTo(toolchain: Toolchain, library: RoutedLibrary): Promise<Obstacle[]> {
  const tools = [...new Set(toolsNeeded(library, library.route))];
  const found = await Promise.allSettled(tools.map((tool) => toolchain.locate(tool)));
  const obstacles: Obstacle[] = found.flatMap((result, index) => {
    if (result.status === "fulfilled") return [];
    if (!(result.reason instanceof InputError)) throw result.reason;
    return { tool: tools[index], message: result.reason.message };
  });
  if (library.route === "backend" && !(await hasSpirvBackend(toolchain))) {
    obstacles.push({ message: `'${toolchain.clang}' has no SPIR-V back end` });
  }
  return obstacles;
}

/** The SPIR-V routes that a library allows, and those that are tried when the user chooses none. */
export function routesOf({ spirv }: Settings): { routes: SpirvRoute[]; automatic: SpirvRoute[] } {
  const routes: SpirvRoute[] = spirv?.routes?.length ? spirv.routes : ["translator"];
  return { routes, automatic: spirv?.automatic?.length ? spirv.automatic : routes.slice(0, 1) };
}

/** The SPIR-V routes that a build tries, in order. A library that is not SPIR-V has none. */
export function routesToTry(settings: Settings, options: SelectionOptions): SpirvRoute[] {
  if (!settings.steps?.includes("spirv")) return [];
  if (options.spirvRoute) return [options.spirvRoute];
  const { routes, automatic } = routesOf(settings);
  // A translator that the user names is not passed over in silence.
  if (options.llvmSpirv !== undefined && routes.includes("translator")) return ["translator"];
  return automatic;
}

export async function assess(toolchain: Toolchain, target: Target, options: SelectionOptions): Promise<Assessment> {
  const under = async (route?: SpirvRoute): Promise<Assessment> => {
    const circumstances = { ...options, llvm: toolchain.version, spirvRoute: route };
    const libraries = resolveLibraries(target, circumstances).map((library) => ({ ...library, route }));
    return { target, libraries, obstacles: await obstaclesTo(toolchain, libraries[0]!) };
  };
  const unrouted = await under();
  const { settings } = unrouted.libraries[0]!;
  const { routes } = routesOf(settings);
  const tried = routesToTry(settings, options);
  if (tried.length === 0) return unrouted;
  if (options.spirvRoute && !routes.includes(options.spirvRoute)) {
    return {
      ...unrouted,
      obstacles: [
        { message: `its description has no SPIR-V route '${options.spirvRoute}', only ${routes.join(", ")}` },
      ],
    };
  }
  const failed: Assessment[] = [];
  for (const route of tried) {
    const assessment = await under(route);
    if (assessment.obstacles.length === 0) return assessment;
    failed.push(assessment);
  }
  return { ...failed[0]!, obstacles: failed.flatMap(({ obstacles }) => obstacles) };
}

/** The installations that the project accepts, the best first: its own version, then the nearest newer, then older. */
export function rankInstallations(
  { llvm: { min = 0, prefer } }: Project,
  found: readonly Installation[],
): Installation[] {
  const distance = ({ major }: Installation): number =>
    prefer === undefined ? -major : major >= prefer ? major - prefer : 1000 - major;
  return found.filter(({ major }) => major >= min).sort((a, b) => distance(a) - distance(b));
}

/** The choice does not depend on -t, so that a target is the same library alone and among others. */
export async function chooseToolchain(prober: Prober, project: Project, options: SelectionOptions): Promise<Toolchain> {
  const found = await findLlvm(prober, options);
  const ranked = rankInstallations(project, found);
  if (ranked.length === 0) throw noToolchain(project, options, found);
  // The project's own version is kept even where another could build more: only it gives upstream's library.
  const own = ranked.filter(({ major }) => major === project.llvm.prefer);
  const candidates = own.length > 0 ? own : ranked;
  let best: { toolchain: Toolchain; blocked: number } | undefined;
  for (const installation of candidates) {
    const toolchain = await Toolchain.open(prober, installation, options);
    if (candidates.length === 1) return toolchain;
    const assessments = await Promise.all(
      project.targets.filter(({ listed }) => listed).map((target) => assess(toolchain, target, options)),
    );
    const blocked = assessments.filter(({ obstacles }) => obstacles.length > 0).length;
    if (!best || blocked < best.blocked) best = { toolchain, blocked };
    if (blocked === 0) break;
  }
  return best!.toolchain;
}

/** For the same project: without its source, doctor would look at the bundled library. */
export function doctorCommand({ source, bundled, config, release, llvm, fromCmake }: SelectionOptions): string {
  const flags = flagsFor("doctor", { bundled, config, release, llvm, fromCmake });
  return shellLine(["clcforge", "doctor", "--install", ...(source ? [source] : []), ...flags]);
}

export function noToolchain(
  { llvm: { min }, release }: Project,
  options: SelectionOptions,
  found: readonly Installation[],
): InputError {
  const isNamedTooOld = found.length > 0 && (options.llvm ?? options.clang) !== undefined;
  const advice = isNamedTooOld ? "name a newer one" : `run '${doctorCommand(options)}', or name a prefix with --llvm`;
  if (found.length > 0) {
    const newest = Math.max(...found.map(({ major }) => major));
    return new InputError(
      `clang ${newest} is too old for ${release ? `libclc ${release.name}` : "this project"}, which needs ${min} or newer; ${advice}`,
    );
  }
  if (options.clang !== undefined)
    return new InputError(
      `no llvm-link of the same major version as --clang '${options.clang}' is installed; ${advice}`,
    );
  return new InputError(`no LLVM ${options.llvm === undefined ? "" : `${options.llvm} `}is installed; ${advice}`);
}

function refuseUnusedOptions(project: Project, options: SelectionOptions): void {
  const patches = project.targets.flatMap((target) => target.patches.map(({ value }) => value));
  if (
    options.runtimeSubnormal &&
    !patches.some(({ when }) => when?.some((clause) => "runtimeSubnormal" in clause.if))
  ) {
    throw new InputError(
      `--runtime-subnormal: ${project.release ? `libclc ${project.release.name}` : "this project"} has no such setting; leave it out`,
    );
  }
  const known = new Set(patches.flatMap(({ variables }) => Object.keys(variables ?? {})));
  const unknown = Object.keys(options.variables ?? {}).find((name) => !known.has(name));
  if (unknown !== undefined)
    throw new InputError(`--set: the description has no variable '${unknown}'${suggestion(unknown, known)}`);
}

function refuseBlocked(assessments: readonly Assessment[], options: SelectionOptions): void {
  const blocked = assessments.filter(({ obstacles }) => obstacles.length > 0);
  if (blocked.length === 0) return;
  const names = (list: readonly Assessment[]): string[] => list.map(({ target }) => target.name);
  const causes = new Set(blocked.flatMap(({ obstacles }) => obstacles.map(({ message }) => message)));
  const able = names(assessments.filter(({ obstacles, target }) => obstacles.length === 0 && target.listed));
  const lacksTool = blocked.some(({ obstacles }) => obstacles.some(({ tool }) => tool));
  const advice = lacksTool ? `Run '${doctorCommand(options)}'` : "Leave out --spirv-route";
  const rest = able.length > 0 ? `, or build the rest with -t ${able.join(",")}` : "";
  throw new InputError(
    `cannot build ${names(blocked)
      .map((name) => `'${name}'`)
      .join(", ")}: ${[...causes].join("; and ")}. ${advice}${rest}`,
  );
}

export async function select(prober: Prober, project: Project, options: SelectionOptions): Promise<Selection> {
  const requested = selectTargets(project.targets, options.targets);
  refuseUnusedOptions(project, options);
  const toolchain = await chooseToolchain(prober, project, options);
  const assessments = new Map<string, Assessment>();
  const visit = async (target: Target, users: readonly string[]): Promise<void> => {
    const trail = [...users, target.name];
    if (users.includes(target.name))
      throw target.origin.file.error(target.origin.key, `targets form a cycle: ${trail.join(" -> ")}`);
    if (assessments.has(target.name)) return;
    const assessment = await assess(toolchain, target, options);
    assessments.set(target.name, assessment);
    const named = (name: string): Target => blaming(target.origin, () => findTarget(project.targets, name));
    for (const name of assessment.libraries.flatMap(targetsNeeded)) await visit(named(name), trail);
    requested.push(...(assessment.libraries[0]!.settings.companions ?? []).map(named));
  };
  for (const target of requested) await visit(target, []);
  refuseBlocked([...assessments.values()], options);
  return {
    toolchain,
    libraries: [...assessments.values()].flatMap(({ libraries }) => libraries),
    dependency(user, name) {
      const { libraries } = assessments.get(findTarget(project.targets, name).name)!;
      const library = libraries.find(({ device }) => device === undefined || device === user.device);
      if (!library) throw new InputError(`'{target:${name}}' has no library for the device '${user.device ?? "none"}'`);
      return library;
    },
  };
}
