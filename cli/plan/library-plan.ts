// One library's part of the graph: its objects, their combination, its steps and its checks.
import { readSources, type Source } from "../project/sources.ts";
import { blamed } from "../project/targets.ts";
import { InputError } from "../support/errors.ts";
import { suggestion } from "../support/suggest.ts";
import { planChecks } from "./checks.ts";
import { planCommand } from "./command.ts";
import { planConstants } from "./constants.ts";
import type { LibraryContext, NamedMend, RoutedLibrary } from "./context.ts";
import { shortDigest } from "./graph-builder.ts";
import type { ObjectSet, Parts, ReadObjects } from "./incremental/reach.ts";
import { hasOldMarker, type MendStep, planMarker, planSupply } from "./mend-steps.ts";
import { mendSource, type PlannedMend, withMendedSources } from "./mends.ts";
import { type Layer, ObjectPlanner, type PlannedObject } from "./objects.ts";
import { planArchive, planCombination, planLayerPart, planStep } from "./steps.ts";

export interface LibraryPlan {
  readonly library: RoutedLibrary;
  /** By name under the output folder, the staged file. The library itself is first. */
  readonly files: ReadonlyMap<string, string>;
  /** Staged files that must be made before any of `files` is delivered. */
  readonly gates: readonly string[];
  /** The gate that holds the checks' report, if there are checks. */
  readonly report?: string;
  readonly objects: readonly PlannedObject[];
  readonly mends: readonly PlannedMend[];
  /** The staged source lists that were read. */
  readonly lists: readonly string[];
  /** The patterns of `--only`, if it holds no more than they need. */
  readonly partial?: readonly string[];
}

/** Under `--incremental` and `--only`, what is linked follows from what the objects hold, so they are built first. */
export interface LatePlan {
  readonly objects: readonly string[];
  /** The plan that takes the place of the library's own, unless that one stands, or nothing of the library is wanted. */
  plan(read: ReadObjects): Promise<LibraryPlan | "whole" | "unwanted">;
}

export class LibraryPlanner {
  readonly #context: LibraryContext;
  readonly #dependency: (target: string) => Promise<string>;
  readonly #own: PlannedObject[] = [];
  readonly #layers = new Map<string, PlannedObject[]>();
  readonly #supplies = new Map<NamedMend, PlannedObject[]>();
  readonly #lists: string[] = [];

  constructor(shared: Omit<LibraryContext, "reference">, dependency: (target: string) => Promise<string>) {
    this.#context = { ...shared, reference: (kind, name) => this.#reference(kind, name) };
    this.#dependency = dependency;
  }

