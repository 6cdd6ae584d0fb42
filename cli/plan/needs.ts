// Which tools and other targets a library needs, known before its sources are read.
import type { Library } from "../project/library.ts";
import type { SpirvRoute } from "../project/schema.ts";
import { fillReferences } from "../project/template.ts";
import { translatorName } from "../toolchain/toolchain.ts";
import { namesTool } from "./command.ts";

export function toolsNeeded({ settings }: Library, route: SpirvRoute | undefined): string[] {
  const { steps = [], generators = {}, rules = {}, sources, layers = {}, combine = "link", archive } = settings;
  const mentioned = JSON.stringify({ ...settings, generators: Object.values(generators) });
  const commands = [
    // A family may offer generators that this target never uses.
    ...Object.entries(generators).flatMap(([name, generator]) =>
      mentioned.includes(`${name}"`) || mentioned.includes(`:${name}}`) ? generator : [],
    ),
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
  const names = new Set<string>();
  const visit = (value: unknown): void => {
    if (typeof value === "string")
      fillReferences(value, (kind, name) => (kind === "target" && name && names.add(name), ""));
    else if (typeof value === "object" && value !== null) Object.values(value).forEach(visit);
  };
  visit(settings);
  return [...names];
}
