// The second level of a key: the headers that an action read, and the places where each was sought first.
import { posix } from "node:path";
import type { Digest } from "../support/digest.ts";
import type { FileView } from "../support/file-view.ts";
import { type Mounts, realPathOf } from "../support/mounts.ts";
import type { Action } from "./action.ts";
import type { Facts } from "./key.ts";

/** It names no target and no source, so most compiles share their list with others. */
export interface HeaderList {
  readonly headers: readonly string[];
  readonly searchPath: readonly string[];
  /** The source's and the headers' folders, where a quoted include is sought before the search path. */
  readonly includers: readonly string[];
  /** Names that `__has_include` asked about, which no dependency file lists when they are absent. */
  readonly asked: readonly string[];
}

export interface HeaderState {
  readonly facts: Facts;
  /** The real paths of the files that the facts are about. */
  readonly files: readonly string[];
}

const telltale = /\b__(?:DATE|TIME|TIMESTAMP)__\b|\b__has_(?:include|include_next|embed)\s*\(\s*(?:[<"]([^>"\n]+))?/g;

export class Headers {
  readonly #view: FileView;
  readonly #mounts: Mounts;
  readonly #questions = new Map<Digest, string[] | undefined>();

  constructor(view: FileView, mounts: Mounts) {
    this.#view = view;
    this.#mounts = mounts;
  }

  /** Undefined if the result depends on something that no list can name, and so must not be cached. */
  listOf(
    { includes, inputs }: Action,
    included: readonly string[],
    readStaged: (path: string) => Buffer,
  ): HeaderList | undefined {
    const { source, searchPath } = includes!;
    const read = [...new Set(source ? [source, ...included] : included)];
    const asked = new Set<string>();
    for (const path of read) {
      const real = this.#real(path);
      if (real ? !this.#view.isFile(real) : !inputs.includes(path)) return undefined;
      const questions = real ? this.#questionsOf(real) : questionsIn(readStaged(path));
      if (!questions) return undefined;
      for (const name of questions) asked.add(name);
    }
    const isOutside = (path: string): boolean => this.#real(path) !== undefined;
    return {
      headers: read.filter((path) => path !== source && isOutside(path)).sort(),
      searchPath: searchPath.filter(isOutside),
      includers: [...new Set(read.map(posix.dirname))].filter(isOutside).sort(),
      asked: [...asked].sort(),
    };
  }

  /** Undefined if one of the headers is gone. A place that is absent has no fact, so one that appears adds one. */
  stateOf({ headers, searchPath, includers, asked }: HeaderList): HeaderState | undefined {
    const facts: Record<string, string> = {};
    const files: string[] = [];
    for (const header of headers) {
      const real = this.#real(header)!;
      if (!this.#view.isFile(real)) return undefined;
      facts[header] = this.#view.digest(real);
      files.push(real);
    }
    const places = [...includers, ...searchPath].map((folder) => {
      const real = this.#real(folder)!;
      return { folder, real, names: this.#view.list(real) };
    });
    const seek = (name: string, placeCount: number): void => {
      const first = name.split("/", 1)[0]!;
      for (let index = 0; index < placeCount; index++) {
        const { folder, real, names } = places[index]!;
        if (!names.has(first) && !first.startsWith(".")) continue;
        if (!this.#view.isFile(`${real}/${name}`)) continue;
        facts[`${folder}/${name}`] ??= "present";
        files.push(`${real}/${name}`);
      }
    };
    // A dependency file does not say how a header was spelt, so every folder that could have supplied it counts.
    for (const header of headers) {
      for (const path of header.includes("/.") ? [header, posix.normalize(header)] : [header]) {
        searchPath.forEach((folder, index) => {
          if (path[folder.length] === "/" && path.startsWith(folder))
            seek(path.slice(folder.length + 1), includers.length + index);
        });
      }
    }
    for (const name of asked) seek(name, places.length);
    return { facts, files };
  }

  #real(path: string): string | undefined {
    return realPathOf(this.#mounts, path);
  }

  #questionsOf(real: string): string[] | undefined {
    const digest = this.#view.digest(real);
    if (!this.#questions.has(digest)) this.#questions.set(digest, questionsIn(this.#view.bytes(real)));
    return this.#questions.get(digest);
  }
}

/** Undefined for a file that reads the clock, or asks about a file that we cannot name. */
function questionsIn(bytes: Buffer): string[] | undefined {
  const names = Array.from(bytes.toString("latin1").matchAll(telltale), (match) => match[1]);
  return names.every((name) => name !== undefined && /^[^/\x80-\xff][^\x80-\xff]*$/.test(name))
    ? (names as string[])
    : undefined;
}
