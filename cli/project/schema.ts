// The one schema of every description: targets/, lib-src/clcforge.json and a user's own. docs/reference/descriptions.md explains it.
import * as z from "zod";
import { policyNames, spirvRoutes } from "../options/table.ts";
import { faultInFindingName } from "../support/finding-names.ts";
import { checksSchema } from "./checks-schema.ts";
import { installSchema } from "./install-schema.ts";
import { editable } from "./list-edit.ts";
import { valuesSchema } from "./values-schema.ts";

export const descriptionVersion = 1;

const word = z.string().min(1);
const oneOrMore = z.union([word, z.array(word)]);
const scalar = z.union([z.string(), z.number()]);
const words = editable(word);
const flag = z.union([word, z.array(word).min(1)]).describe("One argument, or several that belong together");
const flags = editable(flag);

/** `null` takes away an entry that an extended description or family has. */
function table<T extends z.ZodType>(value: T): z.ZodRecord<z.ZodString, z.ZodNullable<T>> {
  return z.record(z.string(), value.nullable());
}

export const inlining = z.union([z.enum(policyNames), z.strictObject({ attributes: z.string().regex(/^[^\n\\]*$/) })]);

export const findingName = z.string().superRefine((name, context) => {
  const message = faultInFindingName(name);
  if (message) context.addIssue({ code: "custom", message });
});

const command = {
  run: z.array(z.string()).min(1).describe("The program and its arguments; no shell is involved"),
  stdout: z.boolean().optional().describe("The result is the standard output, not a file written to {output}"),
  inputs: z.array(word).optional().describe("Globs of the files that it reads, besides those in its arguments"),
  env: z.record(z.string(), z.string()).optional(),
  includes: z.enum(["make", "m4"]).optional().describe("How it reports the files that it included"),
};

const step = z.union([
  z.enum(["opt", "spirv"]),
  z.strictObject({ linkonce: z.strictObject({ dropMetadata: z.array(word).optional() }) }),
  z.strictObject(command),
]);

const cmakeVariable = z.strictObject({
  cmake: word.describe("A CMake file of the tree"),
  variable: word.describe("The list to take from it"),
  if: z.record(z.string(), z.boolean()).optional().describe("Whether each condition on the way holds, by its words"),
});

const sourceEntry = z.union([
  word,
  z.strictObject({ files: z.array(word).min(1), flags: z.array(flag).describe("clang's flags for these compiles") }),
  cmakeVariable.extend({ folder: word.optional().describe("Where its entries lie; by default, beside the file") }),
]);

const matrixValue = z.union([
  scalar,
  z.strictObject({ files: word.describe("A glob: each file's name, without its folder and ending") }),
  cmakeVariable,
]);

const sources = z
  .strictObject({
    first: words.describe("Files and generators that come before the lists"),
    folders: words.describe("Folders with lists, the most specific first; one that ends in ? may be absent"),
    lists: words.describe("The names of the lists in each folder; SOURCES by default"),
    files: editable(sourceEntry).describe("Files, globs and generators that come after the lists"),
    exclude: words.describe("Globs of sources to leave out"),
    overrideBy: z.enum(["entry", "name"]).describe("What makes two entries the same: their text or their base name"),
    irFirst: z.boolean().describe("Link .ll sources before the others"),
    includeFolders: z.enum(["own", "all", "none"]).describe("Which sources' folders a compile gets as -I"),
    cmakeCalls: z.strictObject({ sources: word, options: word }).describe("The functions that a CMake list calls"),
  })
  .partial();

const flagChanges = {
  flags: flags.describe("clang's flags, after the target's"),
  without: flags.describe("Flags of the target's to leave out"),
};

const layer = z
  .strictObject({ ...flagChanges, sources, includes: words.describe("-I folders, in place of the target's") })
  .partial();

const constant = z
  .strictObject({
    type: z.enum(["i1", "i8", "i16", "i32", "i64"]),
    addressSpace: z.int().nonnegative(),
    value: scalar.describe("An integer, or a key of `table`"),
    table: z.record(z.string(), z.int()),
  })
  .partial();

