// Asks a tree's CMake what it builds, and keeps the answer for as long as nothing that CMake read has changed.
import { dirname, join } from "node:path";
import type { Stamp } from "../disk/file-view.ts";
import { inTemporaryFolder } from "../disk/temporary.ts";
import { changedInputs, digestsOfInputs, inputName, isSourceList } from "../project/cmake-inputs.ts";
import { type Circumstances, resolveLibraries } from "../project/library.ts";
import { isCMakeCode, type LogicDigests } from "../project/logic.ts";
import type { Project } from "../project/project.ts";
import type { Description, SpirvRoute } from "../project/schema.ts";
import { fullNamesRequested } from "../project/targets.ts";
import type { Store } from "../store/store.ts";
import { isReadByCMake } from "../support/cmake-environment.ts";
import { digestOf } from "../support/digest.ts";
import { InputError } from "../support/errors.ts";
import { mainBundle } from "../support/package-root.ts";
import type { Limits } from "../support/run-program.ts";
import { findCMake, neededCMake } from "../toolchain/cmake.ts";
import { type Toolchain, translatorName } from "../toolchain/toolchain.ts";
import { Derivation, type Evidence } from "./fit/derive.ts";
import type { Difference } from "./fit/differences.ts";
import { type CMakeVariables, ConfigureError, type Machine, Scratch } from "./observe/configure.ts";
import { listingOf, type TreeListing } from "./observe/listing.ts";
import { type ConfiguredTree, observe } from "./observe/observation.ts";
import { llvmPackageFiles } from "./observe/stand-in-llvm.ts";
import { type Dependencies, dependenciesOf } from "./observe/trace.ts";

export interface CMakeQuestion {
  readonly targets?: readonly string[];
  readonly cmakeVariables: CMakeVariables;
  readonly spirvRoute?: SpirvRoute;
  readonly runtimeSubnormal?: boolean;
  readonly variables?: Readonly<Record<string, string>>;
  /** Whether a description is wanted, or only the differences. */
  readonly describes: boolean;
  /** The project describes a release that is only near the tree. */
  readonly isNear: boolean;
}

export interface CMakeAnswer {
  readonly differences: readonly Difference[];
  /** To be laid over the project's. */
  readonly description?: Description;
  readonly isComplete: boolean;
  readonly unusedVariables: readonly string[];
  readonly outsidePrefix: readonly string[];
  /** How prepare_builtins is built otherwise than in libclc. */
  readonly programChanges: readonly string[];
  /** The answer holds for as long as these keep their digests, unless something is `untracked`. */
  readonly inputs: LogicDigests;
  readonly untracked?: string;
}

interface Kept {
  /** The modules of CMake and of LLVM that were run. */
  readonly stamps: readonly (readonly [string, Stamp])[];
  readonly answer: CMakeAnswer;
}

const llvmPrograms = [
  "clang",
  "opt",
  "llc",
  "llvm-as",
  "llvm-link",
  "llvm-ar",
  "llvm-ranlib",
  "llvm-dis",
  "llvm-nm",
  "llvm-objdump",
  translatorName,
];
/** The first LLVM whose back end libclc takes where there is no translator. */
const firstWithBackend = 23;

async function machineOf(toolchain: Toolchain, { code }: TreeListing): Promise<Machine> {
  const { prober } = toolchain;
  // Each program that is looked for costs a probe.
  const named = llvmPrograms.filter((name) => code.includes(name) || ["clang", "llvm-ar"].includes(name));
  const paths = await Promise.all(named.map((name) => toolchain.locateIfInstalled(name)));
  const linker = await toolchain.locateIfInstalled("llvm-link");
  const prefix = linker && dirname(dirname(prober.view.realPath(linker)));
  const hasCompiler = (variable: string, names: string[]): boolean =>
    Boolean(process.env[variable]) || names.some((name) => prober.onPath(name));
  return {
    cmake: await findCMake(prober, neededCMake(code)),
    ninja: await toolchain.locate("ninja"),
    llvm: toolchain.version,
    programs: { "llvm-ranlib": undefined, ...Object.fromEntries(named.map((name, index) => [name, paths[index]])) },
    llvmPrefix: prefix && llvmPackageFiles(prefix).every((path) => prober.view.isFile(path)) ? prefix : undefined,
    hasCompilers: hasCompiler("CC", ["cc", "gcc"]) && hasCompiler("CXX", ["c++", "g++"]),
  };
}

