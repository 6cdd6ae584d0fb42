// A baseline is an earlier result, as `test --json` printed it. A run fails only on what is worse than there.
import { readFileSync } from "node:fs";
import * as z from "zod";
import { deviceKinds } from "../../options/table.ts";
import { errorCode, errorMessage, InputError } from "../../support/errors.ts";
import { inputsRevision } from "../sampling.ts";
import { settingsSchema } from "../settings.ts";
import { type Likeness, worsening } from "./compare.ts";
import { type Regression, resultsVersion, type SignatureResult } from "./results.ts";

const knownSchema = z.object({
  signature: z.string(),
  symbol: z.string(),
  verdict: z.string(),
  judged: z.number(),
  wrong: z.number(),
  wrongLanes: z.string().nullable().optional(),
  faults: z.array(z.object({ kind: z.string(), stored: z.boolean().optional(), error: z.number().nullable() })),
});

const baselineSchema = z.object({
  version: z.number(),
  place: z.object({ name: z.enum(["host", ...deviceKinds]) }),
  // The first results had no revision, and kept no filter.
  settings: settingsSchema.extend({ inputs: z.number().default(1) }),
  libraries: z.array(z.object({ name: z.string(), signatures: z.array(knownSchema) })),
});

export type Baseline = z.infer<typeof baselineSchema> & { readonly path: string };
export type BaselineLibrary = Baseline["libraries"][number];

const unusable = (path: string, cause: string): InputError =>
  new InputError(`cannot use the baseline '${path}': ${cause}; make one with 'clcforge test --json'`);

export function readBaseline(path: string): Baseline {
  let content: unknown;
  try {
    content = JSON.parse(new TextDecoder().decode(readFileSync(path)));
  } catch (error) {
    if (error instanceof SyntaxError) throw unusable(path, "it is not JSON in UTF-8, or is cut short");
    throw unusable(path, errorCode(error) === "ENOENT" ? "there is no such file" : errorMessage(error));
  }
  const version = z.object({ version: z.number() }).safeParse(content).data?.version;
  if (version !== undefined && version > resultsVersion)
    throw unusable(path, `its version is ${version}, which needs a newer clcforge`);
  const { data } = baselineSchema.safeParse(content);
  if (!data) throw unusable(path, "it holds no results of 'clcforge test'");
  return { ...data, path };
}

export const hasTodaysInputs = ({ settings }: Baseline): boolean => settings.inputs === inputsRevision;

/** A lone library is compared with a lone one, whatever their names. */
export function libraryIn({ libraries }: Baseline, name: string, isAlone: boolean): BaselineLibrary | undefined {
  return libraries.find((each) => each.name === name) ?? (isAlone && libraries.length === 1 ? libraries[0] : undefined);
}

export interface Scope {
  readonly place: string;
  /** Whether this run would test a signature that the baseline has. */
  isChosen(symbol: string, signature: string): boolean;
  /** Whether a failing signature has a fault that fails the run. */
  counts(result: SignatureResult): boolean;
}

export function regressionsFrom(
  baseline: Baseline,
  library: BaselineLibrary | undefined,
  results: readonly SignatureResult[],
  scope: Scope,
): Regression[] {
  const known = new Map(library?.signatures.map((each) => [each.signature, each]));
  const likeness: Likeness = !hasTodaysInputs(baseline)
    ? "other inputs"
    : baseline.place.name === scope.place
      ? "same arithmetics"
      : "same inputs";
  const reasonFor = (result: SignatureResult): string | undefined => {
    const before = known.get(result.signature);
    if (result.verdict === "not run")
      return before && before.verdict !== "not run" ? `it is no longer run, since ${result.reason}` : undefined;
    try {
      return scope.counts(result)
        ? worsening(result, before ?? { faults: [], judged: 0, wrong: 0 }, likeness)
        : undefined;
    } catch {
      throw unusable(baseline.path, `the 'wrongLanes' of ${result.signature} are damaged`);
    }
  };
  const present = new Set(results.map(({ signature }) => signature));
  const gone = [...known.values()].filter(
    ({ symbol, signature }) => !present.has(signature) && scope.isChosen(symbol, signature),
  );
  return [
    ...results.flatMap((result) => {
      const reason = reasonFor(result);
      return reason === undefined ? [] : { signature: result.signature, reason };
    }),
    ...gone.map(({ signature }) => ({ signature, reason: "it is gone" })),
  ];
}
