// What a watch keeps of a build from one round to the next. It saves time only: every result is keyed as in any build.
import { dirname, resolve } from "node:path";
import type { KeptHeaders } from "../../clang/precompiled.ts";
import type { Change } from "../../disk/changes.ts";
import { realPathOf } from "../../disk/mounts.ts";
import type { Action } from "../../engine/action.ts";
import type { Outcome } from "../../engine/runner.ts";
import { Staging } from "../../engine/staging.ts";
import type { Plan } from "../../plan/plan.ts";
import type { Selection } from "../../plan/selection.ts";
import { ObjectReader } from "../object-reader.ts";
import type { BuildOptions } from "../options.ts";
import type { Workspace } from "../workspace.ts";

const mostNamesOfDiagnostics = 200;

export class KeptBuild {
  readonly workspace: Workspace;
  readonly plan: Plan & { selection: Selection };
  readonly staging: Staging;
  readonly headers: KeptHeaders = new Map();
  readonly objects: ObjectReader;
  /** Takes what the workspace says in a later round. */
  readonly listener: { onEvent: BuildOptions["onEvent"] };
  readonly #readByPlan: ReadonlySet<string>;
  readonly #dropLatePlans: () => void;
  #hasUncached = false;

  constructor(workspace: Workspace, plan: Plan & { selection: Selection }, listener: KeptBuild["listener"]) {
    this.listener = listener;
    this.workspace = workspace;
    this.plan = plan;
    this.objects = new ObjectReader(workspace.store);
    this.staging = new Staging(plan.graph.mounts);
    this.#readByPlan = new Set([...workspace.view.sights].flatMap(([path, { isUsed }]) => (isUsed ? path : [])));
    this.#dropLatePlans = plan.graph.checkpoint();
  }

  outlasts(changes: readonly Change[]): boolean {
    return changes.every(({ path, isEdit }) => isEdit && !this.#readByPlan.has(path));
  }

  /** After an action that could not be cached, nobody watches the places that might shadow its headers, so none is kept. */
  noteUncached(): void {
    this.#hasUncached = true;
  }

  /** Has the watch follow the files that a failed or uncached action read or looked for, since no cache key lists them. */
  lookAtInputs({ includes }: Action, { included = [], failure, output }: Outcome): void {
    const { mounts } = this.plan.graph;
    const real = (path: string): string | string[] => realPathOf(mounts, path) ?? [];
    const words = new Set(failure ? output.match(/[\w./+-]*\w[./][\w./+-]*\w/g) : []);
    const names = [...words].slice(0, mostNamesOfDiagnostics);
    const { view } = this.workspace;
    const read = [...included, includes?.source ?? [], ...names].flat().flatMap(real);
    for (const path of read) view.stamp(path);
    if (!failure) return;
    const includers = read.filter((path) => view.isFile(path)).map(dirname);
    for (const folder of new Set([...includers, ...(includes?.searchPath.flatMap(real) ?? [])]))
      for (const name of names) view.stamp(resolve(folder, name));
  }

  endRound(): void {
    if (this.#hasUncached) this.headers.clear();
    this.#hasUncached = false;
    this.#dropLatePlans();
    this.staging.clear([...this.headers.values()].map(({ file }) => dirname(file)));
  }
}
