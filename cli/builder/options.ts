// What a caller of the API can ask for.
import type { ProjectOptions } from "../project/project.ts";
import type { Policy, SpirvRoute } from "../project/schema.ts";
import type { RemoteOptions } from "../remote/options.ts";
import type { ToolchainOptions } from "../toolchain/discover.ts";
import type { BuildEvent } from "./events.ts";

export { defaults } from "../options/defaults.ts";
export type { Policy, ProjectOptions, RemoteOptions, SpirvRoute, ToolchainOptions };

/** What decides the libraries. */
export interface PlanningOptions extends ProjectOptions, ToolchainOptions {
  /** Names, short names, lists with `,` or `;`, or `all`, which is the default. */
  readonly targets?: readonly string[];
  /** `build` by default. */
  readonly outputDir?: string;
  readonly cacheDir?: string;
  readonly inlining?: Policy;
  readonly spirvRoute?: SpirvRoute;
  readonly runtimeSubnormal?: boolean;
  readonly clangArgs?: readonly string[];
  readonly optArgs?: readonly string[];
  /** Values for the description's variables. */
  readonly variables?: Readonly<Record<string, string>>;
  /** `false` leaves out the checks. */
  readonly verify?: boolean;
  /** Make every warning of clcforge's an error. */
  readonly strict?: boolean;
  /** The names of findings that are meant, such as `unresolved:__clc_helper` or `unlisted`. */
  readonly accept?: readonly string[];
  /** Leave the sources' known defects unmended, so that each library equals upstream's. */
  readonly asPublished?: boolean;
  readonly signal?: AbortSignal;
  readonly onEvent?: (event: BuildEvent) => void;
}

export interface BuildOptions extends PlanningOptions, RemoteOptions {
  /** How many tools run at once; by default, the cores that this process may use. */
  readonly jobs?: number;
  /** After a failure, build whatever does not depend on it. */
  readonly keepGoing?: boolean;
  /** Give each `action` event that ran its `reason`. */
  readonly explain?: boolean;
  /** Compare each library with the one that it replaces, and give the result as `changes`. */
  readonly diff?: boolean;
  /** Optimise in cached pieces, so that an edit redoes less. The bodies may then differ from upstream's. */
  readonly incremental?: boolean;
  /** Patterns such as `sin` or `convert_*`: make libraries of only these builtins and what they reach. */
  readonly only?: readonly string[];
  /** Build a second time with the plain commands and no cache, and fail if any result differs. */
  readonly crossCheck?: boolean;
  /** Each tool's address space, in bytes. 0 for no limit. */
  readonly memoryLimit?: number;
  /** Each tool's time, in seconds. */
  readonly timeLimit?: number;
}
