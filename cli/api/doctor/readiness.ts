// What is installed, which targets it can build, and how to get the rest.
import { type Lack, lackingForCMake, llvmOf } from "../../builder/ask-tree.ts";
import { followTree, needsCMake } from "../../builder/follow-tree.ts";
import { openDescribed } from "../../builder/open-workspace.ts";
import type { PlanningOptions } from "../../builder/options.ts";
import type { Workspace } from "../../builder/workspace.ts";
import { toolsNeeded } from "../../plan/needs.ts";
import {
  assess,
  type Assessment,
  chooseToolchain,
  noToolchain,
  rankInstallations,
  routesToTry,
} from "../../plan/selection.ts";
import { type Library, resolveLibraries } from "../../project/library.ts";
import { NoProjectError } from "../../project/project.ts";
import { selectTargets, type Target } from "../../project/targets.ts";
import { findInstallations, findLlvm, toolPath } from "../../toolchain/discover.ts";
import { findHostCompiler, mpfrName } from "../../toolchain/host-compiler.ts";
import { installPlanFor, type Shopping } from "../../toolchain/install.ts";
import { isLlvmTool, type Toolchain, translatorName } from "../../toolchain/toolchain.ts";
import { newestLlvm, oldestLlvm } from "../../toolchain/versions.ts";

export interface DoctorOptions extends PlanningOptions {
  /** Install what is missing. The installers run on this process's terminal. */
  readonly install?: boolean;
}

export interface DoctorReport {
  readonly project: string;
  readonly release?: string;
  readonly found: readonly { readonly tool: string; readonly major: number; readonly path: string }[];
  /** The toolchain that a build would take. */
  readonly toolchain?: { readonly version: string; readonly clang: string };
  readonly targets: readonly { readonly name: string; readonly problems: readonly string[] }[];
  /** What stands in the way of `test` and `run`. A build does not mind. */
  readonly values: { readonly problems: readonly string[] };
  /** Where they can run besides the host: what `--on` and `--device` take, and each one's name with its driver. */
  readonly devices: readonly {
    readonly on: "cuda" | "opencl" | "mesa";
    readonly number: number;
    readonly name: string;
  }[];
  /** What would install the missing tools. */
  readonly commands: readonly (readonly string[])[];
  /** What neither apt nor a conda client can supply here. */
  readonly unavailable: readonly string[];
}

function describedFor(options: DoctorOptions): Workspace {
  try {
    return openDescribed(options);
  } catch (error) {
    if (!(error instanceof NoProjectError) || options.source !== undefined) throw error;
    return openDescribed({ ...options, bundled: true });
  }
}

/** Asks the tree's own CMake if the tools for that are installed. `lacking` names the missing ones, other than LLVM. */
async function workspaceFor(options: DoctorOptions): Promise<{ workspace: Workspace; lacking: Lack[] }> {
  const workspace = describedFor(options);
  const { project, prober } = workspace;
  const lacking = needsCMake(project, options) ? await lackingForCMake(prober, project) : [];
  const described = { ...project, llvm: llvmOf(project) ?? project.llvm };
  const canAsk = lacking.length === 0 && rankInstallations(described, await findLlvm(prober, options)).length > 0;
  return { workspace: canAsk ? await followTree(workspace, options) : { ...workspace, project: described }, lacking };
}

function acceptableVersions({ project }: Workspace, options: DoctorOptions): number[] {
  const { min = oldestLlvm, prefer } = project.llvm;
  if (/^\d+$/.test(options.llvm ?? "")) return [Number(options.llvm)];
  return prefer === undefined ? Array.from({ length: newestLlvm + 1 - min }, (_, step) => newestLlvm - step) : [prefer];
}

