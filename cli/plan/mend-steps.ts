// The mends that look at a library's built code, and change it only if the defect is there. cli/steps/mend.ts runs them.
import { digestOf } from "../support/digest.ts";
import { stepToolName } from "../toolchain/toolchain.ts";
import type { LibraryContext } from "./context.ts";
import { clspvMarker, honouredSpelling } from "./inlining.ts";
import type { PlannedMend } from "./mends.ts";
import type { PlannedObject } from "./objects.ts";

export interface MendStep {
  /** The staged library after the step. */
  readonly file: string;
  readonly mend: PlannedMend;
}

/** `words` are the step's name and its arguments, which the output's and the verdict's paths follow. */
async function addStep(
  { graph, toolchain, library, folder }: LibraryContext,
  mend: PlannedMend,
  [step, ...args]: readonly string[],
  inputs: readonly string[],
  helper?: string,
): Promise<MendStep> {
  const [own, other] = [await toolchain.tool(stepToolName), helper ? await toolchain.tool(helper) : undefined];
  const stem = `${folder}/mend-${digestOf(mend.name).slice(0, 8)}`;
  const outputs = [`${stem}.bc`, `${stem}.json`] as const;
  graph.add({
    kind: "step",
    subject: library.name,
    library: library.name,
    // The helper counts as part of the tool: its fingerprint is keyed, and its path is not.
    tool: {
      name: own.name,
      usesToolchain: true,
      command: [...own.command, step!, ...(other?.command ?? [])],
      fingerprint: digestOf(`${own.fingerprint} ${step} ${other?.fingerprint}`),
    },
    args: [...args, ...outputs],
    inputs,
    outputs,
    portable: false,
    cost: 0.5,
  });
  return { file: outputs[0], mend: { name: mend.name, what: mend.what, verdict: outputs[1] } };
}

/** `supplier` is the staged module that may define what `input` leaves unresolved. */
export function planSupply(
  context: LibraryContext,
  mend: PlannedMend,
  input: string,
  supplier: string,
): Promise<MendStep> {
  return addStep(context, mend, ["supply", input, supplier], [input, supplier], "llvm-link");
}

/** Whether these objects have clspv's marker only as an attribute, which clspv has not read since May 2024. */
export async function hasOldMarker(
  { probed }: Pick<LibraryContext, "probed">,
  objects: readonly PlannedObject[],
): Promise<boolean> {
  return (
    probed !== undefined &&
    objects.some(({ policy }) => policy === "clspv") &&
    (await honouredSpelling(probed)) === "assume"
  );
}

export function planMarker(context: LibraryContext, input: string): Promise<MendStep> {
  const mend = { name: "clspv-marker", what: "added clspv's marker as metadata, the only spelling that clspv reads" };
  return addStep(context, mend, ["mark", clspvMarker, input], [input]);
}
