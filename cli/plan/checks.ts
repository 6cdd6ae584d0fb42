// The action that holds a built library against what its target promises (docs/reference/checks.md).
import type { Tool } from "../engine/action.ts";
import { digestOf } from "../support/digest.ts";
import { InputError } from "../support/errors.ts";
import { stepToolName } from "../toolchain/toolchain.ts";
import type { LibraryContext } from "./context.ts";
import { completed, statedExpectations } from "./expectations.ts";
import type { PlannedObject } from "./objects.ts";

/** The validator for a library of this format. None if it is not installed. */
async function findValidator(
  toolchain: LibraryContext["toolchain"],
  format: string | undefined,
): Promise<Tool | undefined> {
  try {
    return await toolchain.tool(format === "spirv" ? "spirv-val" : "opt");
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}

/** Returns the staged reports; the library is delivered only once all are made. */
export async function planChecks(
  context: LibraryContext,
  file: string,
  objects: readonly PlannedObject[],
  isVerified = false,
): Promise<string[]> {
  const { graph, toolchain, library, folder } = context;
  const stated = statedExpectations(context);
  if (stated.skip) return [];
  const expected = context.probed ? await completed(stated, context, context.probed) : stated;
  const sources = objects.map(({ source, object }) => ({ source, object }));
  const { strict, accept } = context.options;
  const request = graph.text(
    "checks.json",
    JSON.stringify({ version: 1, name: library.output, expected, sources, isVerified, strict, accept }),
  );
  const [step, validator] = await Promise.all([
    toolchain.tool(stepToolName),
    findValidator(toolchain, expected.format),
  ]);
  // The validator counts as part of the tool: its fingerprint is keyed, and its path is not.
  const tool = {
    name: step.name,
    usesToolchain: true,
    command: [...step.command, "check", validator?.command[0] ?? ""],
    fingerprint: digestOf(`${step.fingerprint} ${validator?.fingerprint}`),
  };
  const report = `${folder}/findings.json`;
  return [
    graph.add({
      kind: "check",
      subject: library.name,
      library: library.name,
      tool,
      args: [request, file, report],
      inputs: [request, file, ...objects.map(({ object }) => object)],
      outputs: [report],
      portable: false,
      cost: 0.2 + objects.length * 0.005,
    }),
  ];
}
