// For the steps that compile a group of builtins: one that a compiler refuses must not keep the others from running.
import { ranOutOfSpace } from "../../disk/temporary.ts";
import { type Exit, runProgram } from "../../support/run-program.ts";
import { canRun, type Runnability } from "./request.ts";

export const run = (command: readonly string[]): Promise<Exit> =>
  runProgram({ command, nested: true, limits: { seconds: Infinity } });

export function insist({ failure, output }: Exit, tool: string): void {
  if (failure) throw new Error(`${tool} ${failure}\n${output}`);
}

/** Compiles the calls that are to be run. Those that are refused are found by halving, and get that as their answer. */
export async function compileRunnable<Call>(
  answers: Map<Call, Runnability>,
  place: string,
  compile: (calls: readonly Call[]) => Promise<Exit>,
): Promise<void> {
  const runnable = (): Call[] => [...answers.keys()].filter((call) => canRun(answers.get(call)!));
  const blame = async (calls: readonly Call[], exit: Exit): Promise<void> => {
    // The machine's troubles must not be remembered as the builtin's.
    if (ranOutOfSpace(exit.output) || /SIGKILL|Killed|out of memory/i.test(exit.failure + exit.output))
      insist(exit, "the compiler");
    if (calls.length === 1) {
      const cause =
        /(?:undefined reference|relocation|(?<=error: )).+/i.exec(exit.output)?.[0] ??
        (exit.output.split("\n")[0] || exit.failure);
      answers.set(calls[0]!, {
        notRun: `it cannot be compiled for ${place} (${cause!.replace(/0x\w+:? ?/g, "").slice(0, 120)})`,
      });
      return;
    }
    for (const half of [calls.slice(0, calls.length >> 1), calls.slice(calls.length >> 1)]) {
      const result = await compile(half);
      if (result.failure) await blame(half, result);
    }
  };

  const first = await compile(runnable());
  if (!first.failure) return;
  insist(await compile([]), "the compiler");
  await blame(runnable(), first);
  insist(await compile(runnable()), "the compiler");
}
