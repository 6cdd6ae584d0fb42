// What CMake builds → the description that says how it differs from a project, proved against CMake's commands.
import { isDeepStrictEqual } from "node:util";
import type { RoutedLibrary } from "../../plan/context.ts";
import { routesOf } from "../../plan/selection.ts";
import { type Circumstances, resolveLibraries, writtenSettings } from "../../project/library.ts";
import { amended, type Project } from "../../project/project.ts";
import {
  type ConditionalPatch,
  type Description,
  descriptionVersion,
  type Settings,
  type TargetPatch,
} from "../../project/schema.ts";
import { lookUpTarget, type Target } from "../../project/targets.ts";
import { InputError } from "../../support/errors.ts";
import type { ConfiguredTree, SeenLibrary } from "../observe/observation.ts";
import { type Difference, inOneLine, namesBetween, phrasesOf } from "./differences.ts";
import { fitInstall } from "./fit-install.ts";
import { fitLibrary, libraryDifferences } from "./fit-library.ts";
import { patchBetween, takeShared } from "./patch.ts";
import { likestLibrary, routeOf, type SeenTarget, seenTargets, sharesFlag } from "./seen-targets.ts";

export interface Evidence {
  readonly observations: readonly ConfiguredTree[];
  /** Whether CMake was asked for every target. */
  readonly isComplete: boolean;
  /** Its route is the one that CMake was told to take. */
  readonly circumstances: Circumstances;
  /** Whether the user chose that route. */
  readonly isRouteChosen: boolean;
}

/** The settings that CMake cannot show. A new target takes them from the described one that it is most like. */
const borrowed = ["checks", "inlining", "inliningMacro"] as const;

export class Derivation {
  readonly #project: Project;
  readonly #evidence: Evidence;
  readonly #seen: readonly SeenTarget[];
  readonly #companions: readonly string[];

  constructor(project: Project, evidence: Evidence) {
    this.#project = project;
    this.#evidence = evidence;
    this.#seen = seenTargets(evidence.observations, project.targets, evidence.circumstances);
    this.#companions = this.#seen.filter(({ isCompanion }) => isCompanion).map(({ name }) => name);
  }

