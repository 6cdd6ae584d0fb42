// What got better or worse between two runs of the tests.
import { readFileSync } from "node:fs";
import * as z from "zod";
import { errorCode, errorMessage, InputError } from "../../support/errors.ts";
import { type Amount, resultsVersion, type SignatureResult, type ValueChange } from "./results.ts";
import { amountText } from "./wording.ts";

const sizeOf = (error: Amount): number => error ?? Infinity;

/** An error may grow by this factor before it counts as worse, since other inputs find another worst case of the same fault. */
const margin = 1.1;

type Known = Pick<SignatureResult["faults"][number], "kind" | "stored" | "error">;

function hasWorseFault(now: readonly Known[], before: readonly Known[]): boolean {
  return now.some(
    ({ kind, stored, error }) =>
      !before.some(
        (known) => known.kind === kind && known.stored === stored && sizeOf(error) <= sizeOf(known.error) * margin,
      ),
  );
}

type Share = Pick<SignatureResult, "wrong" | "judged">;

/** A known fault may spread. The square root allows for the luck of other samples. */
function isWrongMoreOften(now: Share, before: Share): boolean {
  const expected = (before.wrong * now.judged) / Math.max(1, before.judged);
  return before.wrong > 0 && now.wrong > expected * margin + 5 * Math.sqrt(expected + 1);
}

function summary({ verdict, faults, worst }: SignatureResult): string {
  if (faults.length > 0)
    return `fail (${faults.map((fault) => (fault.kind === "accuracy" ? amountText(fault) : fault.kind)).join(", ")})`;
  return worst && verdict === "pass" ? `pass (${amountText(worst)})` : verdict;
}

function changeOf(before: SignatureResult, after: SignatureResult): ValueChange["change"] | undefined {
  if (hasWorseFault(after.faults, before.faults) || isWrongMoreOften(after, before)) return "worse";
  if (after.verdict === "not run" || before.verdict === "not run")
    return after.verdict === before.verdict ? undefined : after.verdict === "not run" ? "removed" : "added";
  if (hasWorseFault(before.faults, after.faults) || isWrongMoreOften(before, after)) return "better";
  if (before.verdict !== "pass" || after.verdict !== "pass") return undefined;
  const [was, is] = [before, after].map(({ worst }) => Math.max(0.5, sizeOf(worst ? worst.error : 0))) as [
    number,
    number,
  ];
  return is > was * margin ? "worse" : was > is * margin ? "better" : undefined;
}

export function changesBetween(before: readonly SignatureResult[], after: readonly SignatureResult[]): ValueChange[] {
  const earlier = new Map(before.map((result) => [result.signature, result]));
  const changes = after.flatMap((result): ValueChange[] => {
    const other = earlier.get(result.signature);
    earlier.delete(result.signature);
    const change = other ? changeOf(other, result) : "added";
    return change
      ? [{ signature: result.signature, change, before: other && summary(other), after: summary(result) }]
      : [];
  });
  return [
    ...changes,
    ...Array.from(earlier.values(), (result) => ({
      signature: result.signature,
      change: "removed" as const,
      before: summary(result),
    })),
  ];
}

const fault = z.object({ kind: z.string(), stored: z.boolean().optional(), error: z.number().nullable() });
const baselineSchema = z.object({
  version: z.number(),
  libraries: z.array(
    z.object({
      name: z.string(),
      signatures: z.array(
        z.object({ signature: z.string(), judged: z.number(), wrong: z.number(), faults: z.array(fault) }),
      ),
    }),
  ),
});

export type Baseline = z.infer<typeof baselineSchema>["libraries"];

export function readBaseline(path: string): Baseline {
  const refuse = (cause: string): InputError =>
    new InputError(`cannot use the baseline '${path}': ${cause}; make one with 'clcforge test --json'`);
  let content: unknown;
  try {
    content = JSON.parse(new TextDecoder().decode(readFileSync(path)));
  } catch (error) {
    throw refuse(
      errorCode(error) === "ENOENT"
        ? "there is no such file"
        : error instanceof SyntaxError
          ? "it is not JSON in UTF-8, or is cut short"
          : errorMessage(error),
    );
  }
  const version = z.object({ version: z.number() }).safeParse(content).data?.version;
  if (version !== undefined && version > resultsVersion)
    throw refuse(`its version is ${version}, which needs a newer clcforge`);
  const { data } = baselineSchema.safeParse(content);
  if (!data) throw refuse("it holds no results of 'clcforge test'");
  return data.libraries;
}

/** The failing signatures that are new or worse. A lone library is compared with a lone one, whatever their names. */
export function regressionsFrom(
  baseline: Baseline,
  name: string,
  isAlone: boolean,
  results: readonly SignatureResult[],
): string[] {
  const library =
    baseline.find((each) => each.name === name) ?? (isAlone && baseline.length === 1 ? baseline[0] : undefined);
  const known = new Map(library?.signatures.map((each) => [each.signature, each]));
  const isRegression = (result: SignatureResult): boolean => {
    const before = known.get(result.signature) ?? { faults: [], judged: 0, wrong: 0 };
    return hasWorseFault(result.faults, before.faults as Known[]) || isWrongMoreOften(result, before);
  };
  return results.filter(isRegression).map(({ signature }) => signature);
}