function shoppingFor(
  workspace: Workspace,
  options: DoctorOptions,
  targets: readonly Target[],
  toolchain: Toolchain | undefined,
  assessments: readonly Assessment[],
): Shopping {
  const versions = acceptableVersions(workspace, options);
  const librariesWith = (major: number): Library[] =>
    targets.flatMap((target) => resolveLibraries(target, { ...options, llvm: { major, minor: 0 } }));
  const missing = new Set(
    toolchain
      ? assessments.flatMap(({ obstacles }) => obstacles.flatMap(({ tool }) => tool ?? []))
      : librariesWith(versions[0]!)
          .flatMap((library) => toolsNeeded(library, undefined))
          .filter((tool) => !workspace.prober.onPath(tool)),
  );
  const programs = [...missing].filter((tool) => !isLlvmTool(tool));
  const needsTranslator = (major: number): boolean =>
    librariesWith(major)
      .map(({ settings }) => routesToTry(settings, options))
      .some((routes) => routes.includes("translator") && !routes.includes("backend"));
  const isChosen = options.llvm !== undefined || options.clang !== undefined;
  const lacksLlvm = [...missing].some((tool) => isLlvmTool(tool) && tool !== translatorName);
  // Where any version will do, a matched set is easier to come by than a translator for this clang.
  const wantsOther =
    !isChosen &&
    toolchain &&
    (!versions.includes(toolchain.version.major) || (missing.has(translatorName) && versions.length > 1));
  const fallback = toolchain || isChosen ? undefined : (workspace.project.llvm.min ?? oldestLlvm);
  if (!toolchain || wantsOther) return { llvm: versions, fallback, needsTranslator, programs };
  const { major } = toolchain.version;
  return { llvm: lacksLlvm ? [major] : [], translator: missing.has(translatorName) ? major : undefined, programs };
}

export async function examine(
  options: DoctorOptions,
): Promise<{ report: Omit<DoctorReport, "devices">; workspace: Workspace; complete: boolean }> {
  const { workspace, lacking } = await workspaceFor(options);
  const { project, prober } = workspace;
  // Without CMake it is unknown whether a requested target exists, so all described ones are reported.
  const targets = selectTargets(project.targets, lacking.length > 0 ? undefined : options.targets);
  const found: DoctorReport["found"][number][] = [];
  for (const tool of ["clang", translatorName]) {
    const installations = (await findInstallations(prober, tool)).sort((a, b) => a.major - b.major);
    found.push(
      ...installations.map((installation) => ({ tool, major: installation.major, path: toolPath(installation, tool) })),
    );
  }
  const allowed = await findLlvm(prober, options);
  const usable = rankInstallations(project, allowed).length > 0;
  // If the user named an LLVM that is too old, installing another would not help.
  if (!usable && allowed.length > 0 && (options.llvm ?? options.clang) !== undefined)
    throw noToolchain(project, options, allowed);
  const toolchain = usable ? await chooseToolchain(prober, project, options) : undefined;
  const assessments = toolchain ? await Promise.all(targets.map((target) => assess(toolchain, target, options))) : [];
  const forTargets = shoppingFor(workspace, options, targets, toolchain, assessments);
  const harness = await findHostCompiler(prober);
  const valueProblems = "problem" in harness ? [harness.problem] : [];
  const shopping = {
    ...forTargets,
    programs: [...forTargets.programs, ...lacking.map(({ program }) => program), ...valueProblems.map(() => mpfrName)],
    cmake: lacking.find(({ program }) => program === "cmake")?.version,
  };
  const complete = shopping.llvm.length === 0 && shopping.translator === undefined && shopping.programs.length === 0;
  const noLlvm = `no LLVM ${options.llvm ?? `${project.llvm.min ?? oldestLlvm} or newer`} is installed`;
  const report = {
    project: project.root,
    release: project.release?.name,
    found,
    toolchain: toolchain && { version: toolchain.version.text, clang: toolchain.clang },
    targets: targets.map(({ name }, index) => ({
      name,
      problems: [
        ...(assessments[index]?.obstacles.map(({ message }) => message) ?? [noLlvm]),
        ...lacking.map(
          ({ program, problem }) => `this tree's own CMake cannot be followed without '${program}': ${problem}`,
        ),
      ],
    })),
    values: { problems: valueProblems },
    ...(complete ? { commands: [], unavailable: [] } : await installPlanFor(prober, shopping)),
  };
  return { report, workspace, complete };
}
