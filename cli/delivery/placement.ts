// Manifest + layouts → what goes where. It touches no file.
import { dirname, extname, resolve } from "node:path";
import { type Layout, type PkgConfig, type Placement, staysInside } from "../project/install-schema.ts";
import { InputError } from "../support/errors.ts";
import { suggestion } from "../support/suggest.ts";
import { identifierOf } from "./c-header.ts";
import { fillFolders, type Folders } from "./folders.ts";
import type { Layouts } from "./layouts.ts";
import { headersFolder, type ManifestFile, type ManifestLibrary } from "./manifest.ts";
import { pkgConfigFromText, pkgConfigText, variablesIn } from "./pkg-config.ts";

export type { Folders };

export type Item =
  | { readonly kind: "copy"; readonly file: ManifestFile; readonly addMetadata?: string }
  | { readonly kind: "link"; readonly file: ManifestFile; readonly original: string }
  | {
      readonly kind: "c-header";
      readonly file: ManifestFile;
      readonly identifier: string;
      readonly addMetadata?: string;
    }
  | { readonly kind: "text"; readonly text: string };

/** By absolute path, without DESTDIR. */
export type Items = ReadonlyMap<string, Item>;

function placeOf(template: string, folders: Folders, names: Readonly<Record<string, string>> = {}): string {
  // The schema has seen to it that a template begins with one of the folders.
  const [, root, rest] = /^\{(\w+)\}\/?(.*)$/s.exec(template)!;
  // A library with no device has no folder for one.
  const needed = names.device === "" ? rest!.replace(/(?<=^|\/)\{device\}\//g, "") : rest!;
  const inner = needed.replace(/\{(\w+)\}/g, (_, name: string) => {
    if (Object.hasOwn(names, name)) return names[name]!;
    throw new InputError(
      `unknown variable '${name}' in the layout's '${template}'${suggestion(name, Object.keys(names))}`,
    );
  });
  if (inner !== "" && !staysInside(inner))
    throw new InputError(`'${inner}' leads outside {${root}}; mend '${template}'`);
  return resolve(folders[root as keyof Folders], inner);
}

/** The folders that an install is sure to write in, known before anything is built. */
export function foldersWritten(layouts: Layouts, folders: Folders): string[] {
  const templates = [...layouts.values()].flatMap(({ libraries, texts = [] }) =>
    [...libraries.filter(({ optional }) => !optional), ...texts].map(({ to }) => to),
  );
  return templates.map((template) => placeOf(template.replace(/\/[^/]*(\{.*)?$/s, ""), folders));
}

function disagreement(name: string, path: string, ...values: (string | undefined)[]): InputError {
  const both = values.map((value) => (value === undefined ? "none" : `'${value}'`)).join(" and ");
  return new InputError(`two layouts give '${name}' in '${path}' different values, ${both}; install one of them`);
}

function pkgConfigsOf(layouts: Layouts, folders: Folders): Map<string, PkgConfig> {
  const files = new Map<string, PkgConfig>();
  for (const { pkgConfig } of layouts.values()) {
    if (!pkgConfig) continue;
    const path = placeOf(pkgConfig.to, folders);
    const earlier = files.get(path);
    const variables = { ...earlier?.variables };
    for (const [name, template] of Object.entries(pkgConfig.variables)) {
      const folder = placeOf(template, folders);
      if (Object.hasOwn(variables, name) && variables[name] !== folder)
        throw disagreement(name, path, variables[name], folder);
      variables[name] = folder;
    }
    files.set(path, { ...pkgConfig, ...earlier, variables });
  }
  return files;
}

/** The .pc files and the layouts' other texts, which need nothing built. */
export function pkgConfigItems(layouts: Layouts, folders: Folders): [string, Item][] {
  const described = pkgConfigsOf(layouts, folders);
  const files = new Map<string, string>();
  for (const { to, text: template } of [...layouts.values()].flatMap(({ texts = [] }) => texts)) {
    const path = placeOf(to, folders);
    // A text stands in for another layout's .pc file of the same path, and so must give its variables.
    const wanted = described.get(path)?.variables ?? {};
    const text = path.endsWith(".pc")
      ? pkgConfigFromText(path, template, folders, wanted)
      : fillFolders(template, folders);
    for (const [name, folder] of Object.entries(wanted))
      if (variablesIn(text).get(name)?.replace(/\/*$/, "/") !== folder.replace(/\/*$/, "/"))
        throw disagreement(name, path, variablesIn(text).get(name), folder);
    if ((files.get(path) ?? text) !== text) throw new InputError(`'${path}' is given two different texts; keep one`);
    files.set(path, text);
  }
  for (const [path, file] of described) if (!files.has(path)) files.set(path, pkgConfigText(path, file, folders));
  return [...files].map(([path, text]) => [path, { kind: "text", text }]);
}

export function isWithinMajors(range: Placement["llvm"], major: number): boolean {
  return major >= (range?.min ?? major) && major <= (range?.max ?? major);
}

export function appliesTo({ target, llvm }: Pick<Placement, "target" | "llvm">, library: ManifestLibrary): boolean {
  const isMeant = target === undefined || [library.target, ...library.shortNames].includes(target);
  return isMeant && isWithinMajors(llvm, parseInt(library.toolchain.llvm));
}

/** `all` are the libraries that are installed with this one. */
export function placementsOf(layout: Layout, library: ManifestLibrary, all: readonly ManifestLibrary[]): Placement[] {
  const isCompanion = all.some(
    ({ target, companions }) => target !== library.target && companions.includes(library.target),
  );
  return layout.libraries.filter((placement) => placement.companion !== !isCompanion && appliesTo(placement, library));
}

/** Of a name of the form DEVICE-TARGET; otherwise empty. */
function deviceIn(name: string, { target }: ManifestLibrary): string {
  return name.endsWith(`-${target}`) ? name.slice(0, -target.length - 1) : "";
}

function* libraryItems(
  placements: readonly Placement[],
  library: ManifestLibrary,
  folders: Folders,
): Generator<[string, Item]> {
  const identifier = identifierOf(library.name);
  const { target, triple = target } = library;
  const names = { target, triple, identifier, llvm: String(parseInt(library.toolchain.llvm)) };
  const device = deviceIn(library.name, library);
  const [own, ...archives] = library.files.map((file) => ({ file, name: file.path, device }));
  const aliases = library.aliases.map((name) => ({
    file: own!.file,
    name,
    device: deviceIn(name.slice(0, name.length - extname(name).length), library),
  }));
  // Within a layout, a file is installed once, and its other names are links.
  const originals = new Map<ManifestFile, string>();
  for (const { to, as, addMetadata } of placements) {
    const place = ({ name, device }: { name: string; device: string }): string =>
      placeOf(to, folders, { ...names, file: name, device, ending: extname(name) });
    if (as === "c-header") {
      yield [place(own!), { kind: "c-header", file: own!.file, identifier, addMetadata }];
      continue;
    }
    // Each goes only where the place tells it from the library itself.
    const others = [
      ...archives.filter(() => /\{(file|ending)\}/.test(to)),
      ...aliases.filter(({ device }) => to.includes("{file}") || (device && to.includes("{device}"))),
    ];
    for (const entry of [own!, ...others]) {
      const [{ file }, original] = [entry, originals.get(entry.file)];
      if (original === undefined) originals.set(file, place(entry));
      const copy = { kind: "copy", file, addMetadata: file === own!.file ? addMetadata : undefined } as const;
      yield [place(entry), original === undefined ? copy : { kind: "link", file, original }];
    }
  }
}

function contentOf(item: Item): string {
  if (item.kind === "text") return "a text";
  return `${item.kind === "c-header" ? "a header of " : ""}'${item.file.path}'`;
}

export function placeAll(
  layouts: Layouts,
  libraries: readonly ManifestLibrary[],
  headers: readonly ManifestFile[],
  folders: Folders,
): Items {
  const items = new Map<string, Item>();
  const add = ([path, item]: [string, Item]): void => {
    const earlier = items.get(path);
    if (earlier && contentOf(earlier) !== contentOf(item))
      throw new InputError(
        `'${path}' would be both ${contentOf(earlier)} and ${contentOf(item)}; install fewer at once`,
      );
    // A copy wins, so that every link leads straight to a file, and one with a marker added serves both layouts.
    const isMarked = earlier?.kind === "copy" && earlier.addMetadata !== undefined;
    if (!earlier || (item.kind === "copy" && !isMarked)) items.set(path, item);
  };
  for (const layout of layouts.values()) {
    for (const library of libraries)
      [...libraryItems(placementsOf(layout, library, libraries), library, folders)].forEach(add);
    if (layout.headers === undefined) continue;
    const folder = placeOf(layout.headers, folders);
    for (const file of headers)
      add([resolve(folder, file.path.slice(headersFolder.length + 1)), { kind: "copy", file }]);
  }
  pkgConfigItems(layouts, folders).forEach(add);
  for (const path of items.keys()) {
    for (let folder = dirname(path); folder !== "/"; folder = dirname(folder))
      if (items.has(folder)) throw new InputError(`'${folder}' would be both a file and a folder; mend the layout`);
  }
  return items;
}
