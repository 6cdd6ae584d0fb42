// Holds a project against its tree's own CMake, where the tree's build logic is not what the description was made for.
import type { CMakeAnswer } from "../describe/ask.ts";
import { inOneLine } from "../describe/fit/differences.ts";
import type { Library } from "../project/library.ts";
import { changedLogic, isProgram } from "../project/logic.ts";
import { amended, asksCMake, type Project } from "../project/project.ts";
import { selectTargets } from "../project/targets.ts";
import { patchedPrograms, unreviewedLogic } from "../project/unreviewed.ts";
import { InputError } from "../support/errors.ts";
import type { Toolchain } from "../toolchain/toolchain.ts";
import { ask, ofRequested, programConcerns, programName, reviewing, toolsFor, variablesOf } from "./ask-tree.ts";
import type { Concern } from "./notices.ts";
import type { BuildOptions } from "./options.ts";
import type { CMakeFinding, Workspace } from "./workspace.ts";

export function runsProgram({ settings }: Library): boolean {
  return settings.steps?.some((step) => typeof step === "object" && "linkonce" in step) ?? false;
}

/** The patches that these libraries, or any, would be built without. */
export function unfollowed(finding: CMakeFinding | undefined, libraries?: readonly Library[]): Concern[] {
  if (!finding) return [];
  const programs = (libraries?.some(runsProgram) ?? true) ? finding.programs.concerns : [];
  return [...(finding.concern ? [finding.concern] : []), ...programs];
}

export function needsCMake(project: Project, options: BuildOptions): boolean {
  return asksCMake(options) || Object.keys(unreviewedLogic(project)).some((name) => !isProgram(name));
}

/** The workspace whose project builds what the tree's CMake would, unless the user chose a description. */
export async function followTree(workspace: Workspace, options: BuildOptions): Promise<Workspace> {
  const { project } = workspace;
  const isAsked = asksCMake(options);
  const logic = unreviewedLogic(project);
  if (!isAsked && Object.keys(logic).length === 0) return workspace;
  if (isAsked && !project.tree.isFile("src/CMakeLists.txt"))
    throw new InputError(`'${project.root}' has no CMakeLists.txt; leave out --from-cmake and -D`);
  const programs = { names: Object.keys(patchedPrograms(project)), concerns: programConcerns(project) };
  const plain: CMakeFinding = {
    status: "followed",
    differences: [],
    variables: variablesOf(project, options),
    isComplete: true,
    outsidePrefix: [],
    programs,
  };
  const settled = programs.names.length > 0 ? { ...workspace, cmake: plain } : workspace;
  const changed = Object.keys(logic).filter((name) => !isProgram(name));
  const names = changed.map((name) => `unfollowed:${name}` as const);
  if (!isAsked && changed.length === 0) return settled;

  const follows = isAsked || project.detection !== undefined;
  const isNear = project.detection?.fits === false;
  const description = project.descriptions.at(-1)!.path;
  let toolchain: Toolchain | undefined;
  let answer: CMakeAnswer;
  try {
    toolchain = await toolsFor(workspace, options);
    answer = await ask(workspace, toolchain, options, follows);
  } catch (error) {
    if (!(error instanceof InputError) || (follows && toolchain)) throw error;
    if (isAsked || isNear)
      throw new InputError(`only its own CMake can say how this tree builds, but ${error.message}`);
    const message = `this tree's build logic is not what its description was made for ('${changed.join("', '")}'), and clcforge cannot tell whether that changes a command: ${error.message}`;
    return { ...workspace, cmake: { ...plain, status: "unknown", concern: { names, message } } };
  }

  const { differences, isComplete, outsidePrefix, programChanges } = answer;
  const asked: CMakeFinding = {
    ...plain,
    outsidePrefix,
    programs: {
      names: [...programs.names, ...(programChanges.length > 0 ? [programName] : [])],
      concerns: programConcerns(project, programChanges),
    },
  };
  if (follows) {
    const derived = amended(project, answer.description!);
    // A mistyped target would otherwise get a summary with none of its differences.
    if (options.targets?.length) selectTargets(derived.targets, options.targets);
    const phrases = ofRequested(derived, options, differences);
    if (phrases.length > 0) workspace.notices.note(`following this tree's CMake: ${inOneLine(phrases)}`);
    return {
      ...workspace,
      project: isNear ? { ...derived, release: undefined } : derived,
      cmake: { ...asked, differences, isComplete },
    };
  }
  const phrases = ofRequested(project, options, differences);
  if (phrases.length === 0)
    return outsidePrefix.length + programChanges.length > 0 ? { ...workspace, cmake: asked } : settled;
  const message = `the build follows '${description}', but this tree's CMake differs from it: ${inOneLine(phrases)}. To follow the tree, pass --from-cmake. To keep both, have the description extend what 'clcforge describe' writes. If the difference is meant, ${reviewing({ ...(project.release && changedLogic(project.tree, project.release)), ...logic })}`;
  return {
    ...workspace,
    cmake: { ...asked, status: "differs", differences, concern: { names, message } },
  };
}
