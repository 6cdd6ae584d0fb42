// What can be said of a library from its format and triple alone, for a file that comes with no description.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import type { LibraryFile } from "../formats/library.ts";
import { matcher } from "../opencl/patterns.ts";
import { needSchema } from "../project/install-schema.ts";
import { arithmeticSchema } from "../project/values-schema.ts";
import { packageRoot } from "../support/package-root.ts";

const kindSchema = z.strictObject({
  format: z.literal("spirv").optional(),
  triples: z.array(z.string()).optional(),
  /** llc's flags, for functions that name no processor. Absent where only a driver makes machine code. */
  llc: z.array(z.string()).optional(),
  /** Absent where a device may have any arithmetic. */
  arithmetic: arithmeticSchema.optional(),
  needs: z.array(needSchema),
});

export type LibraryKind = z.infer<typeof kindSchema>;

export function kindOf({ format, modules }: LibraryFile): LibraryKind {
  const text = readFileSync(join(packageRoot, "targets/consumers/by-triple.json"), "utf8");
  const { kinds } = z.object({ kinds: z.array(kindSchema) }).parse(JSON.parse(text));
  const triple = modules[0]?.triple ?? "";
  return kinds.find((kind) => (kind.format ? kind.format === format : matcher(kind.triples)(triple)))!;
}
