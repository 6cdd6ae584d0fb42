// The `checks` key of a target's description: what its library promises to its consumer (docs/reference/checks.md).
import * as z from "zod";
import { editable, type ListEdit } from "./list-edit.ts";

const names = (description: string): z.ZodOptional<z.ZodType<string[] | ListEdit<string>>> =>
  editable(z.string().min(1)).optional().describe(description);

export const checksSchema = z
  .strictObject({
    skip: z.boolean().optional().describe("Check nothing: for an output that is no library."),
    advisory: z
      .boolean()
      .optional()
      .describe("The lists of names were written for another release or target, so what rests on them only warns."),
    triple: z
      .string()
      .min(1)
      .optional()
      .describe("The triple of a bitcode library, if not the one it is compiled for."),
    pointerBits: z
      .literal([32, 64])
      .nullable()
      .optional()
      .describe("The width of a pointer in the default address space."),
    spirvVersion: z
      .string()
      .regex(/^\d\.\d$/, "expected a version such as 1.1")
      .optional()
      .describe("The newest SPIR-V version that the consumer reads."),
    spirvForbidden: names("Capabilities and extensions that the module must not declare (* stands for any text)."),
    imports: names(
      "What the consumer supplies: families (* stands for any text), signatures such as 'barrier(uint)', or " +
        "'@opencl' for the standard builtins. LLVM's intrinsics are always allowed.",
    ),
    exports: names("Families or signatures that the consumer looks up, and that must be exported."),
    helpers: names("Exported functions that are no builtins, and so are exempt from the four keys that follow."),
    inlining: z
      .enum(["always", "never", "any"])
      .optional()
      .describe("Whether every builtin must be alwaysinline or noinline. By default, what the policy gives."),
    marker: z
      .union([z.string().min(1), z.literal(false)])
      .optional()
      .describe("A name that every builtin carries, as function metadata or in llvm.assume. By default, the policy's."),
    linkage: z
      .enum(["external", "linkonce_odr", "any"])
      .optional()
      .describe("The linkage of every builtin. By default, linkonce_odr after a linkonce step."),
    mangled: z.boolean().optional().describe("Whether every builtin must be overloadable, and so have a mangled name."),
    dataLayout: z
      .string()
      .min(1)
      .optional()
      .describe("The data layout of a bitcode library, or 'any'. By default, the one that clang gives the triple."),
    overloads: z
      .enum(["error", "warn", "ignore"])
      .optional()
      .describe(
        "What it is if an exported standard builtin lacks an overload that the specification requires. By default, a warning for those in `exports`.",
      ),
    overloadsOf: z
      .string()
      .regex(/^[\w.-]+$/)
      .optional()
      .describe(
        "A libclc release, such as 'libclc-19': to lack an overload that it has is an error, and other gaps are notes.",
      ),
    gaps: names("Families or signatures whose missing overloads are meant. * stands for any text."),
    headers: z
      .enum(["error", "warn", "ignore"])
      .optional()
      .describe(
        "What it is to `verify` if an installed header does not compile from the installed folder. By default, a warning.",
      ),
    entryHeaders: names("The installed headers that consumers include. By default, those that no other includes."),
    opNames: z.boolean().optional().describe("Whether every builtin of a SPIR-V module must have its name as OpName."),
    callsBack: z
      .boolean()
      .optional()
      .describe(
        "The consumer turns SPIR-V instructions into calls of the library as Mesa does, and takes no call cycle.",
      ),
    knownDefects: z
      .strictObject({
        unresolved: names("Symbols that nothing defines."),
        exports: names("Entries of `exports` that are missing."),
        inlining: names("Builtins without the inlining attribute."),
        marker: names("Builtins without the marker."),
        linkage: names("Builtins with another linkage."),
        mangled: names("Builtins that are not mangled."),
        opNames: names("Builtins without their OpName."),
        cycles: names("Functions that end up calling themselves."),
        spirvForbidden: names("Capabilities and extensions that are declared."),
      })
      .optional()
      .describe("Faults of the sources as released, by check. `build` warns of these; `verify` still fails."),
  })
  .describe("What the built library is held to.");
