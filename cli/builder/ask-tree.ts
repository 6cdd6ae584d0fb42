// Puts a request's question to the tree's own CMake, and tells the user what of the answer clcforge cannot honour.
import { basename } from "node:path";
import { askCMake, type CMakeAnswer } from "../describe/ask.ts";
import { type Difference, inOneLine, phrasesOf } from "../describe/fit/differences.ts";
import { chooseToolchain, doctorCommand } from "../plan/selection.ts";
import { isProgram, type LogicDigests } from "../project/logic.ts";
import type { Project } from "../project/project.ts";
import type { Description } from "../project/schema.ts";
import { fullNamesRequested } from "../project/targets.ts";
import { patchedPrograms, unreviewedLogic } from "../project/unreviewed.ts";
import { InputError } from "../support/errors.ts";
import type { Toolchain } from "../toolchain/toolchain.ts";
import { oldestLlvm } from "../toolchain/versions.ts";
import { limitsOf } from "./limits.ts";
import type { Concern } from "./notices.ts";
import type { BuildOptions } from "./options.ts";
import type { Workspace } from "./workspace.ts";

export const cmakePrograms = ["cmake", "ninja"];

/** The LLVM versions for a tree that is no known release. Any is allowed, since the tree's own CMake refuses one that is too old. */
export function llvmOf({ detection, llvm }: Project): Description["llvm"] {
  return detection?.fits === false ? { min: oldestLlvm, prefer: detection.llvmMajor ?? llvm.prefer } : undefined;
}

export async function toolsFor({ prober, project }: Workspace, options: BuildOptions): Promise<Toolchain> {
  const toolchain = await chooseToolchain(prober, { ...project, llvm: llvmOf(project) ?? project.llvm }, options);
  for (const name of cmakePrograms) {
    await toolchain.locate(name).catch((error: unknown) => {
      throw error instanceof InputError ? new InputError(`${error.message}; run '${doctorCommand(options)}'`) : error;
    });
  }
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

export const reviewing = (logic: LogicDigests): string =>
  `add "cmake": ${JSON.stringify({ reviewed: logic })} to a description`;

export function ofRequested({ targets }: Project, options: BuildOptions, differences: readonly Difference[]): string[] {
  const names = fullNamesRequested(targets, options.targets);
  const isWanted = ({ target }: Difference): boolean => !target || names.includes("all") || names.includes(target);
  return phrasesOf(differences.filter(isWanted));
}

export function programConcerns(project: Project): Concern[] {
  return Object.entries(patchedPrograms(project)).map(([name, digest]) => ({
    names: [`unfollowed:${name}`],
    message: `'${name}' is patched, and clcforge's own linkonce step runs in its place, unpatched. If the patch does not change the library, ${reviewing({ [name]: digest })}`,
  }));
}

/** The description of the tree, to be laid over the project's. It is for all targets, unless some are asked for. */
export async function describeTree(workspace: Workspace, options: BuildOptions): Promise<Description> {
  const { project, notices } = workspace;
  const answer = await ask(workspace, await toolsFor(workspace, options), options, true);
  for (const concern of programConcerns(project)) notices.warnOf(concern);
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
  const coversAll = answer.isComplete && answer.outsidePrefix.length === 0;
  const logic = Object.entries(coversAll ? unreviewedLogic(project) : {}).filter(([name]) => !isProgram(name));
  const parts = Object.entries({ variables: options.cmakeVariables ?? {}, reviewed: Object.fromEntries(logic) });
  const stated = parts.filter(([, table]) => Object.keys(table).length > 0);
  return { ...answer.description!, ...(stated.length > 0 && { cmake: Object.fromEntries(stated) }) };
}
