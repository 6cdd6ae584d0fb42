// `--only`: a library of some builtins and what they reach. The objects that hold those are linked, the rest of their
// code is dropped, and the result takes the library's own steps.
import { familyOf } from "../../formats/demangle.ts";
import { matcher } from "../../opencl/patterns.ts";
import { referencesIn } from "../../project/template.ts";
import { nearest } from "../../support/suggest.ts";
import type { LibraryContext } from "../context.ts";
import { planArchive, planLayerPart, planLink, planPruning } from "../steps.ts";
import { takesWhatItNeedsOfOneLayer } from "./indivisible.ts";
import { type Closure, namesOf, type Parts, type Placed } from "./reach.ts";

export interface PartialLibrary {
  /** The staged file that the steps start from, in place of the link of all objects. */
  readonly file: string;
  /** The context in which the library's steps and checks are planned for this part. */
  readonly context: LibraryContext;
  /** The objects that the part is made from, those of its layers included. */
  readonly objects: ReadonlySet<string>;
}

/** A layer or what a mend supplies may call back into the library, or have a function that the library overrides. */
function closureOf(parts: Parts, names: readonly string[]): Closure {
  const { own, layers, supplies } = parts;
  const closure = own.closure(names);
  const had = new Set(namesOf(closure.reached));
  const open = [...closure.open, ...[...layers.values()].flatMap((layer) => [...layer.closure(closure.open).open])];
  const more = [...layers.values(), ...supplies]
    .flatMap((layer) => [...layer.closure(open).reached].flatMap((placed) => placed.names))
    .filter((name) => own.definitionsOf(name).length > 0 && !had.has(name));
  return more.length > 0 ? closureOf(parts, [...names, ...more]) : closure;
}

/** Undefined if the library defines none of these builtins, and `whole` if no part of it is sure to keep them. */
export async function planPartial(
  whole: LibraryContext,
  { own, layers, supplies }: Parts,
  patterns: readonly string[],
): Promise<PartialLibrary | "whole" | undefined> {
  const { library, warn } = whole;
  const { exports } = own;
  for (const pattern of patterns.filter((each) => !exports.some(matcher([each])))) {
    const near = nearest(pattern, new Set(exports.map(familyOf)));
    warn(
      `noEffect:${pattern}`,
      `'${library.name}' has no builtin '${pattern}'${near ? `, did you mean '${near}'?` : ""}`,
    );
  }
  const wanted = exports.filter(matcher(patterns));
  // LLVM's tools drop such a definition once nothing in the module uses it.
  const isDiscardable = ({ definition }: Placed): boolean => definition.linkage.startsWith("linkonce");
  if (wanted.some((name) => own.definitionsOf(name).every(isDiscardable))) return "whole";
  const closure = closureOf({ own, layers, supplies }, wanted);
  if (closure.objects.length === 0) return undefined;

  const folder = `${whole.folder}/partial`;
  const { steps = [], checks } = library.settings;
  // Any other step may want a layer whole, or bring code that does.
  const [first, ...later] = steps;
  const takesParts = first && takesWhatItNeedsOfOneLayer(first) && referencesIn(later, "layer").length === 0;
  const parts = new Map(
    [...layers].map(([name, layer]) => [
      name,
      takesParts ? layer.closure(closure.open).objects : [...layer.objects.keys()],
    ]),
  );
  const context: LibraryContext = {
    ...whole,
    folder,
    // A part cannot have every builtin, so the checks that ask for them are turned off.
    library: {
      ...library,
      settings: {
        ...library.settings,
        checks: { ...checks, exports: [], overloads: undefined, overloadsOf: undefined },
      },
    },
    reference: (kind, name) =>
      takesParts && kind === "layer" && parts.has(name)
        ? planLayerPart(context, parts.get(name)!, `${folder}/layer-${name}.bc`)
        : whole.reference(kind, name),
  };
  const isPrunable =
    namesOf(closure.objects.flatMap((path) => own.objects.get(path)!)).length > namesOf(closure.reached).length;
  const file = await planReached(context, closure, isPrunable);
  return { file, context, objects: new Set([closure.objects, ...parts.values()].flat()) };
}

async function planReached(
  context: LibraryContext,
  { objects, reached }: Closure,
  isPrunable: boolean,
): Promise<string> {
  const { folder, library } = context;
  const { combine, steps: [first] = [] } = library.settings;
  const linksFirst = typeof first === "object" && "run" in first && first.run[0] === "llvm-link";
  if (combine === "archive" && !linksFirst) return planArchive(context, objects, `${folder}/linked.a`);
  const linked = objects.length > 1 ? await planLink(context, objects, `${folder}/linked.bc`) : objects[0]!;
  return isPrunable ? planPruning(context, linked, namesOf(reached), `${folder}/reached.bc`) : linked;
}
