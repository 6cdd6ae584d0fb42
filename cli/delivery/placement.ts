// Manifest + layouts → what goes where. It touches no file.
import { dirname, resolve } from "node:path";
import { type PkgConfig, type Placement, staysInside } from "../project/install-schema.ts";
import { InputError } from "../support/errors.ts";
import { suggestion } from "../support/suggest.ts";
import { identifierOf } from "./c-header.ts";
import type { Layouts } from "./layouts.ts";
import { headersFolder, type ManifestFile, type ManifestLibrary } from "./manifest.ts";
import { pkgConfigText } from "./pkg-config.ts";

/** Absolute, and without DESTDIR. */
export interface Folders {
  readonly prefix: string;
  readonly datadir: string;
  readonly includedir: string;
}

export type Item =
  | { readonly kind: "copy"; readonly file: ManifestFile }
  | { readonly kind: "link"; readonly file: ManifestFile; readonly original: string }
  | { readonly kind: "c-header"; readonly file: ManifestFile; readonly identifier: string }
  | { readonly kind: "text"; readonly text: string };

/** By absolute path, without DESTDIR. */
export type Items = ReadonlyMap<string, Item>;

function placeOf(template: string, folders: Folders, names: Readonly<Record<string, string>> = {}): string {
  // The schema has seen to it that a template begins with one of the folders.
  const [, root, rest] = /^\{(\w+)\}\/?(.*)$/s.exec(template)!;
  const inner = rest!.replace(/\{(\w+)\}/g, (_, name: string) => {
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
  const templates = [...layouts.values()].flatMap(({ libraries }) => libraries.map(({ to }) => to));
  return templates.map((template) => placeOf(template.replace(/\/[^/]*(\{.*)?$/s, ""), folders));
}

export function pkgConfigItems(layouts: Layouts, folders: Folders): [string, Item][] {
  const files = new Map<string, PkgConfig>();
  for (const { pkgConfig } of layouts.values()) {
    if (!pkgConfig) continue;
    const path = placeOf(pkgConfig.to, folders);
    const earlier = files.get(path);
    const variables = { ...earlier?.variables };
    for (const [name, template] of Object.entries(pkgConfig.variables)) {
      const folder = placeOf(template, folders);
      if (Object.hasOwn(variables, name) && variables[name] !== folder)
        throw new InputError(`two layouts give '${name}' in '${path}' different values; install one of them`);
      variables[name] = folder;
    }
    files.set(path, { ...pkgConfig, ...earlier, variables });
  }
  return [...files].map(([path, file]) => [path, { kind: "text", text: pkgConfigText(file) }]);
}

function* libraryItems(
  placements: readonly Placement[],
  library: ManifestLibrary,
  folders: Folders,
): Generator<[string, Item]> {
  const identifier = identifierOf(library.name);
  const names = { target: library.target, identifier, llvm: String(parseInt(library.toolchain.llvm)) };
  const [own, ...archives] = library.files;
  // Within a layout, a file is installed once, and its other names are links.
  const originals = new Map<ManifestFile, string>();
  for (const { target, to, as } of placements) {
    if (target !== undefined && ![library.target, ...library.shortNames].includes(target)) continue;
    const place = (file: string): string => placeOf(to, folders, { ...names, file });
    if (as === "c-header") {
      yield [place(own.path), { kind: "c-header", file: own, identifier }];
      continue;
    }
    const others = [
      ...archives.map((file) => [file.path, file] as const),
      ...library.aliases.map((alias) => [alias, own] as const),
    ];
    for (const [name, file] of [[own.path, own] as const, ...(to.includes("{file}") ? others : [])]) {
      const original = originals.get(file);
      if (original === undefined) originals.set(file, place(name));
      yield [place(name), original === undefined ? { kind: "copy", file } : { kind: "link", file, original }];
    }
  }
}

function contentOf(item: Item): string {
  if (item.kind === "text") return "a .pc file";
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
    // A copy wins, so that every link leads straight to a file.
    if (!earlier || item.kind === "copy") items.set(path, item);
  };
  for (const layout of layouts.values()) {
    for (const library of libraries) [...libraryItems(layout.libraries, library, folders)].forEach(add);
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
