// After a build that failed or was interrupted, the output folder holds earlier libraries. The folder itself says so, and
// `install` refuses them.
import { resolve } from "node:path";
import { type ManifestLibrary, readManifestIn } from "../delivery/manifest.ts";
import { amendLibraries } from "../delivery/shipment.ts";
import { isUnfinished, markFinished, markUnfinished } from "../delivery/unfinished.ts";
import { FileView } from "../disk/file-view.ts";
import { namesRequested } from "../project/targets.ts";
import { errorCode, errorMessage } from "../support/errors.ts";
import type { BuildEvent } from "./events.ts";
import { Notices } from "./notices.ts";
import { type BuildOptions, defaults } from "./options.ts";
import { withOutputLocked } from "./output-lock.ts";

export class FailureRecord {
  readonly #options: BuildOptions;
  readonly #outputDir: string;
  readonly #listed: readonly ManifestLibrary[];
  /** The listed libraries that this build has yet to deliver. Until it has a plan, all that were asked for. */
  readonly #due = new Set<string>();
  /** Those of them that an earlier build had left unfinished. They stay so if this one turns out not to make them. */
  readonly #inherited = new Set<string>();

  constructor(options: BuildOptions) {
    this.#options = options;
    this.#outputDir = resolve(options.outputDir || defaults.outputDir);
    this.#listed = readManifestIn(new FileView(), this.#outputDir).manifest?.libraries ?? [];
    const names = options.targets?.length ? namesRequested(options.targets) : ["all"];
    this.#begin(({ target, shortNames }) => ["all", target, ...shortNames].some((name) => names.includes(name)));
  }

  observe(event: BuildEvent): void {
    if (event.type === "library" && event.delivered) this.#finish([event.name]);
    if (event.type !== "planned") return;
    const planned = new Set(event.libraries.map(({ name }) => name));
    const others = [...this.#due].filter((name) => !planned.has(name));
    this.#finish(others.filter((name) => !this.#inherited.has(name)));
    for (const name of others) this.#due.delete(name);
    this.#begin(({ name }) => planned.has(name));
  }

  succeed(): void {
    this.#finish([...this.#due].filter((name) => !this.#inherited.has(name)));
  }

  /** It never throws, since the build's own error matters more. The marks then stay, and say the same. */
  async fail(): Promise<void> {
    if (this.#due.size === 0) return;
    const outputDir = this.#outputDir;
    const notices = new Notices({ onEvent: this.#options.onEvent });
    try {
      // After Ctrl-C it must not wait long for another build's lock.
      const signal = this.#options.signal?.aborted ? AbortSignal.timeout(500) : this.#options.signal;
      await withOutputLocked({ outputDir, notices }, signal, (view) =>
        amendLibraries(view, outputDir, ({ name }) => (this.#due.has(name) ? { failed: true } : {})),
      );
      this.#finish([...this.#due]);
    } catch (error) {
      if (!this.#options.signal?.aborted)
        notices.note(`the manifest does not record this failure: ${errorMessage(error)}`);
    }
  }

  #begin(isDue: (library: ManifestLibrary) => boolean): void {
    const names = this.#listed
      .filter((library) => isDue(library) && !this.#due.has(library.name))
      .map(({ name }) => name);
    for (const name of names) {
      this.#due.add(name);
      if (isUnfinished(this.#outputDir, name)) this.#inherited.add(name);
    }
    this.#ifWritable(() => markUnfinished(this.#outputDir, names));
  }

  #finish(names: readonly string[]): void {
    for (const name of names) this.#due.delete(name);
    this.#ifWritable(() => markFinished(this.#outputDir, names));
  }

  /** A build may find all that it needs in a folder that it cannot write. If it has to write, it says so itself. */
  #ifWritable(write: () => void): void {
    try {
      write();
    } catch (error) {
      if (errorCode(error) === undefined) throw error;
    }
  }
}
