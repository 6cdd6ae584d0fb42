// The record of what an output folder holds. With it, an install needs neither the tree nor the toolchain.
import * as z from "zod";
import { innerPath, layoutSchema } from "../project/install-schema.ts";
import { errorMessage, InputError } from "../support/errors.ts";

export const manifestName = "clcforge-manifest.json";
export const manifestVersion = 1;
/** Under the output folder. */
export const headersFolder = "include";

const file = z.strictObject({ path: innerPath, sha256: z.string().regex(/^[0-9a-f]{64}$/) });

const library = z.strictObject({
  name: innerPath,
  target: z.string(),
  shortNames: z.array(z.string()),
  companions: z.array(z.string()),
  triple: z.string().optional(),
  /** The library itself, then its archive. */
  files: z.tuple([file], file),
  aliases: z.array(innerPath),
  toolchain: z.strictObject({
    llvm: z.string().regex(/^\d+\./),
    clangFingerprint: z.string(),
    llvmSpirv: z.string().optional(),
  }),
  policy: z.union([z.string(), z.strictObject({ attributes: z.string() })]),
  options: z.strictObject({
    spirvRoute: z.string().optional(),
    runtimeSubnormal: z.boolean(),
    incremental: z.boolean(),
    verify: z.boolean(),
    clangArgs: z.array(z.string()),
    optArgs: z.array(z.string()),
    variables: z.record(z.string(), z.string()),
  }),
});

const manifestSchema = z.strictObject({
  version: z.literal(manifestVersion, `expected ${manifestVersion}; a higher version needs a newer clcforge`),
  release: z.string().optional(),
  libraries: z.array(library),
  headers: z.array(file.refine(({ path }) => path.startsWith(`${headersFolder}/`), `expected ${headersFolder}/...`)),
  /** Those that the project's descriptions state. */
  layouts: z.record(z.string(), layoutSchema),
});

export type Manifest = z.infer<typeof manifestSchema>;
export type ManifestFile = z.infer<typeof file>;
export type ManifestLibrary = z.infer<typeof library>;
/** What a manifest says of the project as a whole. */
export type ProjectFacts = Pick<Manifest, "release" | "headers" | "layouts">;

export function parseManifest(text: string, path: string): Manifest {
  const refusal = (cause: string): InputError =>
    new InputError(`'${path}' is no valid manifest (${cause}); build again`);
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (error) {
    throw refusal(errorMessage(error).replace(/\s+/g, " "));
  }
  const { data, error } = manifestSchema.safeParse(value);
  if (data) return data;
  const [{ path: key, message }] = error.issues as [z.core.$ZodIssue];
  throw refusal(`${key.join(".") || "its top"}: ${message}`);
}

/** The same for equal manifests, in whatever order their keys and libraries came. */
export function manifestText(manifest: Manifest): string {
  const libraries = manifest.libraries.toSorted((a, b) => (a.name < b.name ? -1 : 1));
  return `${JSON.stringify(manifestSchema.parse({ ...manifest, libraries }), null, 2)}\n`;
}

export function namesOf({ files, aliases }: ManifestLibrary): string[] {
  return [...files.map(({ path }) => path), ...aliases];
}

/** Earlier libraries stay, unless they are another release's or this one takes a file of theirs. */
export function withLibrary(earlier: Manifest | undefined, facts: ProjectFacts, library: ManifestLibrary): Manifest {
  const taken = new Set(namesOf(library));
  const others = earlier && earlier.release === facts.release ? earlier.libraries : [];
  const kept = others.filter((other) => other.name !== library.name && !namesOf(other).some((name) => taken.has(name)));
  return { version: manifestVersion, ...facts, libraries: [...kept, library] };
}
