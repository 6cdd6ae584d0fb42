// The options of the commands that run builtins, and the settings that they come to.
import { isDeepStrictEqual } from "node:util";
import { closest } from "fastest-levenshtein";
import type { BuildOptions } from "../../builder/options.ts";
import { isOpenclBuiltin } from "../../opencl/builtins.ts";
import { familyPattern } from "../../opencl/patterns.ts";
import { refuseBuildOptions } from "../../options/refusals.ts";
import { faultKinds } from "../../options/table.ts";
import { InputError } from "../../support/errors.ts";
import { suggestion } from "../../support/suggest.ts";
import { hasTrait, traitsNamed } from "../../values/arithmetic.ts";
import type { RouteName } from "../../values/device/route.ts";
import type { Consumer, Place } from "../../values/place.ts";
import { readInterval } from "../../values/ranges.ts";
import type { FaultKind } from "../../values/report/results.ts";
import type { Functions } from "../../values/rules/functions.ts";
import { defaultSampling } from "../../values/sampling.ts";
import type { Settings } from "../../values/settings.ts";
import { isLibraryFile } from "../library-file.ts";

export interface PlaceOptions {
  /** Where the builtins run. By default on this machine's processor. */
  readonly on?: "host" | RouteName;
  /** A device's number, or a part of its name. By default the first. */
  readonly device?: string | number;
}

export interface SubjectOptions extends Omit<BuildOptions, "outputDir">, PlaceOptions {
  /** A `.bc` or `.spv` file, or a tree to build first. */
  readonly source?: string;
  /** Further bitcode libraries, which supply what the first imports. */
  readonly with?: readonly string[];
}

export interface RunOptions extends SubjectOptions {
  /** Whether subnormal floats and halves may be flushed. By default they may, unless a device claims to keep them. */
  readonly subnormals?: "flush" | "keep";
  /** One arithmetic for the host, in place of all that the target's devices may have: `ieee`, or traits with commas. */
  readonly arithmetic?: string;
}

export interface ChoosingOptions {
  /** Families, or signatures such as `ldexp(half, int)`. `*` stands for any text. */
  readonly filter?: readonly string[];
  /** An install layout. Only what its consumer takes from the library is chosen. */
  readonly for?: string;
  /** `LOW:HIGH` for the first argument, for the second, and so on. */
  readonly range?: readonly string[];
}

export interface ComparingOptions {
  /** Another library's file or source tree, to compare with. */
  readonly against?: string;
  /** A file that a kit wrote, to be read in place of running anything. */
  readonly results?: string;
  /** Files to write: a page with tables and plots, and a summary of what differs from `against`. */
  readonly report?: string;
  readonly markdown?: string;
}

export interface TestOptions extends RunOptions, ChoosingOptions, ComparingOptions {
  /** The seeded inputs of a scalar signature that approximates. Others get a share. */
  readonly samples?: number;
  readonly seed?: number;
  /** Take every input of a signature that has at most 2^32 of them. */
  readonly exhaustive?: boolean;
  /** A file with an earlier result as JSON. Its settings are used, and only what is new or worse counts against `ok`. */
  readonly baseline?: string;
  /** The kinds of fault that count against `ok`, each alone or with commas. By default all do. */
  readonly failOn?: readonly string[];
  /** A file to write JUnit's XML to. */
  readonly junit?: string;
}

function refuseConsumersOwn(patterns: readonly string[], consumer: Consumer): void {
  const taken = consumer.functions();
  const own = patterns
    .map(familyPattern)
    .find((name) => isOpenclBuiltin(name) && taken.chosen([name]).signatures.length === 0);
  if (own !== undefined)
    throw new InputError(
      `${consumer.name} has its own code for '${own}', and never takes it from a library; choose another builtin`,
    );
}

/**
 * The options with which a source is built for these tests: only the builtins that the filter chooses. An incremental library
 * is built whole, since its pieces are what is under test. So is one for a consumer, which may turn any instruction into a
 * call of another builtin.
 */
export function buildingOnlyChosen<T extends SubjectOptions & ChoosingOptions>(
  options: T,
  consumer: Consumer | undefined,
): T {
  const { source, filter = [], incremental, against } = options as T & ComparingOptions;
  if (consumer) refuseConsumersOwn(filter, consumer);
  const buildsOther = against !== undefined && !isLibraryFile(against);
  if (isLibraryFile(source) && !buildsOther)
    refuseBuildOptions(source, options, ["outputDir", "config", ...(options.config ? ["targets"] : [])]);
  return filter.length > 0 && !incremental && !consumer ? { ...options, only: filter.map(familyPattern) } : options;
}

export function refuseIdlePatterns(patterns: readonly string[], libraries: readonly Functions[]): void {
  const idle = patterns.find((pattern) => libraries.every((each) => each.chosen([pattern]).signatures.length === 0));
  if (idle === undefined) return;
  const all = libraries.flatMap((each) => each.chosen().signatures);
  const names = new Set(all.map(({ family, text }) => (idle.includes("(") ? text : family)));
  const advice =
    names.size > 0 ? `, did you mean '${closest(idle.replaceAll("*", ""), [...names])}'?` : ", since there is none";
  throw new InputError(`--filter: '${idle}' matches no builtin that has a test${advice}`);
}

export function failOnOf({ failOn }: TestOptions): FaultKind[] {
  if (!failOn?.length) return [...faultKinds];
  return failOn
    .flatMap((list) => list.split(","))
    .map((name) => {
      const kind = faultKinds.find((each) => each === name.trim());
      if (!kind) throw new InputError(`--fail-on: unknown kind '${name}'${suggestion(name, faultKinds)}`);
      return kind;
    });
}

/** Refuses an option that differs from what a kit or a baseline has settled. `why` ends the message. */
export function refuseChanges(given: object, settled: object, why: string): void {
  const values = given as Record<string, unknown>;
  const changed = Object.entries(settled).find(([key, value]) => !isDeepStrictEqual(values[key] ?? value, value));
  if (changed) throw new InputError(`--${changed[0]} cannot change ${why}`);
}

export function settingsOf(options: TestOptions, { own, name }: Pick<Place, "own" | "name">): Settings {
  const { filter = [], range = [], exhaustive = false, subnormals = own?.subnormals ?? "flush", arithmetic } = options;
  const { samples = defaultSampling.samples, seed = defaultSampling.seed } = options;
  range.forEach(readInterval);
  if (arithmetic !== undefined && own)
    throw new InputError(`--arithmetic is for the host, and a device has its own; leave it out with --on ${name}`);
  if (hasTrait(traitsNamed(arithmetic ?? "ieee"), "flush") && subnormals === "keep")
    throw new InputError("--subnormals keep forbids what --arithmetic flush does; leave one of them out");
  return {
    samples,
    seed,
    exhaustive,
    subnormals,
    filter: [...filter],
    range: [...range],
    arithmetic,
    for: options.for,
  };
}
