// What each public function accepts, for callers that no compiler has checked.
import * as z from "zod";
import { withVariablesAsOptions } from "../builder/cmake-variables.ts";
import { wordIssue } from "../project/description-file.ts";
import { findingName, inlining, spirvRoutes } from "../project/schema.ts";
import { InputError } from "../support/errors.ts";
import { routeNames } from "../values/device/route.ts";
import { refuseUnknownKeys } from "./known-keys.ts";

const [text, flag] = [z.string().regex(/^[^\0]*$/, "expected a string with no NUL"), z.boolean()];
const texts = z.array(text);
const scalar = z.union([text, z.number().transform(String)], "expected a string");
const count = z.int("expected a whole number from 1").min(1, "expected a whole number from 1");
const cmakeName = z.string().regex(/^[^\0=:\s]+$/, "expected the name of a CMake variable");
const seconds = z.number().positive("expected a number of seconds");

const common = {
  cacheDir: text,
  signal: z.instanceof(AbortSignal, { error: "expected an AbortSignal" }),
  onEvent: z.custom((value) => typeof value === "function", "expected a function"),
};
const tools = { ...common, llvm: scalar, clang: text, clangArgs: texts, optArgs: texts };

// Every function that plans takes all of these, so that one object serves for `build`, `verify` and the rest.
const build = z
  .object({
    ...{ ...tools, llvmSpirv: text, source: text, bundled: flag, config: text, release: scalar },
    ...{ targets: texts, outputDir: text, inlining, spirvRoute: z.enum(spirvRoutes), runtimeSubnormal: flag },
    ...{ variables: z.record(z.string(), scalar), verify: flag, incremental: flag, crossCheck: flag },
    ...{ fromCmake: flag, cmakeVariables: z.record(cmakeName, scalar), strict: flag },
    accept: z.array(findingName),
    asPublished: flag,
    ...{ jobs: count, keepGoing: flag, explain: flag, diff: flag, timeLimit: seconds },
    only: z.array(text.min(1, "expected a builtin's name")).min(1, "expected a builtin's name"),
    memoryLimit: z.int("expected a whole number of bytes").nonnegative("expected a whole number of bytes"),
    ...{ remoteCache: text, remoteExecutor: text, remoteReadOnly: flag, remoteFallback: flag, remoteJobs: count },
    ...{ remotePlatform: z.record(z.string(), z.union([text, texts], "expected a string or a list of strings")) },
    ...{ remoteToolchain: texts, remoteStampDir: text, remoteHeaderFile: text },
    ...{ remoteCa: text, remoteCert: text, remoteKey: text, remoteTimeout: seconds },
  })
  .partial();

const values = build.extend({ subnormals: z.enum(["flush", "keep"]).optional() });
const run = values.extend({ on: z.enum(["host", ...routeNames]), device: scalar }).partial();
const whole = z.int("expected a whole number").min(0, "expected a whole number").max(1e12, "expected at most 1e12");
const inputs = { filter: texts, samples: whole, seed: whole, exhaustive: flag };

const schemas = {
  build,
  run,
  test: run
    .extend(inputs)
    .extend({ against: text, baseline: text, junit: text, report: text, results: text })
    .partial(),
  kit: values
    .extend(inputs)
    .partial()
    .extend({ on: z.enum(routeNames), kit: text }),
  install: build
    .extend({ datadir: text, includedir: text, destdir: text, layouts: texts, from: text })
    .partial()
    .extend({ prefix: text }),
  verify: build.extend({ layouts: texts.optional() }),
  plan: build.extend({ format: text }),
  describe: build.extend({ resolved: flag, output: text }).partial(),
  doctor: build.extend({ install: flag.optional() }),
  link: z.object(tools).partial().extend({ kernel: text, libraries: texts, output: text }),
  diff: z
    .object({ ...common, llvm: scalar, function: text.min(1, "expected a function's name"), ignoreProducer: flag })
    .partial(),
  show: build.extend({ asm: flag, cpu: text }).partial(),
  inspect: z.object({ ...common, filter: texts, sizes: flag }).partial(),
  watch: z.object({ signal: common.signal, onIdle: common.onEvent }).partial(),
};

export function validOptions<T extends object>(name: keyof typeof schemas, options: T): T {
  const schema: z.ZodObject = schemas[name];
  refuseUnknownKeys(options, Object.keys(schema.shape));
  const { data, error } = schema.safeParse(options, { error: wordIssue, jitless: true });
  if (!error) return withVariablesAsOptions(data as T);
  const [{ path, code, message }] = error.issues as [z.core.$ZodIssue];
  const isPolicy = code === "invalid_union" && path[0] === "inlining";
  throw new InputError(
    `${path.join(".")}: ${isPolicy ? "expected 'always', 'never', 'default', 'clspv' or { attributes }" : message}`,
  );
}

/** Of a function's own argument. */
export function validPath(name: string, path: string): string {
  if (!text.safeParse(path).success) throw new InputError(`${name}: expected a path`);
  return path;
}
