// The `values` key of a target's description: what is right for its own functions (docs/reference/rules.md).
import * as z from "zod";

const expression = (description: string): z.ZodString => z.string().min(1).describe(description);
const amount = z.number().nonnegative();
const byType = z.union([amount, z.tuple([amount, amount, amount])]);
const type = z
  .string()
  .regex(
    /^(u?(char|short|int|long)|half|float|double|T)(2|3|4|8|16)?\*?$/,
    "expected a type such as float, int4 or float*",
  );

const floatType = z.enum(["half", "float", "double"]);

const result = z
  .strictObject({
    reference: expression("The right value, as an expression of the arguments x, y, z and w"),
    alternative: expression("Another value that is as good"),
    defined: expression("Where this is false, any result will do"),
    exact: expression(
      "Where this is true, a reference that the type can hold allows no error, and neither does a reference of zero",
    ),
    tolerance: expression("An absolute error bound, in place of ulp"),
    ulp: z
      .union([byType, z.enum(["any", "unspecified"])])
      .describe("The error bound, or those of half, float and double. By default 0: correctly rounded"),
    ulpPerLane: byType.describe("Added to ulp for each lane of x"),
    ifFused: z
      .strictObject({ ulp: byType, ulpPerLane: byType })
      .partial()
      .describe("Tighter bounds, for devices whose mad is fused"),
    bounded: expression("Where this is false, the bound does not apply, and only special values are judged"),
    unbounded: z.array(floatType).describe("The types for which nothing is judged"),
    signedZero: z.boolean().describe("false if a zero may have either sign"),
    modulus: z
      .int()
      .min(2)
      .max(2 ** 30)
      .describe("An integer result counts only modulo this"),
  })
  .partial();

export const ruleSchema = result
  .extend({
    like: z.string().min(1).describe("A builtin whose keys stand in for those left out"),
    takes: z.array(type).min(1).max(4).describe("The parameters of a function whose name is not mangled"),
    returns: z.string().min(1).describe("A type, or the argument that has it: x, the default, y, z or w"),
    for: z.enum(["floats", "integers", "numbers", "bits"]).describe("What x may be; bits takes any value as unsigned"),
    stores: result.describe("What is right for the result that goes through a pointer"),
    flushes: z.boolean().describe("Whether subnormals may be flushed even under --subnormals keep"),
    usual: z
      .array(z.tuple([z.number(), z.number()]))
      .max(4)
      .describe("The ranges of the arguments on which `bench` times it"),
  })
  .partial();

export const arithmeticSchema = z
  .strictObject({
    unfused: z.array(floatType).describe("The types whose mad may round twice"),
    flush: z
      .array(floatType.exclude(["double"]))
      .refine(
        (types) => types.length === 0 || types.includes("float"),
        "a device that flushes halves flushes floats too",
      )
      .describe("The types whose subnormals each operation may flush"),
    approximate: z.array(z.literal("float")).describe("The types whose division and square root may be inexact"),
    onlyWhereMarked: z.boolean().describe("Those are inexact only where the code has flags or metadata that allow it"),
    saturates: z.boolean().describe("A conversion to an integer saturates where LLVM leaves it undefined"),
  })
  .partial()
  .describe("What the target's devices may do, in place of what is known of its triple");

export const valuesSchema = z
  .strictObject({
    functions: z
      .record(z.string(), ruleSchema.nullable())
      .describe("By family, or by the name of an unmangled function"),
    names: z
      .record(z.string().regex(/^\w*\*\w*$/, "expected a name with one * for the family"), floatType.nullable())
      .describe("Unmangled names that spell out a family, each with the type of those functions: T in `takes`"),
    arithmetic: arithmeticSchema,
    constants: z.record(z.string(), z.int()).describe("Values for the integer variables that the library imports"),
  })
  .partial()
  .describe("What `clcforge test` holds the library's own functions to.");