/** Where the tree's CMake may find the toolchain's programs. */
function toolsOf({ programs, llvmPrefix }: Machine): string[] {
  const installed = Object.entries(programs).filter(([, path]) => path !== undefined);
  return installed.flatMap(([name, path]) =>
    llvmPrefix === undefined ? path! : [path!, join(llvmPrefix, "bin", name)],
  );
}

function routeFor(
  { targets }: Project,
  { spirvRoute, isNear }: CMakeQuestion,
  { llvm, programs }: Machine,
): SpirvRoute {
  if (spirvRoute ?? programs[translatorName]) return spirvRoute ?? "translator";
  const fallsBack = targets.some((target) =>
    resolveLibraries(target, { llvm })[0]!.settings.spirv?.automatic?.includes("backend"),
  );
  return fallsBack || (isNear && llvm.major >= firstWithBackend) ? "backend" : "translator";
}

function circumstancesOf(project: Project, question: CMakeQuestion, machine: Machine): Circumstances {
  const { runtimeSubnormal, variables } = question;
  return { llvm: machine.llvm, spirvRoute: routeFor(project, question, machine), runtimeSubnormal, variables };
}

async function gather(
  project: Project,
  question: CMakeQuestion,
  scratch: Scratch,
  code: string,
  configure: (variables: CMakeVariables) => Promise<ConfiguredTree>,
): Promise<Evidence> {
  const circumstances = circumstancesOf(project, question, scratch.machine);
  const { spirvRoute, runtimeSubnormal } = circumstances;
  const given = {
    ...((question.spirvRoute ?? spirvRoute === "backend") && {
      LIBCLC_USE_SPIRV_BACKEND: spirvRoute === "backend" ? "ON" : "OFF",
    }),
    ...(runtimeSubnormal && { ENABLE_RUNTIME_SUBNORMAL: "ON" }),
    ...question.cmakeVariables,
  };
  const requested = fullNamesRequested(project.targets, question.targets);
  const wantsAll = requested.includes("all");
  const evidence = (observations: ConfiguredTree[], isComplete: boolean): Evidence => ({
    observations,
    isComplete,
    circumstances,
    isRouteChosen: question.spirvRoute !== undefined,
  });

  if (!code.includes("LIBCLC_TARGETS_TO_BUILD") && /LLVM_(DEFAULT_TARGET_TRIPLE|RUNTIMES_TARGET)/.test(code)) {
    const all = project.targets.filter(({ listed }) => listed).map(({ name }) => name);
    const triples = new Set(requested.flatMap((name) => (name === "all" ? all : name)));
    const results = await Promise.allSettled(
      [...triples].map((triple) =>
        configure({ ...given, LLVM_DEFAULT_TARGET_TRIPLE: triple, LLVM_RUNTIMES_TARGET: triple }),
      ),
    );
    const observations = results.map((result) => {
      if (result.status === "fulfilled") return result.value;
      if (!(result.reason instanceof ConfigureError && question.isNear)) throw result.reason;
      throw new InputError(
        `${result.reason.message}\nThis tree's CMake takes one whole triple at a time; name those that you want with -t`,
      );
    });
    return evidence(observations, wantsAll);
  }
  if (!wantsAll) {
    // It is quicker to ask for a few. If CMake does not know one, its list of all serves to say so.
    const some = await configure({ ...given, LIBCLC_TARGETS_TO_BUILD: requested.join(";") }).catch((error: unknown) => {
      if (!(error instanceof ConfigureError)) throw error;
    });
    if (some && requested.every((name) => some.libraries.some(({ output }) => output.includes(name))))
      return evidence([some], false);
  }
  return evidence([await configure({ ...given, LIBCLC_TARGETS_TO_BUILD: "all" })], true);
}

