// The `install` key that places what a tree's CMake installs, where the description so far does not.
import { posix } from "node:path";
import { isDeepStrictEqual } from "node:util";
import type { Layout, PkgConfig, Placement } from "../../project/install-schema.ts";
import type { Description } from "../../project/schema.ts";
import { escapeBraces } from "../../project/template.ts";
import type { Installed } from "../observe/observation.ts";
import { cannotExpress } from "../run.ts";
import { type Difference, namesBetween } from "./differences.ts";
import type { SeenTarget } from "./seen-targets.ts";

type Install = NonNullable<Description["install"]>;

const standardPlace = "{datadir}/clc/{file}";

function placementsOf(targets: readonly SeenTarget[], installed: readonly Installed[]): Placement[] {
  const placesOf = (name: string): string[] => [
    ...new Set(installed.flatMap((item) => ("file" in item && item.file === name ? item.to : []))),
  ];
  const each = targets.map(({ name: target, libraries }) => {
    const names = [...libraries.values()].flatMap(({ output, aliases, archive }) => [
      output,
      ...aliases,
      ...(archive ? [archive] : []),
    ]);
    const templates = names.map((name) =>
      placesOf(name).map((to) => (to.endsWith(`/${name}`) ? `${to.slice(0, -name.length)}{file}` : to)),
    );
    const [own, ...others] = templates as [string[], ...string[][]];
    const shared = own.filter((to) => to.endsWith("{file}") && others.every((places) => places.includes(to)));
    const rest = others.findIndex((places) => places.length > shared.length);
    if (rest >= 0 || (libraries.size > 1 && own.length > shared.length))
      throw cannotExpress(
        `install(${names[rest + 1]} DESTINATION ${placesOf(names[rest + 1]!).join(" ")})`,
        "the other files of its target go elsewhere",
      );
    return { target, places: own.map((to) => (shared.includes(to) ? to : to.replace("{file}", names[0]!))) };
  });
  const [first] = each;
  if (!first) return [{ to: standardPlace }];
  const areAlike = each.every(
    ({ places }) => isDeepStrictEqual(places, first.places) && places.every((to) => to.endsWith("{file}")),
  );
  return areAlike
    ? first.places.map((to) => ({ to }))
    : each.flatMap(({ target, places }) => places.map((to) => ({ target, optional: true, to })));
}

function saysTheSame({ name, description, version, variables, cflags, libs }: PkgConfig, text: string): boolean {
  const lines = [
    ...Object.entries(variables).map((variable) => variable.join("=")),
    ...[`Name: ${name}`, `Description: ${description}`, `Version: ${version}`],
    ...(cflags ? [escapeBraces(`Cflags: -I\${${cflags}}`)] : []),
    ...(libs ? [escapeBraces(`Libs: -L\${${libs}}`)] : []),
  ];
  return isDeepStrictEqual(lines, text.split(/\s*\n/).filter(Boolean));
}

export function fitInstall(
  described: readonly Install[],
  targets: readonly SeenTarget[],
  installed: readonly Installed[],
): { install?: Install; differences: Difference[] } {
  const layout = described.findLast(({ layouts }) => layouts?.upstream)?.layouts!.upstream ?? {
    libraries: [{ to: standardPlace }],
  };
  const headers = Object.entries(
    described.reduce<Required<Install>["headers"]>((all, own) => ({ ...all, ...own.headers }), {}),
  ).filter(([, folder]) => folder);
  const folders = installed.filter((item) => "folder" in item);
  const [place, other] = new Set(folders.map(({ to }) => posix.dirname(to)));
  if (other) throw cannotExpress(`install(DIRECTORY ... DESTINATION ${other})`, `other folders go to ${place}`);
  const files = new Map(installed.flatMap((item) => ("text" in item ? [[item.to, item.text] as const] : [])));
  const { pkgConfig } = layout;
  const keepsPkgConfig =
    pkgConfig && saysTheSame(pkgConfig, files.get(pkgConfig.to) ?? "") && files.delete(pkgConfig.to);
  const wanted: Layout = {
    libraries: placementsOf(targets, installed),
    ...(place && { headers: place }),
    ...(keepsPkgConfig && { pkgConfig }),
    ...(files.size > 0 && { texts: Array.from(files, ([to, text]) => ({ to, text })) }),
  };
  const wantedHeaders = folders.map(({ to, folder }) => [posix.basename(to), escapeBraces(folder)] as const);

  const placed = ({ libraries, headers: folder }: Layout, names: readonly (readonly [string, unknown])[]): string[] =>
    [...libraries.map(({ to }) => to.replace("/{file}", "")), ...names.map(([name]) => `${folder}/${name}`)].map(
      (path) => path.replace(/^\{(\w+)\}/, (_, root: string) => root.toUpperCase()),
    );
  const before = [...(pkgConfig && !keepsPkgConfig ? [pkgConfig] : []), ...(layout.texts ?? [])].map(({ to }) => to);
  const moves = namesBetween("install folder", placed(layout, headers), placed(wanted, wantedHeaders));
  const ofTexts = [
    ...namesBetween("installed file", before, [...files.keys()]),
    ...before
      .filter((to) => files.has(to) && files.get(to) !== layout.texts?.find((text) => text.to === to)?.text)
      .map((to) => `a changed '${posix.basename(to)}'`),
  ];
  const differences = [...moves.map((text) => ({ text, movesFiles: true })), ...ofTexts.map((text) => ({ text }))];
  const sameHeaders = isDeepStrictEqual(headers, wantedHeaders);
  if (differences.length === 0 && sameHeaders && isDeepStrictEqual(layout.libraries, wanted.libraries))
    return { differences };
  const changedHeaders = Object.fromEntries([...headers.map(([name]) => [name, null] as const), ...wantedHeaders]);
  return {
    install: { ...(!sameHeaders && { headers: changedHeaders }), layouts: { upstream: wanted } },
    differences: differences.length > 0 ? differences : [{ text: "other installed files" }],
  };
}
