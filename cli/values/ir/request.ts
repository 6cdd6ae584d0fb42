// What the driver asks of a step that compiles builtins for some place, and what that answers.
import type { Arithmetic } from "../arithmetic.ts";
import type { OperandLayout } from "../job.ts";
import type { JobOutcome, TestSubject, Unfitness, Workbench } from "../place.ts";
import type { Operand, Passing, Shape } from "../rules/operands.ts";
import type { Signature } from "../rules/signature.ts";

export interface Slot extends OperandLayout {
  readonly role: Operand["role"];
}

/** How a timed kernel makes up an argument: evenly from `low` on, over `span`. A span of 0 stands for the whole type. */
export interface Draw {
  readonly low: number;
  readonly span: number;
}

export interface Call {
  /** The function to make, which calls the builtin. */
  readonly entry: string;
  readonly symbol: string;
  readonly passing: readonly Passing[];
  readonly slots: readonly (Slot | null)[];
  /** What is returned goes to the first slot of the results. */
  readonly returns?: Shape["returns"];
  /** For a load or a store: the bytes by which an offset of 1 moves its pointer. The entry sets the pointer back to match. */
  readonly step?: number;
  /** For an async copy. */
  readonly copiesTo?: "local" | "global";
  /** It needs the work-group that the host pretends to be. */
  readonly isOnlyForHost: boolean;
  /** Its types are only what a pattern of names suggests. */
  readonly isGuessed: boolean;
  /** For each argument, if the call is to be timed. */
  readonly draws?: readonly Draw[];
}

export interface RetargetRequest {
  readonly calls: readonly Call[];
  readonly constants: Readonly<Record<string, number>>;
  readonly unlinkable: readonly string[];
  readonly arithmetic: Arithmetic;
  /** The library was built for this machine, so what it imports of the C library is truly its own. */
  readonly isNative: boolean;
  /** Its kernels get their implicit arguments from AMD's runtime, and not from Mesa's. */
  readonly isForHsa: boolean;
  readonly isTimed?: boolean;
}

/** Whether a call can run, and to which imports or intrinsics it hands its work. */
export interface Runnability {
  readonly notRun?: string;
  readonly unfit?: Unfitness;
  /** It fails for this, and yet it runs, since the host has a stand-in for what its consumer lacks. */
  readonly unlinked?: Unfitness;
  readonly delegatedTo?: readonly string[];
}

/** Compiles groups of builtins for one place. */
export interface Step<OwnCall extends Call = Call> {
  /** Gives the staged paths of the code, and of the answer for each call. `signatures` are those of the calls. */
  add(
    subject: TestSubject,
    name: string,
    folder: string,
    request: Omit<RetargetRequest, "calls"> & { readonly calls: readonly OwnCall[] },
    signatures: readonly Signature[],
  ): { readonly code: string; readonly answers: string };
}

export async function readAnswers(bench: Workbench, path: string): Promise<Runnability[]> {
  return JSON.parse((await bench.read(path)).toString()) as Runnability[];
}

export function outcomeWithoutRun({ notRun, unfit }: Runnability): JobOutcome | undefined {
  return unfit ? { unfit } : notRun === undefined ? undefined : { notRun };
}

export const canRun = (answer: Runnability): boolean => outcomeWithoutRun(answer) === undefined;
