// Asks a tree's CMake what it builds, and keeps the answer for as long as nothing that CMake read has changed.
import { inTemporaryFolder } from "../disk/temporary.ts";
import { type Circumstances, resolveLibraries } from "../project/library.ts";
import { isCMakeCode } from "../project/logic.ts";
import type { Project } from "../project/project.ts";
import type { Description, SpirvRoute } from "../project/schema.ts";
import { fullNamesRequested } from "../project/targets.ts";
import type { Store } from "../store/store.ts";
import { type Digest, digestOf } from "../support/digest.ts";
import { InputError } from "../support/errors.ts";
import { mainBundle } from "../support/package-root.ts";
import type { Limits } from "../support/run-program.ts";
import { type Toolchain, translatorName } from "../toolchain/toolchain.ts";
import { Derivation, type Evidence } from "./fit/derive.ts";
import { readRecipesAhead } from "./fit/described-recipes.ts";
import type { Difference } from "./fit/differences.ts";
import { type CMakeVariables, ConfigureError, type Machine, Scratch } from "./observe/configure.ts";
import { type ConfiguredTree, observe } from "./observe/observation.ts";
import { listingOf, type TreeListing } from "./observe/tree-copy.ts";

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
}

interface Kept {
  /** By real path. */
  readonly read: Readonly<Record<string, Digest>>;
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
  // Each program that is looked for costs a probe.
  const named = llvmPrograms.filter((name) => code.includes(name) || ["clang", "llvm-ar"].includes(name));
  const paths = await Promise.all(named.map((name) => toolchain.locateIfInstalled(name)));
  const variables = Array.from(code.matchAll(/\bENV\{(\w+)\}/g), (match) => match[1]!);
  if (variables.length > 0) toolchain.prober.view.distrust();
  return {
    cmake: await toolchain.locate("cmake"),
    ninja: await toolchain.locate("ninja"),
    llvm: toolchain.version,
    programs: { "llvm-ranlib": undefined, ...Object.fromEntries(named.map((name, index) => [name, paths[index]])) },
    env: Object.fromEntries(
      variables.flatMap((name) => (process.env[name] === undefined ? [] : [[name, process.env[name]]])),
    ),
  };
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
  const digestAt = (path: string): Digest | undefined => (view.isFile(path) ? view.digest(path) : undefined);
  // With the likeliest inputs in the key, two branches of a tree each keep their answer.
  const likely = listing.files.filter((path) => isCMakeCode(path) || /\/SOURCES[^/]*$|\.in$/.test(path));
  const key = digestOf(
    JSON.stringify([
      ["describe", view.digest(mainBundle), question, machine, view.stamp(machine.cmake)],
      [project.root, project.descriptions.map(({ data }) => data), listing.files, listing.links],
      likely.map((path) => digestAt(tree.real(path))),
    ]),
  );
  const kept = store.readRecord<Kept>(key);
  if (kept && Object.entries(kept.read).every(([path, digest]) => digestAt(path) === digest)) return kept.answer;

  const [evidence, inTree] = await inTemporaryFolder(async (folder) => {
    const scratch = new Scratch(view.realPath(folder), tree, listing, machine);
    const configure = async (variables: CMakeVariables): Promise<ConfiguredTree> =>
      observe(scratch, await scratch.configure(toolchain.prober, variables, limits));
    const [gathered] = await Promise.all([
      gather(project, question, scratch, listing.code, configure),
      readRecipesAhead(project, question.targets, circumstancesOf(project, question, machine)),
    ]);
    return [gathered, scratch.copy.filesRead()] as const;
  });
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
  };
  const outside = observations.flatMap(({ outsideFiles }) => outsideFiles).filter((path) => view.isFile(path));
  const read = Object.fromEntries([
    ...Object.entries(inTree).map(([path, digest]) => [tree.real(path), digest] as const),
    ...outside.map((path) => [path, view.digest(path)] as const),
  ]);
  if (Object.entries(read).every(([path, digest]) => digestAt(path) === digest))
    store.writeRecord(key, { read, answer } satisfies Kept);
  else view.distrust();
  return answer;
}
