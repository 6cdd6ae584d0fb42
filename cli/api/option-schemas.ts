// Checks what a public function was given, for callers that no compiler has checked.
import * as z from "zod";
import type { Option, ValueKind } from "../options/option.ts";
import { refuseUnknownKeys } from "../options/refusals.ts";
import { apiOptionsOf, type CommandName, policyNames } from "../options/table.ts";
import { wordIssue } from "../project/description-file.ts";
import { findingName, inlining } from "../project/schema.ts";
import { withVariablesAsOptions } from "../recipe/meanings.ts";
import { InputError } from "../support/errors.ts";
import { suggestion } from "../support/suggest.ts";

const text = z.string().regex(/^[^\0]*$/, "expected a string with no NUL");
const texts = z.array(text);
const textOrNumber = z.union([text, z.number().transform(String)], "expected a string");
const wholeNumber = (expected: string, least: number): z.ZodInt => z.int(expected).min(least, expected);

const schemas: Record<Extract<ValueKind, string>, z.ZodType> = {
  switch: z.boolean(),
  text,
  texts,
  name: text.min(1, "expected a function's name"),
  names: z.array(text.min(1, "expected a builtin's name")).min(1, "expected a builtin's name"),
  textOrNumber,
  count: wholeNumber("expected a whole number from 1", 1),
  whole: wholeNumber("expected a whole number", 0).max(1e12, "expected at most 1e12"),
  seconds: z.number().positive("expected a number of seconds"),
  bytes: wholeNumber("expected a whole number of bytes", 0),
  policy: z.custom(
    (value) => inlining.safeParse(value).success,
    `expected ${policyNames.map((name) => `'${name}'`).join(", ")} or { attributes }`,
  ),
  findings: z.array(findingName),
  variables: z.record(z.string(), textOrNumber),
  cmakeVariables: z.record(z.string().regex(/^[^\0=:\s]+$/, "expected the name of a CMake variable"), textOrNumber),
  tools: z.record(z.string(), text),
  properties: z.record(z.string(), z.union([text, texts], "expected a string or a list of strings")),
  signal: z.instanceof(AbortSignal, { error: "expected an AbortSignal" }),
  function: z.custom((value) => typeof value === "function", "expected a function"),
};

function choiceOf(words: readonly string[]): z.ZodType {
  return z.string().refine((word) => words.includes(word), {
    error: ({ input }) => `unknown value '${String(input)}'${suggestion(String(input), words)}`,
  });
}

function schemaOf({ kind, isRequired }: Option): z.ZodType {
  const schema = typeof kind === "string" ? schemas[kind] : choiceOf(kind);
  return isRequired ? schema : schema.optional();
}

/** Gives the options in their checked form, with the CMake variables that stand for options turned into those. */
export async function validOptions<T extends object>(command: CommandName, given: T): Promise<T> {
  refuseUnknownKeys(command, given);
  const shape = Object.entries(apiOptionsOf(command)).map(([key, option]) => [key, schemaOf(option)] as const);
  const { data, error } = z.object(Object.fromEntries(shape)).safeParse(given, { error: wordIssue, jitless: true });
  if (!error) return withVariablesAsOptions(data as T);
  const [{ path, message }] = error.issues as [z.core.$ZodIssue];
  throw new InputError(`${path.join(".")}: ${message}`);
}

/** Checks a function's own argument. */
export function validPath(name: string, path: string): string {
  if (!text.safeParse(path).success) throw new InputError(`${name}: expected a path`);
  return path;
}