export async function askCMake(
  project: Project,
  question: CMakeQuestion,
  toolchain: Toolchain,
  store: Store,
  limits: Limits,
): Promise<CMakeAnswer> {
  const { tree } = project;
  const { view } = tree;
  const listing = listingOf(tree);
  const machine = await machineOf(toolchain, listing);
  // With the likeliest inputs in the key, two branches of a tree each keep their answer.
  const likely = listing.files.filter((path) => isCMakeCode(path) || isSourceList(path));
  const environment = Object.entries(process.env).filter(([name]) => isReadByCMake(name));
  const key = digestOf(
    JSON.stringify([
      ["describe", view.digest(mainBundle), question, machine, view.stamp(machine.cmake), environment.sort()],
      [project.root, project.descriptions.map(({ data }) => data), listing.files],
      likely.map((path) => view.digest(tree.real(path))),
    ]),
  );
  const kept = store.readRecord<Kept>(key);
  const isCurrent = ({ stamps, answer }: Kept): boolean =>
    stamps.every(([path, stamp]) => view.stamp(path) === stamp) &&
    Object.keys(changedInputs(tree, answer.inputs)).length === 0;
  if (kept && isCurrent(kept)) return kept.answer;

  const askedAt = Date.now();
  const dependencies: Dependencies[] = [];
  const evidence = await inTemporaryFolder(async (folder) => {
    const scratch = new Scratch(view.realPath(folder), tree, machine);
    const configure = async (variables: CMakeVariables): Promise<ConfiguredTree> => {
      const configured = await scratch.configure(toolchain.prober, variables, limits);
      dependencies.push(dependenciesOf(configured.trace, scratch.folder, toolsOf(machine)));
      // What the tree's CMake does beyond that may include writing its own sources.
      if (dependencies.at(-1)!.untracked) view.update(view.lookAgain());
      return observe(scratch, configured);
    };
    return gather(project, question, scratch, listing.code, configure);
  });
  const paths = dependencies.flatMap((each) => each.paths);
  const names = [
    ...paths.map(({ kind, path }) => inputName(tree, kind, path)),
    ...dependencies.flatMap((each) => each.environment).map((name) => `env:${name}`),
  ];
  const { observations, isComplete } = evidence;
  const derivation = new Derivation(project, evidence);
  const answer = {
    differences: await derivation.differences(),
    description: question.describes ? await derivation.description(question.isNear) : undefined,
    isComplete,
    outsidePrefix: [...new Set(observations.flatMap(({ outsidePrefix }) => outsidePrefix))],
    unusedVariables: Object.keys(question.cmakeVariables).filter((name) =>
      observations.every(({ unused }) => unused.includes(name)),
    ),
    programChanges: [...new Set(observations.flatMap(({ programChanges }) => programChanges))],
    inputs: digestsOfInputs(tree, new Set(names)),
    untracked: dependencies.find(({ untracked }) => untracked)?.untracked,
  };
  // A file that was saved while CMake ran may not be the one that it read.
  const heldStill = paths.every(({ kind, path }) =>
    view.heldStillSince(kind.startsWith("glob") ? dirname(path) : path, askedAt),
  );
  if (heldStill && answer.untracked === undefined) {
    const modules = new Set(dependencies.flatMap((each) => each.modules));
    store.writeRecord(key, { stamps: [...modules].map((path) => [path, view.stamp(path)]), answer } satisfies Kept);
  } else view.distrust();
  return answer;
}