  async plan(): Promise<LibraryPlan> {
    try {
      return await this.#plan();
    } catch (error) {
      throw blamed(this.#context.library.target.origin, error);
    }
  }

  /** After `plan`. Undefined if the library's own plan is sure to stand. */
  latePlan(): LatePlan | undefined {
    const context = this.#context;
    const { only, incremental } = context.options;
    const { steps = [], sources } = context.library.settings;
    const own = pathsOf(this.#own);
    const upToOpt = steps.slice(0, steps.indexOf("opt") + 1);
    // A library of control constants alone has no builtins to choose from, and its kernels need all of it.
    if (only ? !sources || own.length === 0 : !incremental || upToOpt.length === 0 || own.length < 2) return undefined;
    const plan: LatePlan["plan"] = async (read) => {
      const parts = { own: await read(own), layers: new Map<string, ObjectSet>(), supplies: [] as ObjectSet[] };
      for (const objects of this.#supplies.values()) parts.supplies.push(await read(pathsOf(objects)));
      for (const [name, objects] of this.#layers) parts.layers.set(name, await read(pathsOf(objects)));
      if (only) return this.#planPartial(parts, only);
      const file = await (await import("./incremental/pieces.ts")).planPieces(context, parts, upToOpt);
      return file
        ? this.#planFrom(file, upToOpt.length, { ...context, folder: `${context.folder}/from-pieces` })
        : "whole";
    };
    return { objects: [...own, ...pathsOf([...this.#layers.values(), ...this.#supplies.values()].flat())], plan };
  }

  async #planPartial(parts: Parts, patterns: readonly string[]): Promise<LibraryPlan | "whole" | "unwanted"> {
    const partial = await (await import("./incremental/partial.ts")).planPartial(this.#context, parts, patterns);
    if (!partial || partial === "whole") return partial ?? "unwanted";
    const plan = await this.#planFrom(partial.file, 0, partial.context, (path) => partial.objects.has(path));
    return { ...plan, partial: patterns };
  }

  async #plan(): Promise<LibraryPlan> {
    const [context, own] = [this.#context, this.#own];
    const { library, folder } = context;
    const { sources, layers = {} } = library.settings;
    for (const [name, layer] of Object.entries(layers)) {
      this.#layers.set(name, await this.#planObjects(layer, `${folder}/layer-${name}`));
    }
    own.push(...(sources ? await this.#planObjects({ sources }, folder) : []), ...(await planConstants(context)));
    for (const mend of library.mends ?? []) {
      const supplied = mend.supply?.map((written) => mendSource(context.tree, written)!);
      if (supplied) this.#supplies.set(mend, await this.#compile({}, supplied, `${folder}/supplied`));
    }
    const linked = own.length > 0 ? await planCombination(context, pathsOf(own), `${folder}/linked`) : undefined;
    return this.#planFrom(linked, 0, context);
  }

  /** Takes a file through the steps from this one on, and adds the archive and the checks. */
  async #planFrom(
    input: string | undefined,
    firstStep: number,
    context: LibraryContext,
    holds: (object: string) => boolean = () => true,
  ): Promise<LibraryPlan> {
    const own = this.#own;
    const { library, options, folder } = context;
    const { steps = [], archive } = library.settings;
    const objects = [...own, ...[...this.#layers.values()].flat()].filter(({ object }) => holds(object));
    let file = input;
    const mends: PlannedMend[] = (library.mends ?? []).flatMap(({ name, what, supply }) =>
      supply ? [] : { name, what },
    );
    const take = (step: MendStep): void => {
      file = step.file;
      mends.push(step.mend);
    };
    // The last moment at which the library is bitcode that can be linked like its sources.
    const last = steps.at(-1);
    const supplyAt = steps.length - Number(last === "spirv" || (typeof last === "object" && "linkonce" in last));
    for (let index = firstStep; index <= steps.length; index++) {
      for (const [mend, supplied] of index === supplyAt && file ? this.#supplies : []) {
        const supplier = await planLayerPart(context, pathsOf(supplied), `${folder}/${shortDigest(mend.name)}.bc`);
        take(await planSupply(context, mend, file!, supplier));
      }
      if (index === steps.length) break;
      const use = { input: file, stem: `${folder}/step-${index + 1}`, next: steps[index + 1], size: objects.length };
      file = await planStep(context, steps[index]!, use);
    }
    if (file === undefined)
      throw new InputError('there is nothing to build; give it "sources", "constants" or "steps"');
    if (!options.asPublished && (await hasOldMarker(context, objects))) take(await planMarker(context, file));
    const files = new Map([[library.output, file]]);
    if (archive) {
      const members = [...own, ...(archive.layers ?? []).flatMap((name) => this.#layer(name))];
      files.set(library.archive!, await planArchive(context, pathsOf(members).filter(holds), `${folder}/delivered.a`));
    }
    // The link of the pieces has verified the module, and a change of linkage leaves its code alone.
    const isVerified =
      firstStep > 0 && steps.slice(firstStep).every((step) => typeof step === "object" && "linkonce" in step);
    const checks = options.verify ? await planChecks(context, file, objects, isVerified) : [];
    const gates = [...checks, ...mends.flatMap(({ verdict }) => verdict ?? [])];
    return { library, files, gates, report: checks[0], objects, mends, lists: this.#lists };
  }

  #planObjects(layer: Layer, folder: string): Promise<PlannedObject[]> {
    const { tree, library } = this.#context;
    const { sources, lists } = readSources(tree, layer.sources ?? {}, Object.keys(library.settings.generators ?? {}));
    if (sources.length === 0) throw new InputError(`its lists name no source in '${tree.mounts.src}'`);
    this.#lists.push(...lists);
    return this.#compile(layer, withMendedSources(tree, library, sources), folder);
  }

  #compile(layer: Layer, sources: readonly Source[], folder: string): Promise<PlannedObject[]> {
    return new ObjectPlanner(this.#context, layer, sources, folder).plan();
  }

  #layer(name: string): PlannedObject[] {
    const objects = this.#layers.get(name);
    if (!objects) throw new InputError(`unknown layer '${name}'${suggestion(name, this.#layers.keys())}`);
    return objects;
  }

  async #reference(kind: string, name: string, generating: readonly string[] = []): Promise<string> {
    const { library, folder } = this.#context;
    if (kind === "target") return this.#dependency(name);
    if (kind === "layer") return planCombination(this.#context, pathsOf(this.#layer(name)), `${folder}/layer-${name}`);
    if (kind === "flags")
      throw new InputError(
        `'{flags:${name}}' has no meaning here; a rule takes '{flags:clang}', as an argument of its own`,
      );
    if (kind !== "generated") {
      throw new InputError(
        `unknown reference '{${kind}:${name}}'${suggestion(kind, ["target", "layer", "generated", "folderOf"])}`,
      );
    }
    const { generators = {} } = library.settings;
    const generator = generators[name];
    if (!generator) throw new InputError(`unknown generator '${name}'${suggestion(name, Object.keys(generators))}`);
    const trail = [...generating, name];
    if (generating.includes(name)) throw new InputError(`generators form a cycle: ${trail.join(" -> ")}`);
    const context = {
      ...this.#context,
      reference: (inner: string, other: string) => this.#reference(inner, other, trail),
    };
    const output = (identity: unknown): string => `out/.generated/${shortDigest(identity)}/${name}`;
    return planCommand(context, generator, { kind: "generate", subject: name, output, cost: 0.5 });
  }
}

function pathsOf(objects: readonly PlannedObject[]): string[] {
  return objects.map(({ object }) => object);
}
