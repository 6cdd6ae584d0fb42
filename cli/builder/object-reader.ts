// Outlines built objects for a late plan. Each is parsed once, and its outline then cached by its digest.
import type { Engine } from "../engine/engine.ts";
import { readLibrary } from "../formats/library.ts";
import { type Outline, outlineOf, outlineVersion } from "../formats/outline.ts";
import { ObjectSet } from "../plan/incremental/reach.ts";
import type { Store } from "../store/store.ts";
import { type Digest, digestOf } from "../support/digest.ts";
import { BuildError } from "../support/errors.ts";

export class ObjectReader {
  readonly #store: Store;
  readonly #outlines = new Map<string, { digest: Digest; outline: Outline }>();

  constructor(store: Store) {
    this.#store = store;
  }

  async read(engine: Engine, paths: readonly string[]): Promise<ObjectSet> {
    for (const path of paths) {
      if (this.#outlines.get(path)?.digest === engine.digest(path)) continue;
      const outline = await this.#outline(engine, path);
      this.#outlines.set(path, { digest: engine.digest(path), outline });
    }
    return new ObjectSet(new Map(paths.map((path) => [path, this.#outlines.get(path)!.outline])));
  }

  async #outline(engine: Engine, path: string): Promise<Outline> {
    // An object that has to be made again may have another digest.
    const key = (): Digest => digestOf(`outline ${outlineVersion} ${engine.digest(path)}`);
    let outline = this.#store.readRecord<Outline>(key());
    if (outline) return outline;
    const bytes = await engine.read(path);
    if (!bytes) throw new BuildError(`'${path}' is gone from the cache, and could not be made again`);
    outline = outlineOf(readLibrary(bytes, path));
    this.#store.writeRecord(key(), outline);
    return outline;
  }
}
