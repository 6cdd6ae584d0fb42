// The build logic of a tree that neither its release nor a description of the project vouches for.
import { absent, changedLogic, digestIn, isProgram, type LogicDigests } from "./logic.ts";
import { isLibclc, type Project } from "./project.ts";
import { releaseFiles } from "./release.ts";

function reviewedIn({ descriptions }: Project): [string, string][] {
  return descriptions.flatMap(({ data }) => Object.entries(data.cmake?.reviewed ?? {}));
}

function without(logic: readonly (readonly [string, string])[], known: readonly [string, string][]): LogicDigests {
  return Object.fromEntries(logic.filter((entry) => !known.some((each) => each.join() === entry.join())));
}

export function unreviewedLogic(project: Project): LogicDigests {
  const { root, tree, release } = project;
  if (!release || !isLibclc(tree.view, root)) return {};
  return without(Object.entries(changedLogic(tree, release)), reviewedIn(project));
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
