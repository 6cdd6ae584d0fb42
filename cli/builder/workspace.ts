// What every command that plans works with.
import type { Difference } from "../describe/fit/differences.ts";
import type { Project } from "../project/project.ts";
import type { Concern } from "./notices.ts";
import type { Surroundings } from "./surroundings.ts";

/** What a tree's CMake had to say. */
export interface CMakeFinding {
  /** `followed`: the build is CMake's. `differs`: it is the description's, which is not. */
  readonly status: "followed" | "differs" | "unknown";
  readonly differences: readonly Difference[];
  readonly variables: Readonly<Record<string, string>>;
  /** Whether CMake was asked about every target. */
  readonly isComplete: boolean;
  /** The folders outside the prefix into which it installs. */
  readonly outsidePrefix: readonly string[];
  /** Why the status is not `followed`. */
  readonly concern?: Concern;
  /** The patched programs, for which clcforge's linkonce step stands. */
  readonly programs: { readonly names: readonly string[]; readonly concerns: readonly Concern[] };
}

export interface Workspace extends Surroundings {
  readonly project: Project;
  /** Present if the tree's own CMake had a say, or should have had. */
  readonly cmake?: CMakeFinding;
  readonly outputDir: string;
}
