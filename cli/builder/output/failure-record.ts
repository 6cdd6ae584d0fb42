// After a build that failed or was interrupted, the output folder holds outdated libraries, or lacks some. The folder itself
// says so, and `install` refuses it.
import { resolve } from "node:path";
import { type ManifestLibrary, readManifestIn } from "../../delivery/manifest.ts";
import { amendLibraries } from "../../delivery/shipment.ts";
import { markFinished, markUnfinished, unfinishedIn } from "../../delivery/unfinished.ts";
import { FileView } from "../../disk/file-view.ts";
import { namesRequested } from "../../project/targets.ts";
import { errorCode, errorMessage } from "../../support/errors.ts";
import { Notices } from "../notices.ts";
import { type BuildOptions, defaults } from "../options.ts";
import { withOutputLocked } from "./lock.ts";

export class FailureRecord {
  readonly #options: BuildOptions;
  readonly #outputDir: string;
  readonly #wantsAll: boolean;
  /** The libraries that this build has yet to deliver. Until it has a plan, those of the manifest that were asked for. */
  readonly #due = new Set<string>();
  /** The libraries that earlier builds left unfinished. They stay so if this build turns out not to make them. */
  readonly #inherited: ReadonlySet<string>;

  constructor(options: BuildOptions) {
    this.#options = options;
    this.#outputDir = resolve(options.outputDir || defaults.outputDir);
    this.#inherited = new Set(unfinishedIn(this.#outputDir));
    const asked = options.targets?.length ? namesRequested(options.targets) : ["all"];
    this.#wantsAll = asked.includes("all");
    const wanted = this.#manifestLibraries().filter(
      ({ target, shortNames }) => this.#wantsAll || [target, ...shortNames].some((name) => asked.includes(name)),
    );
    this.#begin(wanted.map(({ name }) => name));
  }

  delivered(library: string): void {
    this.#finish([library]);
  }

  planned(planned: readonly string[]): void {
    const others = [...this.#due].filter((name) => !planned.includes(name));
    this.#finish(others.filter((name) => !this.#inherited.has(name)));
    for (const name of others) this.#due.delete(name);
    this.#begin(planned);
  }

  succeed(): void {
    this.#finish([...this.#due].filter((name) => !this.#inherited.has(name)));
    // A library that was never delivered, and that a build of everything does not make, has left the project.
    if (this.#wantsAll && this.#inherited.size > 0) {
      const listed = this.#manifestLibraries().map(({ name }) => name);
      this.#finish([...this.#inherited].filter((name) => !listed.includes(name)));
    }
  }

  /** It never throws, since the build's own error matters more. The marks then stay, and say the same. */
  async fail(): Promise<void> {
    if (this.#due.size === 0) return;
    const listed = this.#manifestLibraries().map(({ name }) => name);
    // A folder with no library cannot be installed anyway.
    if (listed.length === 0) return this.#finish([...this.#due]);
    const outputDir = this.#outputDir;
    const notices = new Notices({ onEvent: this.#options.onEvent });
    try {
      // After Ctrl-C it must not wait long for another build's lock.
      const signal = this.#options.signal?.aborted ? AbortSignal.timeout(500) : this.#options.signal;
      await withOutputLocked({ outputDir, notices }, signal, (view) =>
        amendLibraries(view, outputDir, ({ name }) => (this.#due.has(name) ? { failed: true } : {})),
      );
      // The manifest has no entry for the others, so their marks stay.
      this.#finish(listed.filter((name) => this.#due.has(name)));
    } catch (error) {
      if (!this.#options.signal?.aborted)
        notices.note(`the manifest does not record this failure: ${errorMessage(error)}`);
    }
  }

  #manifestLibraries(): readonly ManifestLibrary[] {
    return readManifestIn(new FileView(), this.#outputDir).manifest?.libraries ?? [];
  }

  #begin(names: readonly string[]): void {
    const added = names.filter((name) => !this.#due.has(name));
    for (const name of added) this.#due.add(name);
    this.#ifWritable(() => markUnfinished(this.#outputDir, added));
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
