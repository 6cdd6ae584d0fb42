// Which tools and other targets a library needs, known before its sources are read.
import type { Library } from "../project/library.ts";
import type { Settings, SpirvRoute } from "../project/schema.ts";
import { referencesIn } from "../project/template.ts";
import { translatorName } from "../toolchain/toolchain.ts";
import { namesTool } from "./command.ts";

/** A family may offer generators that a target never uses. One is used as a source, or through a reference. */
function generatorsUsed(settings: Settings): Set<string> {
  const sourceSets = [settings, ...Object.values(settings.layers ?? {})].flatMap(({ sources }) => sources ?? []);
  const entries = sourceSets.flatMap(({ first = [], files = [] }) => [...first, ...files]);
  const named = entries.flatMap((entry) => (typeof entry === "string" ? entry : "files" in entry ? entry.files : []));
  return new Set([...named, ...referencesIn(settings, "generated"), ...referencesIn(settings, "folderOf")]);
}

export function toolsNeeded({ settings }: Library, route: SpirvRoute | undefined): string[] {
  const { steps = [], generators = {}, rules = {}, sources, layers = {}, combine = "link", archive } = settings;
  const used = generatorsUsed(settings);
  const commands = [
    ...Object.entries(generators).flatMap(([name, generator]) => (used.has(name) ? generator : [])),
    ...Object.values(rules),
    ...steps.filter((step) => typeof step === "object" && "run" in step),
  ];
  const hasObjects = sources !== undefined || Object.keys(layers).length > 0;
  return [
    "clang",
    ...(hasObjects ? ["llvm-as"] : []),
    ...(combine === "link" ? ["llvm-link"] : []),
    ...(combine === "archive" || archive ? ["llvm-ar"] : []),
    ...(steps.includes("opt") ? ["opt"] : []),
    ...(route === "translator" ? [translatorName] : []),
    ...commands.map(({ run }) => run[0]!).filter(namesTool),
    "prlimit",
  ];
}

export function targetsNeeded({ settings }: Library): string[] {
  return [...new Set(referencesIn(settings, "target"))];
}
