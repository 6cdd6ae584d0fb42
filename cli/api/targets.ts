// The targets of a project. It needs no toolchain.
import { openToRead } from "../builder/open-workspace.ts";
import type { PlanningOptions } from "../builder/options.ts";
import { targetsNeeded } from "../plan/needs.ts";
import { type Library, resolveLibraries } from "../project/library.ts";
import { blaming, findTarget, selectTargets, type Target } from "../project/targets.ts";
import { newestLlvm } from "../toolchain/versions.ts";
import { validOptions } from "./option-schemas.ts";

export interface TargetInfo {
  readonly name: string;
  readonly shortNames: readonly string[];
  /** Globs of other names that it can be built under. */
  readonly alsoNamed: readonly string[];
  readonly triple?: string;
  /** Whether `all` includes it. */
  readonly listed: boolean;
  /** Whether it is here only because a target that was asked for brings it along. */
  readonly implied: boolean;
  readonly files: readonly string[];
  readonly aliases: readonly string[];
}

export interface TargetList {
  readonly release?: string;
  /** The major version of LLVM that was asked for, or else the one that the project prefers. */
  readonly llvm?: number;
  /** The source tree, and the files that describe it. */
  readonly root: string;
  readonly descriptions: readonly string[];
  readonly targets: readonly TargetInfo[];
}

/** With `targets`, those that a build of them would deliver; otherwise every one. */
export async function listTargets(given: PlanningOptions = {}): Promise<TargetList> {
  const options = await validOptions("targets", given);
  const { project } = await openToRead(options);
  const llvm = /^\d+$/.test(options.llvm ?? "") ? Number(options.llvm) : project.llvm.prefer;
  const asked = options.targets?.length ? selectTargets(project.targets, options.targets) : project.targets;
  const found = new Map(asked.map((target) => [target.name, target]));
  const targets: TargetInfo[] = [];
  for (const target of found.values()) {
    const libraries = resolveLibraries(target, { ...options, llvm: { major: llvm ?? newestLlvm, minor: 0 } });
    targets.push(infoOf(target, libraries, !asked.includes(target)));
    for (const name of [...libraries.flatMap(targetsNeeded), ...(libraries[0]!.settings.companions ?? [])]) {
      const other = blaming(target.origin, () => findTarget(project.targets, name));
      if (!found.has(other.name)) found.set(other.name, other);
    }
  }
  const descriptions = project.descriptions.filter(({ isDerived }) => !isDerived).map(({ path }) => path);
  return { release: project.release?.name, llvm, root: project.root, descriptions, targets };
}

function infoOf(target: Target, libraries: readonly Library[], implied: boolean): TargetInfo {
  const { name, shortNames, alsoNamed, listed } = target;
  return {
    name,
    shortNames,
    alsoNamed,
    triple: libraries[0]!.settings.triple,
    listed,
    implied,
    files: libraries.flatMap(({ output, archive }) => (archive ? [output, archive] : output)),
    aliases: libraries.flatMap(({ aliases }) => aliases),
  };
}
