// The seam between the tests and the place where builtins run. A place gets jobs and gives tallies; it knows nothing of
// verdicts or reports.
import { machine } from "node:os";
import type { Action } from "../engine/action.ts";
import type { LibraryFile } from "../formats/library.ts";
import type { Toolchain } from "../toolchain/toolchain.ts";
import type { Arithmetic, TraitSet } from "./arithmetic.ts";
import type { Job, Subnormals } from "./job.ts";
import type { Functions } from "./rules/functions.ts";
import type { Rules } from "./rules/table.ts";
import type { Tally } from "./tally.ts";

/** The engine, for one library. Paths are staged ones; `harness/` shows the harness's sources. */
export interface Workbench {
  /** The library's name, for people. */
  readonly name: string;
  /** It reads the library's bitcode. */
  readonly toolchain: Toolchain;
  /** Adds a file of this content under `text/`, and gives its path. */
  text(name: string, content: string): string;
  /** Adds an action, and gives its first output. */
  add(action: Omit<Action, "library" | "portable">): string;
  /** Brings files up to date. Progress counts the actions of one call, so ask for all at once. Throws if one fails. */
  make(paths: readonly string[]): Promise<void>;
  /** Of a file that has been made. */
  read(path: string): Promise<Buffer>;
}

/** The tool that runs builtins on a device. Drivers reserve vast address space, and it watches for hangs itself. */
export const deviceToolName = "device";

export const isNative = ({ modules }: LibraryFile): boolean => modules[0]!.triple?.split("-")[0] === machine();

export interface TestSubject {
  /** The file as it was given, and its staged path. */
  readonly original: { readonly file: LibraryFile; readonly path: string };
  /** The same as bitcode: SPIR-V has been translated, except for a consumer, which takes it as it is. */
  readonly bitcode: { readonly file: LibraryFile; readonly path: string };
  /** The staged paths of further libraries, which supply what it imports. */
  readonly others: readonly string[];
  /** Values for the integer variables that it imports. */
  readonly constants: Readonly<Record<string, number>>;
  /** The imports that neither those libraries nor its consumer would supply. */
  readonly unlinkable: readonly string[];
  readonly arithmetic: Arithmetic;
}

/** Why a builtin fails without a call: it cannot be linked, or it has another type than its signature says. */
export interface Unfitness {
  readonly kind: "link" | "type";
  readonly cause: string;
}

export type JobOutcome =
  | { readonly notRun: string }
  | { readonly unfit: Unfitness }
  | {
      readonly tally: Tally;
      readonly unlinked?: Unfitness;
      /** What the place supplied, if the signature handed its work to that. */
      readonly delegatedTo?: readonly string[];
    };

/** A program that loads the whole library and decides by itself what to take from it, as Mesa does. */
export interface Consumer {
  readonly name: string;
  /** What it takes, whether or not the library has it. `rules` are a description's own. */
  functions(rules?: Rules): Functions;
}

export interface Place {
  readonly name: string;
  /** The processor, or the device and its driver. The keys of the place's actions must cover it. */
  readonly device: string;
  readonly consumer?: Consumer;
  /** What a device's own arithmetic is taken to be. The host has none, and tries each that it is asked for. */
  readonly own?: { readonly traits: TraitSet; readonly subnormals: Subnormals };
  /** Why it cannot run this library, and what would work. */
  refusal?(file: LibraryFile): string | undefined;
  /** One outcome for each job, in order. */
  run(bench: Workbench, subject: TestSubject, jobs: readonly Job[]): Promise<JobOutcome[]>;
}
