// The record of what an output folder holds. With it, an install needs neither the tree nor the toolchain.
import { join } from "node:path";
import * as z from "zod";
import type { FileView } from "../disk/file-view.ts";
import { innerPath, layoutSchema } from "../project/install-schema.ts";
import { errorMessage, InputError } from "../support/errors.ts";

export const manifestName = "clcforge-manifest.json";
export const manifestVersion = 1;
/** Under the output folder. */
export const headersFolder = "include";

const file = z.strictObject({ path: innerPath, sha256: z.string().regex(/^[0-9a-f]{64}$/) });

/** Which project made it. Unknown in a manifest from before this key. */
const project = z.string().optional();

const library = z.strictObject({
  name: innerPath,
  project,
  /** Its files are an earlier build's. */
  failed: z.literal(true).optional(),
  /** It holds only the builtins that these patterns name. */
  partial: z.array(z.string()).optional(),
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
  /** Present if the tree's own CMake is not that of the description. */
  cmake: z
    .strictObject({
      status: z.enum(["followed", "differs", "unknown"]),
      differences: z.array(z.string()),
      /** Those of the differences that install files into other folders. */
      moves: z.array(z.string()).optional(),
      variables: z.record(z.string(), z.string()),
      /** The folders outside the prefix into which that CMake installs, and clcforge cannot. */
      outsidePrefix: z.array(z.string()).optional(),
    })
    .optional(),
  mends: z.array(z.strictObject({ name: z.string(), what: z.string() })).optional(),
  /** The findings of which its checks warned, so that `install --from --strict` can refuse them. */
  warnings: z.array(z.string()).optional(),
  /** The findings that its build was told to accept. An install accepts them too. */
  accepted: z.array(z.string()).optional(),
  /** Those that an install has accepted besides. It is a record only: the next install asks again. */
  acceptedAtInstall: z.array(z.string()).optional(),
  options: z.strictObject({
    spirvRoute: z.string().optional(),
    runtimeSubnormal: z.boolean(),
    incremental: z.boolean(),
    asPublished: z.literal(true).optional(),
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
  headers: z.array(
    file
      .extend({ project })
      .refine(({ path }) => path.startsWith(`${headersFolder}/`), `expected ${headersFolder}/...`),
  ),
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

/** Every file and alias that it lists. */
export function pathsIn({ libraries, headers }: Manifest): string[] {
  return [...libraries.flatMap(namesOf), ...headers.map(({ path }) => path)];
}

/** A damaged manifest counts as none. */
export function readManifestIn(view: FileView, folder: string): { text?: string; manifest?: Manifest } {
  const path = join(folder, manifestName);
  try {
    const text = view.bytes(path).toString();
    return { text, manifest: parseManifest(text, path) };
  } catch (error) {
    if (error instanceof InputError) return {};
    throw error;
  }
}
