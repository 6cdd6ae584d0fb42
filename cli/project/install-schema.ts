// The `install` key of a description, and the files in targets/layouts. docs/guides/packaging.md explains both.
import * as z from "zod";

/** Whether a path, put under a folder, stays there. */
export function staysInside(path: string): boolean {
  return path.split("/").every((part) => !/^\.{0,2}$|\0/.test(part));
}

export const innerPath = z.string().refine(staysInside, "expected a relative path with no . or ..");

const place = z
  .string()
  .regex(
    /^\{(prefix|datadir|includedir)\}(\/|$)/,
    "expected a path that begins with {prefix}, {datadir} or {includedir}",
  )
  .refine(staysInside, "expected a path with no . or ..");
const line = z.string().regex(/^[^\n\r#$\\]+$/, "expected one line with no #, $ or \\");
const variable = z.string().regex(/^\w+$/);

const words = z.array(z.string().min(1));
const majors = z
  .strictObject({ min: z.int(), max: z.int() })
  .partial()
  .describe("It applies only to what these major versions of LLVM built");

const placement = z.strictObject({
  target: z.string().min(1).optional().describe("A name or short name, which must be built; every target by default"),
  optional: z.boolean().optional().describe("The target is placed if it is built, and need not be"),
  companion: z
    .boolean()
    .optional()
    .describe("It applies only to libraries that another brings along, or only to the rest"),
  llvm: majors.optional(),
  to: place.describe(
    "With {file} in it, aliases and archives are placed too; with {device} or {ending}, one of the two",
  ),
  as: z.enum(["copy", "c-header"]).optional(),
  addMetadata: line.optional().describe("A marker to attach as metadata to each function that has it in llvm.assume"),
});

const pkgConfig = z.strictObject({
  to: place,
  name: line,
  description: line,
  version: line,
  variables: z.record(variable, place),
  cflags: variable.optional().describe("The variable that Cflags gives as -I"),
  libs: variable.optional().describe("The variable that Libs gives as -L"),
});

const text = z.strictObject({
  to: place,
  text: z.string().describe("Written as it is, but for {prefix}, {datadir} and {includedir}; {{name}} gives {name}"),
});

export const needSchema = z
  .strictObject({
    target: z.string().min(1).describe("A name or short name; every library that the layout places by default"),
    llvm: majors,
    why: z.string().describe("Said when a library does not meet the need"),
    minLlvm: z.int().describe("The oldest LLVM that may have built the library"),
    family: z.string().describe("One of the standard families, whose own checks are needed too"),
    format: z.enum(["bitcode", "spirv"]),
    triple: z.string().min(1),
    pointerBits: z.literal([32, 64]),
    spirvVersion: z.string().regex(/^\d\.\d$/, "expected a version such as 1.1"),
    spirvForbidden: words,
    imports: words,
    exports: words,
    helpers: words,
    inlining: z.enum(["always", "never"]),
    marker: z.string().min(1),
    linkage: z.enum(["external", "linkonce_odr"]),
    mangled: z.boolean(),
    opNames: z.boolean(),
    callsBack: z.boolean(),
    gaps: words,
  })
  .partial();

export const layoutSchema = z.strictObject({
  libraries: z.array(placement),
  partial: z.boolean().optional().describe("One of the targets that it names is enough"),
  needs: z
    .array(needSchema)
    .optional()
    .describe("What the consumer needs of each library; most keys are those of `checks`"),
  takes: z
    .enum(["listed", "standard"])
    .optional()
    .describe("For --for: the consumer takes only the exports that its needs list, or any builtin of the standard"),
  headers: place.optional().describe("The folder that takes the project's headers"),
  pkgConfig: pkgConfig.optional(),
  texts: z.array(text).optional(),
});

export const installSchema = z
  .strictObject({
    headers: z
      .record(innerPath, z.string().min(1).nullable())
      .describe("Folders of the tree, by the name that each has among the installed headers"),
    layouts: z.record(z.string(), layoutSchema).describe("Each replaces the earlier layout of its name"),
  })
  .partial();

export type Layout = z.infer<typeof layoutSchema>;
export type Placement = z.infer<typeof placement>;
export type PkgConfig = z.infer<typeof pkgConfig>;
export type Need = z.infer<typeof needSchema>;