const mend = z.strictObject({
  what: word.describe("What it does, for the line that reports it"),
  while: z
    .record(z.string(), z.array(word))
    .optional()
    .describe("By file of the tree, pieces of code that show the defect. All must be there, whatever their spacing"),
  supply: z
    .array(word)
    .optional()
    .describe("Sources that define what the library leaves unresolved. Only that is taken from them"),
  replace: z.record(z.string(), word).optional().describe("By source, the one to compile in its place"),
  leavesOut: z
    .record(z.string(), word)
    .optional()
    .describe(
      "By file that the replacement keeps from being compiled, the digest of its code. A patched one is an error",
    ),
  addFlags: z.record(z.string(), z.array(flag)).optional().describe("By source, further flags for clang"),
  dropExtensions: z.array(word).optional().describe("SPIR-V extensions to take away, if they are allowed"),
});

const settings = z
  .strictObject({
    variables: table(scalar).describe("Values for {name} templates"),
    triple: word.describe("clang's --target"),
    output: word.describe("The library's file name under the output folder"),
    devices: table(words).describe("One library for each device, with the devices that are its aliases"),
    aliasOutput: word.describe("The file name of an {alias}"),
    aliases: words.describe("More file names for the library, as links"),
    companions: words.describe("Targets that are built whenever this one is"),
    sources,
    layers: table(layer).describe("Sets of sources that are linked apart, for steps to use as {layer:NAME}"),
    includes: words.describe("-I folders"),
    flags: z
      .strictObject({
        clang: flags,
        "llvm-as": flags,
        "llvm-link": flags,
        opt: flags,
        "llvm-spirv": flags,
        backend: flags,
      })
      .partial(),
    perFile: table(z.strictObject({ ...flagChanges, inlining }).partial()).describe("Settings by glob"),
    precompile: words.describe("Headers worth precompiling, for sources that begin by including them"),
    preprocessIr: z.boolean().describe("Pass .ll sources through the OpenCL preprocessor"),
    inlining,
    inliningMacro: z
      .strictObject({
        name: word.describe("The macro that carries the policy's attributes"),
        header: word.describe("The header that defines it, if the sources do"),
        native: z.enum(policyNames).describe("The policy that the header gives"),
        marker: z.enum(["assume", "attribute"]).describe("The header's spelling of the clspv marker"),
      })
      .partial(),
    generators: table(z.strictObject(command)).describe("Commands by the name of the file that they make"),
    rules: table(z.strictObject({ ...command, produces: z.string().regex(/^\.\w+$/) })).describe(
      "Commands by file ending",
    ),
    constants: table(constant).describe("Control constants, defined linkonce_odr"),
    combine: z.enum(["link", "archive", "none"]).describe("How objects become one file; none takes the only object"),
    objectSuffix: z.string().regex(/^\.\w+$/),
    steps: editable(step).describe("What follows the link, in order"),
    archive: z
      .strictObject({ output: word, layers: words })
      .partial()
      .nullable()
      .describe("Also deliver the objects as an archive"),
    spirv: z
      .strictObject({
        routes: editable(z.enum(spirvRoutes)).describe("The routes that --spirv-route may choose"),
        automatic: editable(z.enum(spirvRoutes)).describe("The routes tried, in order, when it chooses none"),
        extensions: z
          .record(z.string().regex(/^SPV_\w+$/), z.boolean().nullable())
          .describe("Extensions to allow or to take away, on either route"),
      })
      .partial(),
    mends: table(mend).describe("Repairs of the sources' known defects, by name; --as-published leaves them out"),
    checks: checksSchema,
    values: valuesSchema,
  })
  .partial();

const condition = z
  .strictObject({
    llvm: z.string().regex(/^(([<>]=?|=)?\d+(?!\d) *)+$/, "expected major versions such as '>=16' or '>=15 <19'"),
    spirvRoute: z.enum(spirvRoutes),
    runtimeSubnormal: z.boolean(),
    asPublished: z.boolean(),
    variables: z.record(z.string(), scalar),
  })
  .partial();

