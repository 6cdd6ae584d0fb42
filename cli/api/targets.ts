// The targets of a project. It needs no toolchain.
import { resolveLibraries } from "../project/library.ts";
import { newestLlvm } from "../toolchain/install.ts";
import type { PlanningOptions } from "./options.ts";
import { openWorkspace } from "./workspace.ts";

export interface TargetInfo {
  readonly name: string;
  readonly shortNames: readonly string[];
  /** Globs of other names that it can be built under. */
  readonly alsoNamed: readonly string[];
  readonly triple?: string;
  /** Whether `all` includes it. */
  readonly listed: boolean;
  readonly files: readonly string[];
  readonly aliases: readonly string[];
}

export interface TargetList {
  readonly release?: string;
  readonly targets: readonly TargetInfo[];
}

export function listTargets(options: PlanningOptions = {}): TargetList {
  const { project } = openWorkspace(options);
  const major = /^\d+$/.test(options.llvm ?? "") ? Number(options.llvm) : (project.llvm.prefer ?? newestLlvm);
  const targets = project.targets.map((target) => {
    const libraries = resolveLibraries(target, { ...options, llvm: { major, minor: 0 } });
    const { name, shortNames, alsoNamed, listed } = target;
    const files = libraries.flatMap(({ output, archive }) => (archive ? [output, archive] : output));
    return {
      name,
      shortNames,
      alsoNamed,
      triple: libraries[0]!.settings.triple,
      listed,
      files,
      aliases: libraries.flatMap(({ aliases }) => aliases),
    };
  });
  return { release: project.release?.name, targets };
}
