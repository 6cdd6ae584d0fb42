// What got better or worse between two runs of the tests.
import { newlyWrong } from "../wrong-lanes.ts";
import type { Amount, Fault, SignatureResult, ValueChange } from "./results.ts";
import { verdictText } from "./wording.ts";

/** What a comparison needs of a result. */
export interface Known extends Pick<SignatureResult, "judged" | "wrong" | "wrongLanes"> {
  readonly faults: readonly (Pick<Fault, "stored" | "error"> & { readonly kind: string })[];
}

/** Whether two runs had the same inputs, and if so whether they also had the same arithmetics. */
export type Likeness = "other inputs" | "same inputs" | "same arithmetics";

const sizeOf = (error: Amount): number => error ?? Infinity;

/** An error may grow by this factor before it counts as worse. */
const margin = 1.1;

function hasWorseFault(now: Known, before: Known): boolean {
  return now.faults.some(
    ({ kind, stored, error }) =>
      !before.faults.some(
        (known) => known.kind === kind && known.stored === stored && sizeOf(error) <= sizeOf(known.error) * margin,
      ),
  );
}

/** With other inputs there is luck to allow for, which the square root does. */
function isWrongMoreOften(now: Known, before: Known): boolean {
  const expected = (before.wrong * now.judged) / Math.max(1, before.judged);
  return before.wrong > 0 && now.wrong > expected * margin + 5 * Math.sqrt(expected + 1);
}

/** Says in what way a signature is worse than it was, if it is. */
export function worsening(now: Known, before: Known, likeness: Likeness): string | undefined {
  if (now.faults.length === 0) return undefined;
  if (before.faults.length === 0) return "it did not fail before";
  if (likeness === "other inputs") {
    if (isWrongMoreOften(now, before)) return "it is wrong for more inputs";
  } else if (now.wrongLanes === null || before.wrongLanes === null) {
    if (now.wrong !== before.wrong) return "its wrong values have changed, and are too many to compare one by one";
  } else {
    const count = newlyWrong(now.wrongLanes ?? "", before.wrongLanes ?? "", likeness === "same arithmetics");
    if (count > 0)
      return `${count.toLocaleString("en")} ${count === 1 ? "value that was right is" : "values that were right are"} now wrong`;
  }
  return hasWorseFault(now, before) ? "it has a new kind of fault, or a larger error" : undefined;
}

function changeOf(
  before: SignatureResult,
  after: SignatureResult,
  likeness: Likeness,
): ValueChange["change"] | undefined {
  if (worsening(after, before, likeness)) return "worse";
  if (after.verdict === "not run" || before.verdict === "not run")
    return after.verdict === before.verdict ? undefined : after.verdict === "not run" ? "removed" : "added";
  if (worsening(before, after, likeness)) return "better";
  if (before.verdict !== "pass" || after.verdict !== "pass") return undefined;
  const [was, is] = [before, after].map(({ worst }) => Math.max(0.5, sizeOf(worst ? worst.error : 0))) as [
    number,
    number,
  ];
  return is > was * margin ? "worse" : was > is * margin ? "better" : undefined;
}

/** Each result stands under a name that is the same for the same builtin in both libraries. */
export function changesBetween(
  before: ReadonlyMap<string, SignatureResult>,
  after: ReadonlyMap<string, SignatureResult>,
  likeness: Likeness,
): ValueChange[] {
  const changes = [...after].flatMap(([name, result]): ValueChange[] => {
    const other = before.get(name);
    const change = other ? changeOf(other, result, likeness) : "added";
    return change
      ? [{ signature: result.signature, change, before: other && verdictText(other), after: verdictText(result) }]
      : [];
  });
  const gone = [...before].filter(([name]) => !after.has(name));
  return [
    ...changes,
    ...gone.map(([, result]) => ({
      signature: result.signature,
      change: "removed" as const,
      before: verdictText(result),
    })),
  ];
}
