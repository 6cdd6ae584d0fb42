// The seam between the tests and the place where builtins run. A place gets jobs and gives tallies; it knows nothing of
// verdicts or reports.
import type { Action } from "../engine/action.ts";
import type { LibraryFile } from "../formats/library.ts";
import type { Toolchain } from "../toolchain/toolchain.ts";
import type { Job } from "./job.ts";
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

export interface TestSubject {
  /** The file as it was given, and its staged path. */
  readonly original: { readonly file: LibraryFile; readonly path: string };
  /** The same as bitcode: SPIR-V has been translated, except for a consumer, which takes it as it is. */
  readonly bitcode: { readonly file: LibraryFile; readonly path: string };
  /** Values for the integer variables that it imports. */
  readonly constants: Readonly<Record<string, number>>;
}

export type JobOutcome =
  | { readonly notRun: string }
  | {
      readonly tally: Tally;
      /** What the place supplied, if the signature handed its work to that. */
      readonly delegatedTo?: readonly string[];
    };

/** A program that loads the whole library and decides by itself what to take from it, as Mesa does. */
export interface Consumer {
  /** Says what is tested. */
  readonly scope: string;
  /** What it takes, whether or not the library has it. `rules` are a description's own. */
  functions(rules?: Rules): Functions;
}

export interface Place {
  readonly name: string;
  /** The processor, or the device and its driver. The keys of the place's actions must cover it. */
  readonly device: string;
  readonly consumer?: Consumer;
  /** Why it cannot run this library, and what would work. */
  refusal?(file: LibraryFile): string | undefined;
  /** One outcome for each job, in order. */
  run(bench: Workbench, subject: TestSubject, jobs: readonly Job[]): Promise<JobOutcome[]>;
}
