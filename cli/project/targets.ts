// The targets of a chain of descriptions: their names, and what `-t` selects.
import picomatch from "picomatch";
import { InputError } from "../support/errors.ts";
import { suggestion } from "../support/suggest.ts";
import type { DescriptionFile, KeyPath } from "./description-file.ts";
import { matrixRows } from "./matrix.ts";
import type { ConditionalPatch, TargetPatch } from "./schema.ts";
import { fillVariables, type Variables } from "./template.ts";
import type { Tree } from "./tree.ts";

/** Settings as one file states them. */
export interface Patch {
  readonly file: DescriptionFile;
  readonly key: KeyPath;
  readonly value: TargetPatch | ConditionalPatch;
}

export interface Target {
  readonly name: string;
  readonly shortNames: readonly string[];
  readonly alsoNamed: readonly string[];
  readonly listed: boolean;
  /** Its row of the matrix. */
  readonly variables: Variables;
  /** In the order in which they apply: families, the target, then `everyTarget`. */
  readonly patches: readonly Patch[];
  /** The last place that describes it. */
  readonly origin: Patch;
}

const deepestFamily = 64;

function collect(files: readonly DescriptionFile[], section: "families" | "targets"): Map<string, Patch[]> {
  const patches = new Map<string, Patch[]>();
  for (const file of files) {
    for (const [name, value] of Object.entries(file.data[section] ?? {})) {
      if (value) patches.set(name, [...(patches.get(name) ?? []), { file, key: [section, name], value }]);
      else if (!patches.delete(name))
        throw file.error([section, name], `nothing to take away${suggestion(name, patches.keys())}`);
    }
  }
  return patches;
}

function latest<K extends keyof TargetPatch>(patches: readonly Patch[], key: K): TargetPatch[K] {
  return patches.map(({ value }) => (value as TargetPatch)[key]).findLast((value) => value !== undefined);
}

function withFamilies(own: readonly Patch[], families: Map<string, Patch[]>): Patch[] {
  const applied = new Set<Patch>();
  const visit = (patches: readonly Patch[], below: readonly string[]): void => {
    // Reached twice, a family keeps its first place.
    if (applied.has(patches[0]!)) return;
    for (const name of [latest(patches, "extends") ?? []].flat()) {
      const { file, key } = patches.findLast(({ value }) => "extends" in value)!;
      const refusal = (message: string): InputError => file.error([...key, "extends"], message);
      const family = families.get(name);
      if (!family) throw refusal(`unknown family '${name}'${suggestion(name, families.keys())}`);
      if (below.includes(name)) throw refusal(`families form a cycle: ${[...below, name].join(" -> ")}`);
      if (below.length >= deepestFamily) throw refusal(`families extend each other more than ${deepestFamily} deep`);
      visit(family, [...below, name]);
    }
    for (const patch of patches) applied.add(patch);
  };
  visit(own, []);
  return [...applied];
}

/** Puts the place of a description's target in front of a mistake that was found without one. */
/** An error that names no place of its own gets that of the target in its description. */
export function blamed({ file, key }: Patch, error: unknown): unknown {
  return error instanceof InputError && error.place === undefined ? file.error(key, error) : error;
}

export function blaming<T>(patch: Patch, work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw blamed(patch, error);
  }
}

export function describedTargets(files: readonly DescriptionFile[], tree: Tree): Target[] {
  const families = collect(files, "families");
  const everyTarget = files.flatMap((file) =>
    file.data.everyTarget ? [{ file, key: ["everyTarget"], value: file.data.everyTarget }] : [],
  );
  const targets = new Map<string, Target>();
  for (const [template, own] of collect(files, "targets")) {
    const origin = own.at(-1)!;
    const patches = [...withFamilies(own, families), ...everyTarget];
    for (const variables of blaming(origin, () => matrixRows(tree, latest(own, "matrix"), targets.size))) {
      const name = blaming(origin, () => fillVariables(template, variables));
      if (!/^\w[\w.+-]*$/.test(name) || name === "all") {
        throw origin.file.error(origin.key, `'${name}' cannot name a target; use letters, digits and _ . + -`);
      }
      if (targets.has(name)) {
        throw origin.file.error(
          origin.key,
          `two targets are named '${name}'; a matrix needs its variables in the name`,
        );
      }
      const [shortNames = [], alsoNamed = []] = [latest(own, "shortNames"), latest(own, "alsoNamed")];
      targets.set(name, {
        name,
        shortNames,
        alsoNamed,
        listed: latest(own, "listed") ?? true,
        variables,
        patches,
        origin,
      });
    }
  }
  return [...targets.values()];
}

export function lookUpTarget(targets: readonly Target[], name: string): Target | undefined {
  const known =
    targets.find((target) => target.name === name) ?? targets.find(({ shortNames }) => shortNames.includes(name));
  if (known) return known;
  const model = /^\w[\w.+-]*$/.test(name) && targets.find(({ alsoNamed }) => picomatch([...alsoNamed])(name));
  return model ? { ...model, name, shortNames: [] } : undefined;
}

export function findTarget(targets: readonly Target[], name: string): Target {
  const found = lookUpTarget(targets, name);
  if (found) return found;
  const names = targets.flatMap((target) => [target.name, ...target.shortNames]);
  throw new InputError(`unknown target '${name}'${suggestion(name, names)}`);
}

export function namesRequested(requests: readonly string[] = []): string[] {
  return requests
    .flatMap((request) => request.split(/[,;]/))
    .map((name) => name.trim())
    .filter(Boolean);
}

/** Short names are written out, and a name that no target has stays. None means `all`. */
export function fullNamesRequested(targets: readonly Target[], requests: readonly string[] = []): string[] {
  const names = namesRequested(requests).map((name) => lookUpTarget(targets, name)?.name ?? name);
  return names.length > 0 ? names : ["all"];
}

/** Each request is a name, `all`, or a list of them with `,` or `;`. None means all. */
export function selectTargets(targets: readonly Target[], requests: readonly string[] = []): Target[] {
  const names = namesRequested(requests);
  if (requests.length > 0 && names.length === 0) throw new InputError("-t names no target; leave it out to build all");
  const selected = (names.length > 0 ? names : ["all"]).flatMap((name) =>
    name === "all" ? targets.filter(({ listed }) => listed) : [findTarget(targets, name)],
  );
  if (selected.length === 0) throw new InputError("no target is listed; name one with -t");
  return [...new Map(selected.map((target) => [target.name, target])).values()];
}
