// The libraries whose builtins are to be run: a file as it is, or those of a source, built out of sight.
import { basename, dirname, join, resolve } from "node:path";
import { buildBytes, type BuiltLibrary } from "../../builder/build-bytes.ts";
import { openWorkspace } from "../../builder/open-workspace.ts";
import { describedLayouts } from "../../builder/output/manifest-facts.ts";
import { prepare } from "../../builder/prepare.ts";
import { chooseLayouts, targetsPlaced } from "../../delivery/layouts.ts";
import { builtinsTakenBy } from "../../delivery/needs.ts";
import { FileView } from "../../disk/file-view.ts";
import { inTemporaryFolder } from "../../disk/temporary.ts";
import { writeWhole } from "../../disk/write-file.ts";
import { isBitcode } from "../../formats/bitstream.ts";
import { readLibraryFile } from "../../formats/library.ts";
import { isSpirv } from "../../formats/spirv-stream.ts";
import { DescriptionFile } from "../../project/description-file.ts";
import { writtenSettings } from "../../project/library.ts";
import { openProject } from "../../project/project.ts";
import { InputError } from "../../support/errors.ts";
import type { Toolchain } from "../../toolchain/toolchain.ts";
import type { Arithmetic } from "../../values/arithmetic.ts";
import type { StatedRules } from "../../values/rules/spelt-names.ts";
import { isLibraryFile } from "../library-file.ts";
import type { ChoosingOptions, ComparingOptions } from "./options.ts";
import type { CountedOptions } from "./workbench.ts";

export interface Candidate {
  readonly name: string;
  readonly target?: string;
  readonly path: string;
  readonly values?: StatedRules & { readonly arithmetic?: Arithmetic };
  /** Patterns for the builtins that the consumer of `for` takes. */
  readonly taken?: readonly string[];
  /** These three are known if it comes from a source tree. `imports` are patterns for what its consumer supplies. */
  readonly toolchain?: Toolchain;
  readonly imports?: readonly string[];
  readonly objects?: BuiltLibrary["objects"];
}

type Options = CountedOptions & ChoosingOptions;

/** How reports name a library of `source`: a file by its path, and a tree's library as in `libclc (clspv--)`. */
export const labelOf = (source: string | undefined, library: string): string =>
  source === undefined || source === library ? library : `${source} (${library})`;

/** A description that has no targets gives its rules under `everyTarget`. */
async function describedValues(
  file: string,
  config: string,
  { targets: chosen = [] }: Options,
): Promise<Candidate["values"]> {
  const view = new FileView();
  if (!view.isFile(resolve(config))) throw new InputError(`--config: '${config}' is not a file`);
  const { data } = new DescriptionFile(view, resolve(config));
  const settingsOfTargets = async (): Promise<{ names: string[]; values: Candidate["values"] }[]> => {
    const llvm = { major: (await readLibraryFile(file)).modules[0]?.llvmMajor ?? 0, minor: 0 };
    const { targets } = openProject(view, { source: dirname(resolve(config)), config });
    return targets.map((target) => ({
      names: [target.name, ...target.shortNames],
      values: writtenSettings(target, { llvm }).values,
    }));
  };
  const all =
    data.targets || data.extends
      ? await settingsOfTargets()
      : [{ names: chosen, values: data.everyTarget?.values as Candidate["values"] }];
  const stating = all.filter(
    ({ names, values }) => values && (chosen.length === 0 || chosen.some((name) => names.includes(name))),
  );
  const own =
    stating.find(({ names }) => names.includes(basename(file).replace(/\.\w+$/, ""))) ??
    (new Set(stating.map(({ values }) => JSON.stringify(values))).size === 1 ? stating[0] : undefined);
  if (own) return own.values;
  throw new InputError(
    stating.length === 0
      ? `--config: '${config}' has no 'values' for '${file}'; give them under a target, or under 'everyTarget'`
      : `--config: several targets of '${config}' have 'values'; name the one for '${file}' with -t`,
  );
}

