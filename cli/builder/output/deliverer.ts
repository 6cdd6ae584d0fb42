// Takes each finished library from the engine to the output folder, which other builds may be writing too.
import { closeSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import pLimit from "p-limit";
import { type ManifestFile, type ManifestLibrary, manifestName, type ProjectFacts } from "../../delivery/manifest.ts";
import { Shipment } from "../../delivery/shipment.ts";
import type { Contents } from "../../disk/write-file.ts";
import type { Engine } from "../../engine/engine.ts";
import type { LibraryPlan } from "../../plan/library-plan.ts";
import type { Plan } from "../../plan/plan.ts";
import type { Selection } from "../../plan/selection.ts";
import { errorMessage, InputError } from "../../support/errors.ts";
import type { Toolchain } from "../../toolchain/toolchain.ts";
import type { BuildOutput } from "../events.ts";
import type { BuildOptions } from "../options.ts";
import type { Workspace } from "../workspace.ts";
import { refuseHarm } from "./guard.ts";
import { withOutputLocked } from "./lock.ts";
import { describedHeaders, describedLayouts, libraryEntry } from "./manifest-facts.ts";
import { Ownership } from "./ownership.ts";

export class Deliverer {
  readonly #workspace: Workspace;
  readonly #toolchain: Toolchain;
  readonly #options: BuildOptions;
  readonly #headers: ReadonlyMap<string, string>;
  readonly #facts: ProjectFacts;
  readonly #owner: Ownership;
  /** From a warm cache all libraries are ready at once, and they would only wait for each other's lock. */
  readonly #oneAtATime = pLimit(1);
  #hasDelivered = false;

  constructor(workspace: Workspace, plan: Plan & { selection: Selection }, options: BuildOptions) {
    const { project, view, outputDir } = workspace;
    this.#workspace = workspace;
    this.#toolchain = plan.selection.toolchain;
    this.#options = options;
    this.#headers = describedHeaders(project, outputDir);
    this.#owner = new Ownership(workspace, plan, options, this.#headers.keys());
    this.#facts = {
      release: project.release?.name,
      headers: [...this.#headers].map(([path, real]) => ({ path, sha256: view.digest(real) })),
      layouts: describedLayouts(project),
    };
    for (const { library, files } of plan.libraries) {
      const taken = [...files.keys(), ...library.aliases].find(
        (name) => name === manifestName || this.#headers.has(name),
      );
      if (taken) throw new InputError(`'${library.name}' would write over '${taken}'; give it another "output"`);
    }
    refuseHarm(plan, { project, outputDir, headers: this.#headers });
    try {
      mkdirSync(outputDir, { recursive: true });
    } catch (error) {
      throw new InputError(
        `cannot make the output folder '${outputDir}' (${errorMessage(error)}); choose another with -o`,
      );
    }
  }

  /** Puts a library's files into the output folder. Gives undefined if the engine could not supply one of them. */
  deliver(engine: Engine, plan: LibraryPlan): Promise<BuildOutput[] | undefined> {
    return this.#oneAtATime(() => this.#deliver(engine, plan));
  }

  async #deliver(engine: Engine, plan: LibraryPlan): Promise<BuildOutput[] | undefined> {
    const { view, outputDir } = this.#workspace;
    const entry = await this.#entry(engine, plan);
    if (!this.#shipment(entry).hasArrived(view) && !(await this.#put(engine, plan))) return undefined;
    this.#owner.remember([...filesOf(engine, plan), ...this.#facts.headers]);
    this.#hasDelivered = true;
    const { name, target, output, aliases } = plan.library;
    return filesOf(engine, plan).map(({ path, sha256 }) => ({
      target: target.name,
      library: name,
      path: join(outputDir, path),
      sha256,
      aliases: path === output ? aliases.map((alias) => join(outputDir, alias)) : [],
    }));
  }

  async #put(engine: Engine, plan: LibraryPlan): Promise<boolean> {
    const { view } = this.#workspace;
    const contents = new Map<string, Contents>();
    try {
      for (const [name, staged] of plan.files) {
        const data = await engine.open(staged);
        if (data === undefined) return false;
        contents.set(name, data);
      }
      // Made anew: reading a damaged output runs its action again, which may give other bytes.
      const final = await this.#entry(engine, plan);
      view.distrust();
      await withOutputLocked(this.#workspace, this.#options.signal, (now) =>
        this.#shipment(final).put(now, (name) => contents.get(name) ?? view.bytes(this.#headers.get(name)!)),
      );
      return true;
    } finally {
      for (const data of contents.values()) if (typeof data === "number") closeSync(data);
    }
  }

  async #entry(engine: Engine, plan: LibraryPlan): Promise<ManifestLibrary> {
    const entry = await libraryEntry(
      this.#workspace,
      this.#toolchain,
      this.#options,
      plan.library,
      filesOf(engine, plan),
    );
    const report = plan.report && (await engine.read(plan.report))?.toString();
    const { warnings = [] } = JSON.parse(report ?? "{}") as { warnings?: string[] };
    return {
      ...entry,
      warnings: warnings.length > 0 ? warnings : undefined,
      mends: plan.mends.length > 0 ? [...plan.mends] : undefined,
      partial: plan.partial && [...plan.partial],
    };
  }

  #shipment(entry: ManifestLibrary): Shipment {
    return new Shipment(this.#workspace.outputDir, this.#facts, this.#owner, entry, !this.#hasDelivered);
  }
}

function filesOf(engine: Engine, { files }: LibraryPlan): [ManifestFile, ...ManifestFile[]] {
  const [first, ...rest] = [...files].map(([path, staged]) => ({ path, sha256: engine.digest(staged) }));
  return [first!, ...rest];
}
