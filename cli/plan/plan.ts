// Project + toolchain → the graph of actions, and the files that it delivers. It runs none of them.
import picomatch from "picomatch";
import type { Graph } from "../engine/action.ts";
import type { Project } from "../project/project.ts";
import { readSources } from "../project/sources.ts";
import { blamed } from "../project/targets.ts";
import { InputError } from "../support/errors.ts";
import { suggestion } from "../support/suggest.ts";
import { planChecks } from "./checks.ts";
import { llvmMount } from "./clang-action.ts";
import { planCommand } from "./command.ts";
import { planConstants } from "./constants.ts";
import type { LibraryContext, PlanOptions, RoutedLibrary } from "./context.ts";
import { GraphBuilder, shortDigest } from "./graph-builder.ts";
import { targetsNeeded } from "./needs.ts";
import { type Layer, ObjectPlanner, type PlannedObject } from "./objects.ts";
import type { Selection } from "./selection.ts";
import { planArchive, planCombination, planStep } from "./steps.ts";

export interface LibraryPlan {
  readonly library: RoutedLibrary;
  /** By name under the output folder, the staged file. The library itself is first. */
  readonly files: ReadonlyMap<string, string>;
  /** Staged files that must be made before any of `files` is delivered. */
  readonly gates: readonly string[];
  readonly objects: readonly PlannedObject[];
  /** The staged source lists that were read. */
  readonly lists: readonly string[];
  /** Present if the true plan depends on what some files hold. Once they are built, `plan` reads them and gives it. */
  readonly rest?: {
    readonly needs: readonly string[];
    plan(read: (path: string) => Promise<Buffer | undefined>): Promise<LibraryPlan | undefined>;
  };
}

export interface Plan {
  readonly graph: Graph;
  readonly libraries: readonly LibraryPlan[];
}

export async function planBuild(
  project: Project,
  selection: Selection,
  options: PlanOptions,
  warn: (message: string) => void,
): Promise<Plan> {
  const { tree } = project;
  const { toolchain } = selection;
  const graph = new GraphBuilder({ ...tree.mounts, [llvmMount]: toolchain.prefix });
  // A library that another is built from is optimised whole, since that one's plan needs its file.
  const dependencies = new Set(
    selection.libraries.flatMap((user) => targetsNeeded(user).map((name) => selection.dependency(user, name))),
  );
  const plans = new Map<RoutedLibrary, Promise<LibraryPlan>>();
  const planOf = (library: RoutedLibrary): Promise<LibraryPlan> => {
    const incremental = options.incremental && !dependencies.has(library);
    const shared = {
      tree,
      toolchain,
      graph,
      options: { ...options, incremental },
      library,
      warn,
      folder: `out/${library.name}`,
    };
    const dependency = async (name: string): Promise<string> => {
      const plan = await planOf(selection.dependency(library, name));
      return plan.files.get(plan.library.output)!;
    };
    if (!plans.has(library)) plans.set(library, new LibraryPlanner(shared, dependency).plan());
    return plans.get(library)!;
  };
  // Settled first, so that the mistake reported is the first library's, whichever probe ends first.
  await Promise.allSettled(selection.libraries.map(planOf));
  const libraries: LibraryPlan[] = [];
  for (const library of selection.libraries) libraries.push(await planOf(library));
  refuseClashes(libraries);
  idleSettings(project, selection, options).forEach(warn);
  return { graph, libraries };
}

function idleSettings({ tree, descriptions }: Project, { libraries }: Selection, { optArgs }: PlanOptions): string[] {
  const runsOpt = libraries.some(({ settings }) => settings.steps?.includes("opt"));
  // A release's globs may name files that a patched tree has dropped.
  const own = JSON.stringify(descriptions.filter(({ data }) => !data.release).map(({ data }) => data));
  const globs = libraries.flatMap(({ settings: { perFile = {}, generators = {} } }) =>
    Object.keys(perFile).filter(
      (glob) =>
        own.includes(JSON.stringify(glob)) && !Object.keys(generators).some((name) => picomatch.isMatch(name, glob)),
    ),
  );
  return [
    ...(optArgs?.length && !runsOpt ? ["--opt-arg has no effect: no chosen target runs opt"] : []),
    ...[...new Set(globs)]
      .filter((glob) => tree.glob(tree.staged(glob)).length === 0)
      .map((glob) => `the perFile glob '${glob}' matches no file`),
  ];
}