async function fileCandidate(source: string, options: Options): Promise<Candidate> {
  const values = options.config === undefined ? undefined : await describedValues(source, options.config, options);
  const [layout] = options.for === undefined ? [] : chooseLayouts({}, [options.for]).values();
  return { name: source, path: source, values, taken: layout && builtinsTakenBy(layout) };
}

/** With `for`, the targets are by default those that the layout places, if the tree has them. */
async function forConsumer(options: Options): Promise<{ targets?: readonly string[]; taken?: readonly string[] }> {
  if (options.for === undefined) return { targets: options.targets };
  const { project } = await openWorkspace({ ...options, onEvent: undefined });
  const layouts = chooseLayouts(describedLayouts(project), [options.for]);
  const described = project.targets.flatMap(({ name, shortNames }) => [name, ...shortNames]);
  const placed = targetsPlaced(layouts, described);
  return {
    targets: options.targets ?? (placed?.every((name) => described.includes(name)) ? placed : undefined),
    taken: builtinsTakenBy(layouts.get(options.for)!),
  };
}

/** Calls `work` with the library that `options.source` names, or with those of the source tree that it names. */
export async function withCandidates<T>(options: Options, work: (candidates: Candidate[]) => Promise<T>): Promise<T> {
  const { source } = options;
  if (isLibraryFile(source)) return work([await fileCandidate(source, options)]);
  const { targets, taken } = await forConsumer(options);
  // The checks would keep a library with a gap from having the rest of its values tested.
  const building = { ...options, targets, verify: options.verify ?? false };
  const prepared = await prepare(building);
  const { libraries, actions } = await buildBytes(prepared, building, { withObjects: true });
  options.counts?.add(actions);
  return inTemporaryFolder((folder) => {
    const modules = libraries.filter(({ bytes }) => isBitcode(bytes) || isSpirv(bytes));
    const candidates = modules.map(({ plan: { library }, bytes, objects }): Candidate => {
      const path = join(folder, library.output);
      writeWhole(path, bytes);
      const { values, checks } = library.settings;
      const built = {
        toolchain: prepared.plan.selection.toolchain,
        imports: checks?.imports ?? [],
        objects: objects.filter((each) => isBitcode(each.bytes)),
      };
      return { name: library.name, target: library.target.name, path, values, taken, ...built };
    });
    return work(candidates);
  });
}

/**
 * Calls `work` with a function that gives the library of `against` to compare a candidate with. A tree is built with the
 * options of the source. The other library is held to the candidate's rules, so that the verdicts can be compared.
 */
export function withCounterparts<T>(
  options: Options & ComparingOptions,
  work: (counterpartOf: (candidate: Candidate) => Promise<Candidate | undefined>) => Promise<T>,
): Promise<T> {
  const { against, source, config } = options;
  if (against === undefined) return work(() => Promise.resolve(undefined));
  const other = {
    ...options,
    source: against,
    bundled: undefined,
    config: isLibraryFile(source) || isLibraryFile(against) ? undefined : config,
  };
  const kindOf = async ({ path }: Candidate): Promise<string> => {
    const { format, modules } = await readLibraryFile(path);
    return [format, modules[0]?.triple?.split("-")[0], modules[0]?.pointerBits].join();
  };
  return withCandidates(other, async (others) => {
    // A wrong name should show before any long work.
    const kinds = await Promise.all(others.map(kindOf));
    return work(async (candidate) => {
      const kind = await kindOf(candidate);
      const found =
        others.find(({ name }) => name === candidate.name) ??
        (others.length === 1 ? others[0] : others[kinds.indexOf(kind)]);
      if (!found)
        throw new InputError(
          `--against: '${against}' has no library like '${candidate.name}'; choose a target with -t`,
        );
      const { functions, names, constants } = candidate.values ?? {};
      const values = { constants, ...found.values, functions, names };
      return {
        ...found,
        name: labelOf(against, found.name),
        values,
        taken: candidate.taken,
      };
    });
  });
}
