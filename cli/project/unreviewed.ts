// The build logic of a tree that neither its release nor a description of the project vouches for.
import { changedInputs } from "./cmake-inputs.ts";
import { absent, changedLogic, digestIn, isProgram, type LogicDigests } from "./logic.ts";
import { isLibclc, type Project } from "./project.ts";
import { releaseFiles } from "./release.ts";

/** Stands for whatever the tree's CMake does that cannot be tracked. It is never the same as before. */
const untrackedInput = "untracked";

function reviewedIn({ descriptions }: Project): [string, string][] {
  return descriptions.flatMap(({ data }) => Object.entries(data.cmake?.reviewed ?? {}));
}

function without(logic: readonly (readonly [string, string])[], known: readonly [string, string][]): LogicDigests {
  return Object.fromEntries(logic.filter((entry) => !known.some((each) => each.join() === entry.join())));
}

export function unreviewedLogic(project: Project): LogicDigests {
  const { root, tree, release, descriptions } = project;
  const ofRelease = release && isLibclc(tree.view, root) ? changedLogic(tree, release) : {};
  // Each description was made from what CMake read then, so only the last one's inputs say anything.
  const { inputs = {}, untracked } =
    descriptions.findLast(({ data }) => data.cmake?.inputs ?? data.cmake?.untracked)?.data.cmake ?? {};
  const changed = { ...changedInputs(tree, inputs), ...ofRelease, ...(untracked && { [untrackedInput]: "unknown" }) };
  return without(Object.entries(changed), reviewedIn(project));
}

/** What CMake would compile and run, and clcforge has a step of its own for. */
export function patchedPrograms(project: Project): LogicDigests {
  const { tree } = project;
  const released = releaseFiles(tree.view).flatMap(({ data }) => Object.entries(data.release.logic));
  const known = [...released, ...reviewedIn(project)].filter(([name]) => isProgram(name));
  const present = known.map(([name]) => [name, digestIn(tree, name)] as const);
  return without(
    present.filter(([, digest]) => digest !== absent),
    known,
  );
}
