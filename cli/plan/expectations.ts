// What a library is expected to be: the `checks` of its description, with what follows from its other settings, from clang
// and from the record of its release.
import { join } from "node:path";
import { descriptionsFolder } from "../project/release.ts";
import type { Settings } from "../project/schema.ts";
import { InputError } from "../support/errors.ts";
import { suggestion } from "../support/suggest.ts";
import { dataLayoutFor } from "../toolchain/clang-probes.ts";
import type { Toolchain } from "../toolchain/toolchain.ts";
import type { LibraryContext } from "./context.ts";
import { clspvMarker, libraryPolicy } from "./inlining.ts";

type DescribedLibrary = Pick<LibraryContext, "library" | "options" | "tree">;

interface Released {
  coverage: { without: string[]; lacking: Record<string, string> };
  hasAllSources: boolean;
}

export type FullExpectations = StatedExpectations & { dataLayouts: string[]; released?: Released };

const recordsFolder = join(descriptionsFolder, "overloads");

export type StatedExpectations = NonNullable<Settings["checks"]> & { format?: "bitcode" | "spirv" };

/** The description's `checks`, with what follows from its other settings filled in. */
export function statedExpectations(context: Pick<LibraryContext, "options" | "library">): StatedExpectations {
  const { checks, triple, steps = [], perFile = {}, inliningMacro } = context.library.settings;
  const last = steps.at(-1);
  const policy = libraryPolicy(context);
  const isUniform = Object.values(perFile).every(({ inlining }) => inlining === undefined);
  // A policy works through the macro, so a library without one, such as hand-written IR, is not subject to it.
  const isSubject = inliningMacro?.name !== undefined;
  const named = isSubject && isUniform && typeof policy === "string" ? policy : "default";
  const byPolicy = {
    inlining: ({ always: "always", never: "never", clspv: "never", default: "any" } as const)[named],
    // SPIR-V has no way to carry a marker.
    marker: named === "clspv" && last !== "spirv" ? clspvMarker : undefined,
  };
  const isLinkonce = typeof last === "object" && "linkonce" in last;
  return {
    format: last === "spirv" ? "spirv" : last === "opt" || isLinkonce ? "bitcode" : undefined,
    triple,
    linkage: isLinkonce ? "linkonce_odr" : "any",
    ...byPolicy,
    ...checks,
    // A policy that the user asks for replaces the one that the description speaks of.
    ...(isSubject && context.options.inlining && byPolicy),
  };
}

export async function completed(
  stated: StatedExpectations,
  subject: DescribedLibrary,
  toolchain: Toolchain,
): Promise<FullExpectations> {
  return {
    ...stated,
    dataLayouts: await dataLayouts(stated, subject, toolchain),
    released: released(stated, subject),
  };
}

/** The target's flags for clang that match, each with the word that belongs to it. */
export function flagsLike(pattern: RegExp, { library, options }: Omit<DescribedLibrary, "tree">): string[] {
  const words = [...(library.settings.flags?.clang ?? []).flat(), ...(options.clangArgs ?? [])];
  const flags: string[][] = [];
  while (words.length > 0) flags.push(words.splice(0, /^-(Xclang|mllvm|target)$/.test(words[0]!) ? 2 : 1));
  return flags.filter((flag) => flag.some((word) => pattern.test(word))).flat();
}

async function dataLayouts(
  { dataLayout, triple, format }: StatedExpectations,
  subject: DescribedLibrary,
  toolchain: Toolchain,
): Promise<string[]> {
  if (dataLayout) return dataLayout === "any" ? [] : [dataLayout];
  if (!triple || format === "spirv") return [];
  const flags = flagsLike(/^(-m(?!link|cpu|code-object)|--?target|@|--config)|short-ptr/, subject);
  // A step may give the library another triple than it was compiled for, and leave its layout.
  const triples = new Set([triple, subject.library.settings.triple ?? triple]);
  const layouts = await Promise.all(
    [...triples].map((each) => dataLayoutFor(toolchain, [`--target=${each}`, ...flags])),
  );
  return layouts.every((layout) => layout !== undefined) ? layouts : [];
}

/** None for a target that the record does not name: all of its gaps then count as the release's. */
function released(
  { overloadsOf }: StatedExpectations,
  { library: { target }, tree: { view } }: DescribedLibrary,
): Released | undefined {
  if (overloadsOf === undefined) return undefined;
  const names = [...view.list(recordsFolder)].map((file) => file.replace(/\.json$/, ""));
  if (!names.includes(overloadsOf)) {
    throw new InputError(`checks.overloadsOf: there is no record of '${overloadsOf}'${suggestion(overloadsOf, names)}`);
  }
  const { libraries } = JSON.parse(view.text(join(recordsFolder, `${overloadsOf}.json`))) as {
    libraries: ({ targets: string[] } & Released["coverage"])[];
  };
  const record = libraries.find(({ targets }) => targets.includes(target.name));
  const hasAllSources = target.patches.every(
    ({ file, value }) => file.data.release ?? ![value, ...(value.when ?? [])].some(({ sources }) => sources),
  );
  return record && { coverage: { without: record.without, lacking: record.lacking }, hasAllSources };
}