const conditional = settings.extend({ when: z.array(settings.extend({ if: condition })).optional() });
const family = conditional.extend({ extends: oneOrMore.optional().describe("Families, applied in order") });

const target = family.extend({
  shortNames: z.array(word).optional(),
  alsoNamed: z.array(word).optional().describe("Globs of other names under which this target can be built"),
  listed: z.boolean().optional().describe("false keeps it out of `all`"),
  matrix: z
    .union([z.record(z.string(), z.array(matrixValue).min(1)), z.array(z.record(z.string(), scalar)).min(1)])
    .optional()
    .describe("One target for each combination, or for each row; the target's name is a template"),
});

const release = z.strictObject({
  name: word,
  llvmMajor: z.int().describe("The LLVM version that it ships with"),
  logic: z.record(z.string(), z.string()).describe("Digests of the files whose effect this description states"),
  plainCalls: z.array(word).optional().describe("The calls that are no logic in the source lists that `logic` globs"),
  marks: z
    .strictObject({
      present: z.array(word),
      absent: z.array(word),
      says: z.record(z.string(), z.array(word)),
      neverSays: z.record(z.string(), z.array(word)),
    })
    .partial()
    .describe("What tells a patched tree of this release from the others"),
});

export const descriptionSchema = z.strictObject({
  $schema: z.string().optional(),
  version: z.literal(descriptionVersion, `expected ${descriptionVersion}; a higher version needs a newer clcforge`),
  extends: oneOrMore.optional().describe("A release such as libclc-19, detected, families, bundled, or a path"),
  name: word.optional().describe("Tells this project's files in an output folder from another's"),
  release: release.optional(),
  cmake: z
    .strictObject({
      variables: z.record(z.string(), z.string()).describe("The -D settings under which it states the tree's commands"),
      reviewed: z.record(z.string(), z.string()).describe("Digests of changed build logic that it is known to cover"),
      inputs: z
        .record(z.string(), z.string())
        .describe("Digests of all else that CMake read, sought or globbed for it"),
      untracked: z.string().describe("What CMake does that cannot be tracked. It is then asked in every build"),
    })
    .partial()
    .optional(),
  accept: z.array(findingName).optional().describe("Findings that are meant, by the names that --accept takes"),
  llvm: z.strictObject({ min: z.int(), prefer: z.int() }).partial().optional(),
  install: installSchema.optional(),
  families: table(family).optional(),
  targets: table(target).optional(),
  everyTarget: conditional.optional().describe("Applied to each target, after its own settings"),
});

export type Description = z.infer<typeof descriptionSchema>;
export type Release = z.infer<typeof release>;
export type Condition = z.infer<typeof condition>;
export type ConditionalPatch = z.infer<typeof conditional>;
export type TargetPatch = z.infer<typeof target>;
export type SpirvRoute = (typeof spirvRoutes)[number];
export type Policy = (typeof policyNames)[number] | { attributes: string };
export type CMakeVariable = z.infer<typeof cmakeVariable>;
export type SourceEntry = z.infer<typeof sourceEntry>;
export type MatrixValue = z.infer<typeof matrixValue>;
export type Flag = z.infer<typeof flag>;

/** A patch's type once every list edit has been applied and every `null` has taken its entry away. */
export type Settled<T> = T extends readonly unknown[]
  ? T
  : T extends object
    ? "add" | "remove" extends keyof T
      ? string extends keyof T
        ? { [K in keyof T]: Settled<Exclude<T[K], null>> }
        : never
      : { [K in keyof T]: Settled<Exclude<T[K], null>> }
    : T;

export type Settings = Settled<z.infer<typeof settings>>;
export type SourceSettings = NonNullable<Settings["sources"]>;
export type Mend = z.infer<typeof mend>;
export type Step = z.infer<typeof step>;
export type Command = NonNullable<Settings["generators"]>[string];
