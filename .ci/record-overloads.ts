// Writes targets/overloads/libclc-N.json from the libraries of a pristine release:
//   npm run record-overloads -- N FOLDER...
// A target that no folder holds is left out. Write every record again when the table of required overloads grows.
import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { format } from "prettier";
import { Coverage, type CoverageRecord, traitsOf } from "../cli/checks/coverage.ts";
import { matcher } from "../cli/opencl/patterns.ts";
import { overloadedBuiltins, requiredOverloads } from "../cli/opencl/overloads.ts";
import { FileView } from "../cli/disk/file-view.ts";
import { readLibraryFile } from "../cli/formats/library.ts";
import { resolveLibraries } from "../cli/project/library.ts";
import { openProject } from "../cli/project/project.ts";

/** The fewest and widest traits that cover what a family lacks, and nothing that it has. */
function lackedTraits(family: string, devices: readonly Coverage[], without: readonly string[]): string {
  const all = requiredOverloads(family).filter(({ needs }) => !needs.some((type) => without.includes(type)));
  const had = all.filter((each) => {
    const able = devices.filter((device) => device.owes(each));
    return able.length > 0 && able.every((device) => device.has(family, each));
  });
  const taken = new Set(had.flatMap(traitsOf));
  const traits = all
    .filter((each) => !had.includes(each))
    .map((each) => traitsOf(each).filter((trait) => !taken.has(trait)));
  const chosen = new Set<string>();
  for (const own of traits.sort((a, b) => a.length - b.length))
    if (!own.some((trait) => chosen.has(trait))) chosen.add(own[0]!);
  return [...chosen].sort().join(" | ") || "nothing";
}

/** Families with a pattern in place of each group of them that it matches exactly. */
function shortened(families: readonly string[]): string {
  const names = families.map((family) => {
    const [, kind, stem] = /^((?:convert|half|native|atomic)_|vload|vstore|is)([a-z_]*)/.exec(family) ?? [];
    const patterns = kind ? [`${kind}*`, `${kind}${stem!.replace(/_(rt.|sat.*)$/, "")}*`] : [];
    return (
      patterns.find((pattern) =>
        overloadedBuiltins.filter(matcher([pattern])).every((name) => families.includes(name)),
      ) ?? family
    );
  });
  return [...new Set(names)].sort().join(" ");
}

function recordOf(devices: readonly Coverage[]): CoverageRecord {
  const without = ["half", "double", "long"].filter(
    (type) => !devices.some((device) => device.owes({ needs: [type] })),
  );
  const groups = new Map<string, string[]>();
  for (const family of overloadedBuiltins) {
    if (requiredOverloads(family).every(({ needs }) => needs.some((type) => without.includes(type)))) continue;
    const traits = lackedTraits(family, devices, without);
    groups.set(traits, [...(groups.get(traits) ?? []), family]);
  }
  const lists = [...groups].map(([traits, families]) => [traits, shortened(families)] as const);
  const [longest] = lists.sort((a, b) => a[1].length - b[1].length).pop()!;
  return { without, lacking: { ...Object.fromEntries(lists), [longest]: "*" } };
}

const [release = "", ...folders] = process.argv.slice(2);
const llvm = { major: Number(release), minor: 0 };
const project = openProject(new FileView(), { source: "targets", config: `targets/libclc-${release}.json` });
const libraries: ({ targets: string[] } & CoverageRecord)[] = [];
for (const target of project.targets.filter(({ listed }) => listed)) {
  const outputs = resolveLibraries(target, { llvm }).map(({ output }) => output);
  const folder = folders.find((each) => outputs.every((output) => existsSync(join(each, output))));
  if (folder === undefined) {
    console.error(`no folder holds '${target.name}'`);
    continue;
  }
  const devices = await Promise.all(
    outputs.map(async (output) => new Coverage(await readLibraryFile(join(folder, output)))),
  );
  const record = recordOf(devices);
  const same = libraries.find(({ without, lacking }) => isDeepStrictEqual({ without, lacking }, record));
  if (same) same.targets.push(target.name);
  else libraries.push({ targets: [target.name], ...record });
}
const text = await format(JSON.stringify({ version: 1, libraries }), { parser: "json", printWidth: 120 });
writeFileSync(`targets/overloads/libclc-${release}.json`, text);
