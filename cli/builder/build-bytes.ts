// Builds libraries for a command that only looks at them. Nothing is written to the output folder.
import type { LibraryPlan } from "../plan/library-plan.ts";
import { BuildError } from "../support/errors.ts";
import type { BuildResult } from "./events.ts";
import { execute } from "./execute.ts";
import type { BuildOptions } from "./options.ts";
import type { Prepared } from "./prepare.ts";

export interface BuiltLibrary {
  readonly plan: LibraryPlan;
  readonly bytes: Buffer;
  /** Each under the staged path of its source. Empty unless they were asked for. */
  readonly objects: readonly { readonly source: string; readonly bytes: Buffer }[];
}

export async function buildBytes(
  prepared: Prepared,
  options: BuildOptions,
  { withObjects = false } = {},
): Promise<{ libraries: readonly BuiltLibrary[]; actions: BuildResult["actions"] }> {
  const { deliveries, shortfall, actions } = await execute(prepared, options, async (engine, plan) => {
    const objects: BuiltLibrary["objects"][number][] = [];
    for (const { source, object } of withObjects ? plan.objects : []) {
      const bytes = await engine.read(object);
      if (!bytes) return undefined;
      objects.push({ source, bytes });
    }
    const bytes = await engine.read(plan.files.get(plan.library.output)!);
    return bytes && { plan, bytes, objects };
  });
  if (shortfall) throw new BuildError(shortfall);
  return { libraries: deliveries, actions };
}