function refuseClashes(plans: readonly LibraryPlan[]): void {
  const owners = new Map<string, string>();
  for (const { library, files } of plans) {
    for (const name of [...files.keys(), ...library.aliases]) {
      if (owners.has(name))
        throw new InputError(
          `'${owners.get(name)}' and '${library.name}' would both write '${name}'; give each its own "output"`,
        );
      owners.set(name, library.name);
    }
  }
}

class LibraryPlanner {
  readonly #context: LibraryContext;
  readonly #dependency: (target: string) => Promise<string>;
  readonly #layers = new Map<string, PlannedObject[]>();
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

  async #plan(): Promise<LibraryPlan> {
    const context = this.#context;
    const { library, folder, options } = context;
    const { sources, layers = {}, steps = [] } = library.settings;
    for (const [name, layer] of Object.entries(layers)) {
      this.#layers.set(name, await this.#planObjects(layer, `${folder}/layer-${name}`));
    }
    const own = [...(sources ? await this.#planObjects({ sources }, folder) : []), ...(await planConstants(context))];
    const whole = await this.#planFrom(
      own.length > 0 ? await planCombination(context, pathsOf(own), `${folder}/linked`) : undefined,
      0,
      own,
    );

    const piecewise = options.incremental && own.length > 1 ? steps.indexOf("opt") + 1 : 0;
    if (piecewise === 0) return whole;
    const layerPaths = new Map([...this.#layers].map(([name, objects]) => [name, pathsOf(objects)]));
    const plan: NonNullable<LibraryPlan["rest"]>["plan"] = async (read) => {
      const { planPieces } = await import("./pieces.ts");
      const file = await planPieces(
        context,
        { own: pathsOf(own), layers: layerPaths, steps: steps.slice(0, piecewise) },
        read,
      );
      return file === undefined ? undefined : this.#planFrom(file, piecewise, own, `${folder}/from-pieces`);
    };
    return { ...whole, rest: { needs: pathsOf(whole.objects), plan } };
  }

  /** Takes a file through the steps from this one on, and adds the archive and the checks. */
  async #planFrom(
    input: string | undefined,
    firstStep: number,
    own: PlannedObject[],
    folder = this.#context.folder,
  ): Promise<LibraryPlan> {
    const context = { ...this.#context, folder };
    const { library, options } = context;
    const { steps = [], archive } = library.settings;
    const objects = [...own, ...[...this.#layers.values()].flat()];
    let file = input;
    for (let index = firstStep; index < steps.length; index++) {
      const use = { input: file, stem: `${folder}/step-${index + 1}`, next: steps[index + 1], size: objects.length };
      file = await planStep(context, steps[index]!, use);
    }
    if (file === undefined)
      throw new InputError('there is nothing to build; give it "sources", "constants" or "steps"');
    const files = new Map([[library.output, file]]);
    if (archive) {
      const members = [...own, ...(archive.layers ?? []).flatMap((name) => this.#layer(name))];
      files.set(library.archive!, await planArchive(context, pathsOf(members), `${folder}/delivered.a`));
    }
    const gates = options.verify ? await planChecks(context, file, objects) : [];
    return { library, files, gates, objects, lists: this.#lists };
  }

  #planObjects(layer: Layer, folder: string): Promise<PlannedObject[]> {
    const { tree, library } = this.#context;
    const { sources, lists } = readSources(tree, layer.sources ?? {}, Object.keys(library.settings.generators ?? {}));
    if (sources.length === 0) throw new InputError(`its lists name no source in '${tree.mounts.src}'`);
    this.#lists.push(...lists);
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
