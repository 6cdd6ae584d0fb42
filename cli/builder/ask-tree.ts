// Puts a request's question to the tree's own CMake, and tells the user what of the answer clcforge cannot honour.
import { basename } from "node:path";
import { type Answer, askCMake } from "../describe/ask.ts";
import { type Difference, inOneLine, phrasesOf } from "../describe/differences.ts";
import { chooseToolchain, doctorCommand } from "../plan/selection.ts";
import { isProgram, type LogicDigests } from "../project/logic.ts";
import { type Project } from "../project/project.ts";
import type { Description } from "../project/schema.ts";
import { fullNamesRequested } from "../project/targets.ts";
import { InputError } from "../support/errors.ts";
import type { Toolchain } from "../toolchain/toolchain.ts";
import { type BuildOptions, defaults } from "./options.ts";
import type { Workspace } from "./workspace.ts";

import { patchedPrograms, unreviewedLogic } from "../project/unreviewed.ts";

export const cmakePrograms = ["cmake", "ninja"];
const oldestLlvm = 14;

/** For a tree of no known release. Its own CMake says whether an LLVM is too old. */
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
): Promise<Answer> {
  const { project, store } = workspace;
  const {
    targets,
    spirvRoute,
    runtimeSubnormal,
    variables,
    memoryLimit = defaults.memoryLimit,
    timeLimit = defaults.timeLimit,
  } = options;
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
  const answer = await askCMake(project, question, toolchain, store, { memory: memoryLimit, seconds: timeLimit });
  for (const name of answer.unusedVariables)
    complain(workspace, options, `this tree's CMake does not read -D ${name}; leave it out`);
  for (const folder of answer.outsidePrefix)
    complain(
      workspace,
      options,
      `this tree's CMake installs into '${folder}', outside the prefix; 'clcforge install' leaves that out`,
    );
  return { ...answer, description: answer.description && { ...answer.description, llvm: llvmOf(project) } };
}

export function complain({ warn }: Workspace, { strict }: BuildOptions, message: string): void {
  if (strict) throw new InputError(message);
  warn(message);
}

export const reviewing = (logic: LogicDigests): string =>
  `add "cmake": ${JSON.stringify({ reviewed: logic })} to a description`;

export function ofRequested({ targets }: Project, options: BuildOptions, differences: readonly Difference[]): string[] {
  const names = fullNamesRequested(targets, options.targets);
  const isWanted = ({ target }: Difference): boolean => !target || names.includes("all") || names.includes(target);
  return phrasesOf(differences.filter(isWanted));
}

export function reportPrograms(workspace: Workspace, options: BuildOptions): LogicDigests {
  const patched = patchedPrograms(workspace.project);
  for (const name of Object.keys(patched)) {
    complain(
      workspace,
      options,
      `'${name}' is patched, and clcforge's own linkonce step runs in its place, unpatched. If that is right, ${reviewing({ [name]: patched[name]! })}`,
    );
  }
  return patched;
}

/** The description of the tree, to be laid over the project's. It is for all targets, unless some are asked for. */
export async function describeTree(workspace: Workspace, options: BuildOptions): Promise<Description> {
  const { project } = workspace;
  const answer = await ask(workspace, await toolsFor(workspace, options), options, true);
  reportPrograms(workspace, options);
  const phrases = ofRequested(project, options, answer.differences);
  const nearest = basename(project.descriptions.at(-1)!.path, ".json");
  workspace.note(
    phrases.length > 0 ? `differences from ${nearest}: ${inOneLine(phrases)}` : `no command differs from ${nearest}`,
  );
  const logic = Object.entries(answer.isComplete ? unreviewedLogic(project) : {}).filter(([name]) => !isProgram(name));
  const parts = Object.entries({ variables: options.cmakeVariables ?? {}, reviewed: Object.fromEntries(logic) });
  const stated = parts.filter(([, table]) => Object.keys(table).length > 0);
  return { ...answer.description!, ...(stated.length > 0 && { cmake: Object.fromEntries(stated) }) };
}
