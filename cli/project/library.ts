// Settles a target, under one toolchain and set of options, into its libraries: one for each device.
import { InputError } from "../support/errors.ts";
import { suggestion } from "../support/suggest.ts";
import { merge } from "./merge.ts";
import type { Condition, Settings, SpirvRoute } from "./schema.ts";
import { blaming, type Patch, type Target } from "./targets.ts";
import { fillEverywhere, fillReferences, fillVariables, type Variables } from "./template.ts";

/** What a description's conditions and variables may depend on. */
export interface Circumstances {
  readonly llvm: { readonly major: number; readonly minor: number };
  readonly spirvRoute?: SpirvRoute;
  readonly runtimeSubnormal?: boolean;
  readonly asPublished?: boolean;
  /** The user's values, which beat the description's. */
  readonly variables?: Variables;
}

export interface Library {
  /** The target's name, after the device's if it has devices. */
  readonly name: string;
  readonly target: Target;
  readonly device?: string;
  /** File names under the output folder. */
  readonly output: string;
  readonly aliases: readonly string[];
  readonly archive?: string;
  readonly settings: Settings;
}

function versionFits(range: string, major: number): boolean {
  return Array.from(range.matchAll(/([<>]?)(=?)(\d+)/g)).every(([, order, orEqual, text]) => {
    const bound = Number(text);
    return major === bound ? !order || orEqual !== "" : order === (major < bound ? "<" : ">");
  });
}

function holds(condition: Condition, circumstances: Circumstances, variables: Variables): boolean {
  const { llvm, spirvRoute, runtimeSubnormal, asPublished } = condition;
  return (
    (llvm === undefined || versionFits(llvm, circumstances.llvm.major)) &&
    (spirvRoute === undefined || spirvRoute === circumstances.spirvRoute) &&
    (runtimeSubnormal === undefined || runtimeSubnormal === (circumstances.runtimeSubnormal ?? false)) &&
    (asPublished === undefined || asPublished === (circumstances.asPublished ?? false)) &&
    Object.entries(condition.variables ?? {}).every(
      ([name, value]) => fillVariables(`{${name}}`, variables) === String(value),
    )
  );
}

export const notSettings = {
  extends: null,
  when: null,
  if: null,
  matrix: null,
  shortNames: null,
  alsoNamed: null,
  listed: null,
};

function apply(settings: Settings, { file, key, value }: Patch): Settings {
  return merge(settings, { ...value, ...notSettings }, (path, item, present) => {
    // `everyTarget` also reaches targets that never had the item.
    if (key[0] === "everyTarget") return;
    const show = (entry: unknown): string => (typeof entry === "string" ? entry : JSON.stringify(entry));
    throw file.error(
      [...key, ...path],
      `cannot remove '${show(item)}', which is not there${suggestion(show(item), present.map(show))}`,
    );
  }) as Settings;
}

function variablesOf(target: Target, { llvm, variables }: Circumstances, settings: Settings): Variables {
  const [arch = "", vendor = "", os = ""] = target.name.split("-");
  return {
    name: target.name,
    arch,
    vendor,
    os,
    llvm: llvm.major,
    llvmMinor: llvm.minor,
    ...(settings.triple && { triple: settings.triple }),
    ...settings.variables,
    ...target.variables,
    ...variables,
  };
}

/** With every patch applied, and no variable filled in yet. */
export function writtenSettings(target: Target, circumstances: Circumstances, device = ""): Settings {
  // A family's condition sees the variables that the target sets after it.
  const tested = { device, ...variablesOf(target, circumstances, variablesIn(target)) };
  return target.patches.reduce<Settings>((inherited, patch) => {
    let settings = apply(inherited, patch);
    for (const [index, value] of (patch.value.when ?? []).entries()) {
      const clause = { file: patch.file, key: [...patch.key, "when", index], value };
      const unknown = Object.keys(value.if.variables ?? {}).find((name) => !Object.hasOwn(tested, name));
      if (unknown !== undefined) {
        const advice = suggestion(unknown, Object.keys(tested));
        throw patch.file.error(
          [...clause.key, "if"],
          `a condition cannot test '${unknown}' in '${target.name}'${advice}`,
        );
      }
      if (blaming(clause, () => holds(value.if, circumstances, tested))) settings = apply(settings, clause);
    }
    return settings;
  }, {});
}

export function resolveLibraries(target: Target, circumstances: Circumstances): Library[] {
  const common = writtenSettings(target, circumstances);
  const devices = Object.keys(common.devices ?? {});
  return blaming(target.origin, () =>
    (devices.length > 0 ? devices : [undefined]).map((device) => {
      const settings = device ? { ...writtenSettings(target, circumstances, device), devices: common.devices } : common;
      const variables = { ...variablesOf(target, circumstances, settings), ...(device && { device }) };
      return libraryOf(target, device, fillEverywhere(settings, variables));
    }),
  );
}

function variablesIn(target: Target): Settings {
  return target.patches.reduce<Settings>(
    (all, { value }) => merge(all, { variables: value.variables ?? {} }) as Settings,
    {},
  );
}

function libraryOf(target: Target, device: string | undefined, settings: Settings): Library {
  const name = device ? `${device}-${target.name}` : target.name;
  const ending = settings.steps?.includes("spirv") ? ".spv" : ".bc";
  const aliases = device ? settings.devices![device]! : [];
  // These become the names of files and folders too.
  const { generators, layers, inliningMacro } = settings;
  for (const key of [...Object.keys({ ...generators, ...layers }), inliningMacro?.header ?? []].flat()) confined(key);
  return {
    name: fileName(name),
    target,
    device,
    output: fileName(settings.output ?? name + ending),
    aliases: [
      ...aliases.map((alias) => fileName(settings.aliasOutput ?? `{alias}-${target.name}${ending}`, alias)),
      ...(settings.aliases ?? []).map((alias) => fileName(alias)),
    ],
    archive: settings.archive && fileName(settings.archive.output ?? `${name}.a`),
    settings,
  };
}

function fileName(template: string, alias?: string): string {
  const name = fillReferences(template, (reference) => {
    if (reference === "alias" && alias) return alias;
    throw new InputError(`'{${reference}}' has no meaning in the file name '${template}'`);
  });
  return confined(name);
}

function confined(name: string): string {
  if (name.split("/").some((part) => /^\.{0,2}$|\0/.test(part))) {
    throw new InputError(`the file name '${name}' must stay under its folder: no leading /, no . or ..`);
  }
  return name;
}