  /** How CMake's commands differ from those of the project, or of another description of the same tree. */
  async differences(project = this.#project): Promise<Difference[]> {
    const found: Difference[] = [];
    for (const seen of this.#seen) {
      const target = lookUpTarget(project.targets, seen.name);
      const said = (texts: readonly string[]): Difference[] => texts.map((text) => ({ text }));
      const own = target ? [] : said([`a new target '${seen.name}'`]);
      if (target) {
        const [first] = resolveLibraries(target, this.#evidence.circumstances);
        own.push(...said(namesBetween("device", Object.keys(first!.settings.devices ?? {}), devicesOf(seen))));
        if (!seen.isCompanion)
          own.push(...said(namesBetween("companion", first!.settings.companions ?? [], this.#companions)));
        for (const [library, theirs] of this.#pairs(target, seen)) {
          own.push(...(await libraryDifferences(project.tree, library, theirs)));
          if (this.#routesFor(library))
            own.push({ text: `SPIR-V by the ${library.route === "backend" ? "back end" : "translator"}` });
        }
      }
      found.push(...own.map((difference) => ({ ...difference, target: seen.name })));
    }
    const gone = this.#gone(project).map(({ name }) => ({ target: name, text: `no target '${name}'` }));
    return [...found, ...gone, ...this.#install(project).differences];
  }

  /** `isNear` says that the project's checks were written for another release. */
  async description(isNear: boolean): Promise<Description> {
    const { entries, lent } = this.#skeleton();
    const skeleton = amended(this.#project, { version: descriptionVersion, targets: entries });
    const patches = new Map<Target, ConditionalPatch>();
    for (const seen of this.#seen) {
      const target = lookUpTarget(skeleton.targets, seen.name)!;
      patches.set(target, await this.#patch(target, seen, lent.get(seen.name), isNear));
    }
    const listed = [...patches].filter(([target]) => target.listed).map(([, patch]) => patch);
    const everyTarget =
      this.#evidence.isComplete && patches.size === listed.length && listed.length > 1 ? takeForAll(listed) : {};
    // The project's own `everyTarget` comes after any target's entry, and a row of a matrix has no entry.
    const comesLast = this.#project.descriptions.some(({ data }) => data.everyTarget);
    for (const [{ name, origin }, patch] of [...patches].filter(([, each]) => Object.keys(each).length > 0)) {
      if (!comesLast && origin.key[1] === name) entries[name] = { ...entries[name], ...patch };
      else {
        const { when = [], ...own } = patch;
        const clauses = [{ if: {}, ...own }, ...when].map((clause) => ({
          ...clause,
          if: { variables: { name, ...clause.if.variables } },
        }));
        everyTarget.when = [...(everyTarget.when ?? []), ...clauses];
      }
    }
    const description: Description = {
      version: descriptionVersion,
      install: this.#install(this.#project).install,
      ...(Object.keys(entries).length > 0 && { targets: entries }),
      ...(Object.keys(everyTarget).length > 0 && { everyTarget }),
    };
    const left = await this.differences(amended(this.#project, description));
    if (left.length === 0) return description;
    throw new InputError(
      `no description can express what this tree's CMake does${left[0]!.target ? ` for '${left[0]!.target}'` : ""}: ${inOneLine(phrasesOf(left))}. Change that, or describe the tree by hand and pass --config`,
    );
  }

  #install({ descriptions }: Project): ReturnType<typeof fitInstall> {
    const installed = this.#evidence.observations.flatMap((observation) => observation.installed);
    return fitInstall(
      descriptions.flatMap(({ data }) => data.install ?? []),
      this.#seen,
      installed,
    );
  }

  #gone({ targets }: Project): Target[] {
    return targets.filter(
      ({ name, listed }) => this.#evidence.isComplete && listed && !this.#seen.some((seen) => seen.name === name),
    );
  }

  #pairs(target: Target, { libraries }: SeenTarget): [RoutedLibrary, SeenLibrary][] {
    return [...libraries].flatMap(([device, seen]) => {
      const route = routeOf(seen.recipe);
      const library = resolveLibraries(target, { ...this.#evidence.circumstances, spirvRoute: route }).find(
        (each) => (each.device ?? "") === device,
      );
      return library ? [[{ ...library, route }, seen]] : [];
    });
  }

  /** The `spirv` setting that makes a build take CMake's route. Undefined if the library's own setting does so already. */
  #routesFor({ route, settings }: RoutedLibrary): Settings["spirv"] {
    const { circumstances, isRouteChosen } = this.#evidence;
    const { routes, automatic } = routesOf(settings);
    const tried = isRouteChosen ? routes : automatic;
    const isTaken = route === circumstances.spirvRoute ? tried.includes(route!) : isDeepStrictEqual(routes, [route]);
    return route === undefined || isTaken ? undefined : { routes: [route], automatic: [route] };
  }

  /** The targets and their devices. `lent` holds the settings of the target on which each new one is modelled. */
  #skeleton(): { entries: Record<string, TargetPatch | null>; lent: Map<string, Settings> } {
    const { targets } = this.#project;
    const { circumstances } = this.#evidence;
    const gone = this.#gone(this.#project);
    const entries: Record<string, TargetPatch | null> = Object.fromEntries(gone.map(({ name }) => [name, null]));
    const lent = new Map<string, Settings>();
    const candidates = targets.map((target) => resolveLibraries(target, circumstances)[0]!);
    const lacksShortNames = (target: Target): boolean =>
      gone.includes(target) &&
      ![...Object.values(entries)].some((entry) => entry?.shortNames?.[0] === target.shortNames[0] && entry);
    for (const seen of this.#seen) {
      const known = lookUpTarget(targets, seen.name);
      const model = known ? resolveLibraries(known, circumstances)[0] : likestLibrary(candidates, seen);
      const present = Object.keys(model?.settings.devices ?? {});
      const changed = [
        ...devicesOf(seen)
          .filter((device) => !present.includes(device))
          .map((device) => [device, []] as [string, string[]]),
        ...present.filter((device) => !seen.libraries.has(device)).map((device) => [device, null] as const),
      ];
      const devices = changed.length > 0 ? { devices: Object.fromEntries<string[] | null>(changed) } : undefined;
      if (known && !devices) continue;
      const own: TargetPatch[] =
        model?.target.patches.filter(({ key }) => key[0] === "targets").map(({ value }) => value) ?? [];
      const variables = Object.assign(
        {},
        ...own.map((patch) => patch.variables),
        model?.target.variables,
      ) as TargetPatch["variables"];
      entries[seen.name] = {
        ...(known?.origin.key[1] !== seen.name && {
          extends: own.findLast((patch) => patch.extends)?.extends,
          ...(model &&
            model.target.shortNames.length > 0 &&
            lacksShortNames(model.target) && { shortNames: [...model.target.shortNames] }),
          ...(seen.isCompanion && { listed: false }),
          ...(Object.keys(variables!).length > 0 && { variables }),
        }),
        ...devices,
      };
      if (known?.origin.key[1] === seen.name) continue;
      lent.set(seen.name, model && sharesFlag(model, seen) ? model.settings : withoutConsumer(model?.settings ?? {}));
      if (model?.device)
        entries[seen.name]!.devices = {
          ...Object.fromEntries(devicesOf(seen).map((device) => [device, []])),
          ...devices?.devices,
        };
    }
    return { entries, lent };
  }

  async #patch(
    target: Target,
    seen: SeenTarget,
    lent: Settings | undefined,
    isNear: boolean,
  ): Promise<ConditionalPatch> {
    const patches = new Map<string, ConditionalPatch>();
    const devices: Record<string, unknown> = {};
    for (const [library, theirs] of this.#pairs(target, seen)) {
      const settings = await fitLibrary(this.#project.tree, library, theirs);
      for (const key of borrowed) if (lent?.[key]) Object.assign(settings, { [key]: lent[key] });
      if (isNear || lent) settings.checks = { ...settings.checks, advisory: true };
      // The width that was promised for another triple says nothing of this one.
      const model = lent ?? library.settings;
      if (architectureOf(model) !== architectureOf(settings))
        settings.checks = { ...settings.checks, pointerBits: undefined };
      settings.spirv = this.#routesFor(library) ?? settings.spirv;
      if (!seen.isCompanion && namesBetween("", settings.companions ?? [], this.#companions).length > 0)
        settings.companions = [...this.#companions];
      const written = writtenSettings(
        target,
        { ...this.#evidence.circumstances, spirvRoute: library.route },
        library.device,
      );
      const { devices: own, ...patch } =
        (patchBetween(written, library.settings, settings) as ConditionalPatch | undefined) ?? {};
      Object.assign(devices, own);
      patches.set(library.device ?? "", patch);
    }
    const shared: ConditionalPatch = takeShared([...patches.values()], 2);
    const when = [...patches]
      .filter(([, patch]) => Object.keys(patch).length > 0)
      .map(([device, patch]) => ({ if: { variables: { device } }, ...patch }));
    return {
      ...shared,
      ...(Object.keys(devices).length > 0 && { devices: devices as ConditionalPatch["devices"] }),
      ...(when.length > 0 && { when }),
    };
  }
}

/** A target that is compiled quite unlike its model may be for any consumer, so what the model's needs is not asked of it. */
function withoutConsumer(model: Settings): Settings {
  const none = { exports: [], spirvForbidden: [], mangled: false, opNames: false, callsBack: false };
  return { ...model, checks: { ...model.checks, ...none, inlining: "any", marker: false } };
}

const architectureOf = ({ triple }: Settings): string | undefined => triple?.split("-")[0];

function devicesOf({ libraries }: SeenTarget): string[] {
  return [...libraries.keys()].filter(Boolean);
}

/** Only these settings mean the same for every target, listed or not. */
function takeForAll(patches: readonly ConditionalPatch[]): ConditionalPatch {
  const parts = patches.map(({ flags, perFile, checks, when }) => ({ ...(!when && { flags, perFile }), checks }));
  const shared = takeShared(parts, 2) as ConditionalPatch;
  patches.forEach((patch, index) => {
    for (const key of ["flags", "perFile", "checks"] as const)
      if (shared[key] && !parts[index]![key]) delete patch[key];
  });
  return Object.fromEntries(Object.entries(shared).filter(([, value]) => value !== undefined));
}
