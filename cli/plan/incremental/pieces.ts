// `--incremental`: the library is optimised in pieces, so that every core has work and an edit redoes only those that it
// reaches. A piece is some sources, or a part of a large one, with what they need of the others linked in for the inliner.
import { demangle } from "../../formats/demangle.ts";
import type { Step } from "../../project/schema.ts";
import { stepToolName } from "../../toolchain/toolchain.ts";
import { expandArguments, typedArguments } from "../arguments.ts";
import type { LibraryContext } from "../context.ts";
import { type Cut, cutsOf, sharedState } from "./cuts.ts";
import { shortDigest } from "../graph-builder.ts";
import { whyOrderMatters, whyStepsNeedWhole } from "./indivisible.ts";
import { pathsNamedByFlags } from "../named-paths.ts";
import { type Closure, namesOf, type Parts } from "./reach.ts";
import { addToolAction, planLayerPart, planLink, planPruning, planStep } from "../steps.ts";

/** To the scheduler, this much weight is one object of a whole library. */
const weightOfObject = 1000;

/** The last link verifies all. */
const unverified = ["--disable-verify"];

/**
 * Returns the staged library, linked from its optimised pieces; undefined if it is optimised whole.
 * `steps` are those up to and including opt.
 */
export async function planPieces(
  context: LibraryContext,
  parts: Parts,
  steps: readonly Step[],
): Promise<string | undefined> {
  const optArgs = [
    ...(await expandArguments(context, context.library.settings.flags?.opt)).args,
    ...typedArguments(context, context.options.optArgs).args,
  ];
  const obstacle =
    whyStepsNeedWhole(steps.slice(0, -1), pathsNamedByFlags(context.tree, optArgs).words) ?? whyOrderMatters(parts);
  const cuts = obstacle ? [] : cutsOf(parts);
  if (cuts.length < 2) {
    const state = !obstacle && sharedState(parts);
    const reason = state
      ? `several sources reach '${demangle(state.definition.name)}', of which there must be one copy`
      : obstacle;
    if (reason)
      context.warn(
        "noEffect:incremental",
        `--incremental: '${context.library.name}' is optimised whole, since ${reason}`,
      );
    return undefined;
  }

  // A function's own piece goes before those that hold a copy of it, so that llvm-link seldom takes the copy.
  const homes = new Map(cuts.flatMap((cut) => cut.exports.map((placed) => [placed, cut])));
  const files: Promise<string>[] = [];
  const entered = new Set<Cut>();
  const visit = (cut: Cut | undefined): void => {
    if (!cut || entered.has(cut)) return;
    entered.add(cut);
    const closure = parts.own.closure(namesOf(cut.exports));
    for (const placed of closure.reached) visit(homes.get(placed));
    files.push(planPiece(context, parts, cut, closure, steps));
  };
  cuts.forEach(visit);
  // The order of uses would matter only to a later optimiser.
  return planLink(context, await Promise.all(files), `${context.folder}/pieces.bc`, [
    "-preserve-bc-uselistorder=false",
  ]);
}

async function planPiece(
  library: LibraryContext,
  { own, layers }: Parts,
  { exports, weight }: Cut,
  { reached, open }: Closure,
  steps: readonly Step[],
): Promise<string> {
  const objects = [...new Set(exports.map(({ object }) => object))];
  const stem = `${library.folder}/pieces/${shortDigest([objects[0], exports[0]!.definition.name])}`;
  const inside = [...reached].filter(({ object }) => objects.includes(object));
  const isSlice = exports.length < namesOf(objects.flatMap((path) => own.objects.get(path)!)).length;
  const isFirst = own.objects.get(objects[0]!)!.find(({ definition }) => definition.isExport) === exports[0];
  const more =
    (isFirst ? "" : ` from ${demangle(exports[0]!.definition.name)}`) +
    (objects.length > 1 ? ` and ${objects.length - 1} more` : "");
  const subject = objects[0]!.replace(/^out\/[^/]+\/|\.\w+$/g, "") + more;

  const reference = async (kind: string, name: string): Promise<string> => {
    const layer = kind === "layer" ? layers.get(name) : undefined;
    if (!layer) return library.reference(kind, name);
    const { objects, doubled } = layer.sequence(open);
    // Most of a large object is then never read. The step takes nothing from it that the piece has already.
    if (objects.length > 1 && !doubled.some((placed) => layer.unique.has(placed)))
      return planLink(context, [file, ...objects], `${stem}.${name}.bc`, ["--only-needed", ...unverified]);
    return planLayerPart(context, layer.closure(open).objects, `${stem}.${name}.bc`);
  };
  const context: LibraryContext = { ...library, reference, subject };

  let file = objects.length > 1 ? await planLink(context, objects, `${stem}.sources.bc`, unverified) : objects[0]!;
  if (isSlice) file = await planPruning(context, file, namesOf(inside), `${stem}.slice.bc`);
  const others = own.sequence(
    inside.flatMap(({ names }) => names),
    objects,
  ).objects;
  if (others.length > 0)
    file = await planLink(context, [file, ...others], `${stem}.linked.bc`, ["--only-needed", ...unverified]);
  const size = Math.ceil(weight / weightOfObject);
  for (const [index, step] of steps.entries())
    file = await planStep(context, step, { input: file, stem: `${stem}.step-${index + 1}`, next: undefined, size });
  if (namesOf(reached).length === exports.length) return file;
  const kept = context.graph.text("exports.json", JSON.stringify(namesOf(exports)));
  const command = { args: ["demote", file, `${stem}.piece.bc`, kept], inputs: [file, kept] };
  return addToolAction(context, stepToolName, command, `${stem}.piece.bc`, { kind: "step", cost: 0.1 });
}
