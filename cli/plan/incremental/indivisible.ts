// What keeps a library from being optimised in pieces, each of which holds a copy of whatever it reaches.
import { demangle } from "../../formats/demangle.ts";
import type { Step } from "../../project/schema.ts";
import type { Parts, Placed } from "./reach.ts";

/** Which of several such definitions wins, or in what order they join, follows from the order of the link. */
const orderedLinkages = ["weak", "linkonce", "common", "appending"];

/** Any other step may need to see the whole library, or put a copy of something into each piece. */
export function takesWhatItNeedsOfOneLayer(step: Step): boolean {
  if (typeof step === "string" || !("run" in step)) return false;
  const words = step.run.map((word) => word.replace(/^--/, "-").replace(/^\{layer:[^{}]+\}$/, "{layer}"));
  return words.sort().join(" ") === "-internalize -o -only-needed llvm-link {input} {layer} {output}";
}

/** The reason, if there is one. `before` holds the steps that come before opt. */
export function whyStepsNeedWhole(before: readonly Step[], optWords: readonly string[]): string | undefined {
  if (before.length > 1 || !before.every(takesWhatItNeedsOfOneLayer))
    return "its steps before opt are not one `llvm-link --internalize --only-needed` of a layer";
  return optWords.some((word) => word.includes("internalize")) ? "opt internalizes its symbols" : undefined;
}

/** The reason, if there is one. */
export function whyOrderMatters({ own, layers }: Parts): string | undefined {
  const sets = [own, ...layers.values()];
  const countOf = (name: string): number => sets.reduce((sum, set) => sum + set.definitionsOf(name).length, 0);
  const isOverridden = ({ definition }: Placed): boolean =>
    definition.isExport && own.definitionsOf(definition.name).length > 0;
  const isOrdered = ({ definition: { name, linkage } }: Placed): boolean =>
    orderedLinkages.includes(linkage) && countOf(name) !== 1;
  const needed = (): ReadonlySet<string> => own.closure(own.exports).open;
  const ordered =
    sets.flatMap(({ objects }) => [...objects.values()].flat()).find(isOrdered) ??
    [...layers.values()]
      .filter((layer) => layer.exports.some((name) => own.definitionsOf(name).length > 0))
      .flatMap((layer) => [...layer.closure(needed()).reached])
      .find(isOverridden);
  return ordered && `'${demangle(ordered.definition.name)}' depends on the order of the link`;
}
