// Puts a request's question to the tree's own CMake, and tells the user what of the answer clcforge cannot honour.
import { basename } from "node:path";
import { askCMake, type CMakeAnswer } from "../describe/ask.ts";
import { type Difference, inOneLine, phrasesOf } from "../describe/fit/differences.ts";
import { listingOf } from "../describe/observe/listing.ts";
import { chooseToolchain, doctorCommand } from "../plan/selection.ts";
import { isProgram, type LogicDigests } from "../project/logic.ts";
import { isLibclc, type Project } from "../project/project.ts";
import type { Description } from "../project/schema.ts";
import { fullNamesRequested } from "../project/targets.ts";
import { patchedPrograms, unreviewedLogic } from "../project/unreviewed.ts";
import { InputError } from "../support/errors.ts";
import { findCMake, neededCMake } from "../toolchain/cmake.ts";
import { findProgram } from "../toolchain/discover.ts";
import type { Prober } from "../toolchain/probe.ts";
import type { Toolchain } from "../toolchain/toolchain.ts";
import { oldestLlvm } from "../toolchain/versions.ts";
import { limitsOf } from "./limits.ts";
import type { Concern } from "./notices.ts";
import type { BuildOptions } from "./options.ts";
import type { Workspace } from "./workspace.ts";

/** The LLVM versions for a tree that is no known release. Any is allowed, since the tree's own CMake refuses one that is too old. */
export function llvmOf({ detection, llvm }: Project): Description["llvm"] {
  return detection?.fits === false ? { min: oldestLlvm, prefer: detection.llvmMajor ?? llvm.prefer } : undefined;
}

export interface Lack {
  readonly program: string;
  readonly problem: string;
  /** The oldest version that will do. */
  readonly version?: string;
}

/** The programs besides LLVM that asking the tree's CMake needs, and that are missing or too old. */
export async function lackingForCMake(prober: Prober, { tree }: Project): Promise<Lack[]> {
  const version = neededCMake(listingOf(tree).code);
  const lacking: Lack[] = [];
  await findCMake(prober, version).catch((error: unknown) => {
    if (!(error instanceof InputError)) throw error;
    lacking.push({ program: "cmake", problem: error.message, version });
  });
  if (!findProgram(prober, "ninja")) lacking.push({ program: "ninja", problem: "'ninja' is not on the PATH" });
  return lacking;
}

export async function toolsFor({ prober, project }: Workspace, options: BuildOptions): Promise<Toolchain> {
  const toolchain = await chooseToolchain(prober, { ...project, llvm: llvmOf(project) ?? project.llvm }, options);
  const [lack] = await lackingForCMake(prober, project);
  if (lack) throw new InputError(`${lack.problem}; run '${doctorCommand(options)}'`);
  return toolchain;
}

export function variablesOf({ descriptions }: Project, options: BuildOptions): Record<string, string> {
  return Object.assign({}, ...descriptions.map(({ data }) => data.cmake?.variables), options.cmakeVariables) as Record<
    string,
    string
  >;
}

export async function ask(
  workspace: Workspace,
  toolchain: Toolchain,
  options: BuildOptions,
  describes: boolean,
): Promise<CMakeAnswer> {
  const { project, store, notices } = workspace;
  const { targets, spirvRoute, runtimeSubnormal, variables } = options;
  const isNear = project.detection?.fits === false || !project.release;
  const question = {
    targets,
    spirvRoute,
    runtimeSubnormal,
    variables,
    describes,
    isNear,
    cmakeVariables: variablesOf(project, options),
  };
  const answer = await askCMake(project, question, toolchain, store, limitsOf(options));
  for (const name of answer.unusedVariables)
    notices.warn(`noEffect:${name}`, `this tree's CMake does not read -D ${name}; leave it out`);
  return { ...answer, description: answer.description && { ...answer.description, llvm: llvmOf(project) } };
}

export const programName = "prepare_builtins";

export const reviewing = (logic: LogicDigests): string =>
  `add "cmake": ${JSON.stringify({ reviewed: logic })} to a description`;

export function ofRequested({ targets }: Project, options: BuildOptions, differences: readonly Difference[]): string[] {
  const names = fullNamesRequested(targets, options.targets);
  const isWanted = ({ target }: Difference): boolean => !target || names.includes("all") || names.includes(target);
  return phrasesOf(differences.filter(isWanted));
}

/** `changes` are those that CMake has shown in how the program is built. */
export function programConcerns(project: Project, changes: readonly string[] = []): Concern[] {
  const built: Concern = {
    names: [`unfollowed:${programName}`],
    message: `this tree builds ${programName} with ${changes.join(" and ")}, and clcforge's own linkonce step runs in its place, without that`,
  };
  const patched = Object.entries(patchedPrograms(project)).map(([name, digest]): Concern => ({
    names: [`unfollowed:${name}`],
    message: `'${name}' is patched, and clcforge's own linkonce step runs in its place, unpatched. If the patch does not change the library, ${reviewing({ [name]: digest })}`,
  }));
  return changes.length > 0 ? [...patched, built] : patched;
}

/** The description of the tree, to be laid over the project's. It is for all targets, unless some are asked for. */
export async function describeTree(workspace: Workspace, options: BuildOptions): Promise<Description> {
  const { project, notices } = workspace;
  const answer = await ask(workspace, await toolsFor(workspace, options), options, true);
  for (const concern of programConcerns(project, answer.programChanges)) notices.warnOf(concern);
  for (const folder of answer.outsidePrefix)
    notices.warn(
      `outsidePrefix:${folder}`,
      `this tree's CMake installs into '${folder}', outside the prefix, and the description leaves that out`,
    );
  notices.raise();
  const phrases = ofRequested(project, options, answer.differences);
  const nearest = basename(project.descriptions.at(-1)!.path, ".json");
  notices.note(
    phrases.length > 0 ? `differences from ${nearest}: ${inOneLine(phrases)}` : `no command differs from ${nearest}`,
  );
  // Logic that is not marked as reviewed is asked about again, and so `install` still learns what it would leave out.
  const coversAll = answer.isComplete && answer.outsidePrefix.length === 0 && answer.programChanges.length === 0;
  const logic = Object.entries(coversAll ? unreviewedLogic(project) : {}).filter(([name]) => !isProgram(name));
  // The release's own logic is looked at in any case.
  const isOfRelease = (name: string): boolean =>
    isLibclc(project.tree.view, project.root) && Object.hasOwn(project.release?.logic ?? {}, name);
  const inputs = Object.entries(answer.inputs).filter(([name]) => !isOfRelease(name));
  const parts = { variables: Object.entries(options.cmakeVariables ?? {}), reviewed: logic, inputs };
  const stated = Object.entries(parts).flatMap(([key, entries]) =>
    entries.length > 0 ? [[key, Object.fromEntries(entries)] as const] : [],
  );
  if (answer.untracked)
    notices.note(`CMake will still be asked in every build, since clcforge cannot track ${answer.untracked}`);
  return { ...answer.description!, cmake: { ...Object.fromEntries(stated), untracked: answer.untracked } };
}
