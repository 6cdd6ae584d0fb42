// The action that holds a built library against what its target promises (docs/checks.md).
import type { Tool } from "../engine/action.ts";
import type { Settings } from "../project/schema.ts";
import { digestOf } from "../support/digest.ts";
import { InputError } from "../support/errors.ts";
import { stepToolName } from "../toolchain/toolchain.ts";
import type { LibraryContext } from "./context.ts";
import { completed } from "./expectations.ts";
import { clspvMarker, libraryPolicy } from "./inlining.ts";
import type { PlannedObject } from "./objects.ts";

export type Promises = NonNullable<Settings["checks"]> & { format?: "bitcode" | "spirv" };

/** The description's `checks`, with what follows from its other settings filled in. */
export function promisesOf(context: Pick<LibraryContext, "options" | "library">): Promises {
  const { checks, triple, steps = [], perFile = {}, inliningMacro } = context.library.settings;
  const last = steps.at(-1);
  const policy = libraryPolicy(context);
  const isUniform = Object.values(perFile).every(({ inlining }) => inlining === undefined);
  // A policy works through the macro, so a library without one, such as hand-written IR, is not subject to it.
  const isSubject = inliningMacro?.name !== undefined;
  const named = isSubject && isUniform && typeof policy === "string" ? policy : "default";
  const byPolicy = {
    inlining: ({ always: "always", never: "never", clspv: "never", default: "any" } as const)[named],
    // SPIR-V has no way to carry a marker.
    marker: named === "clspv" && last !== "spirv" ? clspvMarker : undefined,
  };
  const isLinkonce = typeof last === "object" && "linkonce" in last;
  return {
    format: last === "spirv" ? "spirv" : last === "opt" || isLinkonce ? "bitcode" : undefined,
    triple,
    linkage: isLinkonce ? "linkonce_odr" : "any",
    ...byPolicy,
    ...checks,
    // A policy that the user asks for replaces the one that the description speaks of.
    ...(isSubject && context.options.inlining && byPolicy),
  };
}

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
  const promises = promisesOf(context);
  if (promises.skip) return [];
  const expected = context.probed ? await completed(promises, context, context.probed) : promises;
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
