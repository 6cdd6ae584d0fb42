// Exports a build's plan for other tools, and runs none of it.
import { join } from "node:path";
import { openWorkspace, planIn } from "../builder/open-workspace.ts";
import { defaults, type PlanningOptions } from "../builder/options.ts";
import { refuseHarm } from "../builder/output/guard.ts";
import { compileCommands, planJson } from "../export/json.ts";
import { layOutRoot, writeIfChanged } from "../export/lasting-root.ts";
import { ninjaFile } from "../export/ninja.ts";
import type { planFormats } from "../options/table.ts";
import type { Plan } from "../plan/plan.ts";
import { errorCode, errorMessage, InputError, InterruptedError } from "../support/errors.ts";
import { validOptions } from "./option-schemas.ts";

export type PlanFormat = (typeof planFormats)[number];

export interface ExportOptions extends PlanningOptions {
  readonly format: PlanFormat;
}

export interface ExportedPlan {
  /** The file under the output folder, which is the staging root of its commands. */
  readonly path: string;
  readonly text: string;
}

const formats: Record<PlanFormat, { file: string; write: (plan: Plan, root: string) => string }> = {
  json: { file: "plan.json", write: planJson },
  ninja: { file: "build.ninja", write: (plan) => ninjaFile(plan, defaults.memoryLimit) },
  "compile-commands": { file: "compile_commands.json", write: compileCommands },
};

export async function plan(given: ExportOptions): Promise<ExportedPlan> {
  const { format, ...options } = await validOptions("plan", given);
  if (options.signal?.aborted) throw new InterruptedError();
  const workspace = await openWorkspace(options);
  const { outputDir } = workspace;
  const planned = await planIn(workspace, options);
  if (planned.late.size > 0)
    workspace.notices.warn(
      "noEffect",
      "an exported plan makes each library whole: only and incremental have no effect",
    );
  workspace.notices.raise();
  if (format === "ninja") refuseHarm(planned, workspace);
  const { file, write } = formats[format];
  const text = write(planned, outputDir);
  try {
    layOutRoot(outputDir, planned.graph);
  } catch (error) {
    if (errorCode(error) === undefined) throw error;
    throw new InputError(`cannot write in '${outputDir}' (${errorMessage(error)}); choose another folder with -o`);
  }
  writeIfChanged(outputDir, file, text);
  return { path: join(outputDir, file), text };
}
