// What every place asks first of a library: the builtins of a group, and how they are called.
import type { Tool } from "../../engine/action.ts";
import type { Job } from "../job.ts";
import type { TestSubject, Workbench } from "../place.ts";
import { irName } from "./ir.ts";
import type { Call } from "./request.ts";

export function callOf({ signature: { symbol, parameters, results, memory } }: Job, index: number): Call {
  const returnsValue = results[0]!.position === undefined;
  return { entry: `entry${index}`, symbol, parameters: parameters.length, returnsValue, step: memory?.step };
}

/** Gives the staged path of a module with the jobs' builtins and all that they use. */
export function addLinked(
  bench: Workbench,
  link: Tool,
  subject: TestSubject,
  name: string,
  folder: string,
  jobs: readonly Job[],
): string {
  const linked = `out/${folder}/linked.bc`;
  const names = [...new Set(jobs.map(({ signature }) => `@${irName(signature.symbol)}`))];
  // llvm-link brings what is used, whatever type the user thinks it has.
  const uses = `@wanted = global [${names.length} x ptr] [${names.map((each) => `ptr ${each}`).join(", ")}]`;
  const wanted = bench.text(
    `${folder}/wanted.ll`,
    [uses, ...names.map((each) => `declare void ${each}()`), ""].join("\n"),
  );
  bench.add({
    kind: "link",
    subject: name,
    tool: link,
    cost: 0.1,
    args: ["--suppress-warnings", wanted, "--only-needed", subject.bitcode.path, "-o", linked],
    inputs: [wanted, subject.bitcode.path],
    outputs: [linked],
  });
  return linked;
}
