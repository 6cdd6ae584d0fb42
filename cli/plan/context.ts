// What the parts of the planner share.
import type { Tool } from "../engine/action.ts";
import type { Library } from "../project/library.ts";
import type { Mend, Policy, SpirvRoute } from "../project/schema.ts";
import type { Tree } from "../project/tree.ts";
import type { FindingName } from "../support/finding-names.ts";
import type { Toolchain } from "../toolchain/toolchain.ts";
import type { GraphBuilder } from "./graph-builder.ts";

/** The user's choices that change the result. */
export interface PlanOptions {
  readonly inlining?: Policy;
  readonly clangArgs?: readonly string[];
  readonly optArgs?: readonly string[];
  /** Whether to plan the checks. */
  readonly verify: boolean;
  /** Checks that would only warn fail. */
  readonly strict?: boolean;
  /** The names of the findings that fail no check. */
  readonly accept?: readonly string[];
  /** Leave out the mends. */
  readonly asPublished?: boolean;
  readonly incremental?: boolean;
  readonly only?: readonly string[];
}

export interface NamedMend extends Mend {
  readonly name: string;
}

/** A library, with the route that the toolchain allows it. */
export interface RoutedLibrary extends Library {
  readonly route?: SpirvRoute;
  /** Those of its description's mends that its sources need. */
  readonly mends?: readonly NamedMend[];
}

export interface LibraryContext {
  readonly tree: Tree;
  readonly toolchain: { tool(name: string): Promise<Tool> };
  /** The toolchain whose clang is asked about flags and attributes. A sketch has none. */
  readonly probed?: Toolchain;
  readonly graph: GraphBuilder;
  readonly options: PlanOptions;
  readonly library: RoutedLibrary;
  /** The staged folder of this library's intermediate files. */
  readonly folder: string;
  /** What its actions work on, where that is a part of the library. */
  readonly subject?: string;
  readonly warn: (name: FindingName, message: string) => void;
  /** The staged file that `{kind:name}` stands for. */
  readonly reference: (kind: string, name: string) => Promise<string>;
}
