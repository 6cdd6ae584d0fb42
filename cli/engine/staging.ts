// The folder in which actions run. It shows the tree and the toolchain under fixed names, so that
// no key or output depends on where they lie.
import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { BuildError, errorMessage } from "../support/errors.ts";
import type { Mounts } from "../support/mounts.ts";

export class Staging {
  readonly mounts: Mounts;
  #base: string | undefined;
  readonly #folders = new Set<string>();

  constructor(mounts: Mounts) {
    this.mounts = mounts;
  }

  /** Made on first use: a build that runs nothing needs none. */
  get root(): string {
    return join(this.#open(), "root");
  }

  /** The real place of a staged file, with its folder made. */
  place(path: string): string {
    const real = join(this.root, path);
    const folder = dirname(real);
    if (!this.#folders.has(folder)) mkdirSync(folder, { recursive: true });
    this.#folders.add(folder);
    return real;
  }

  write(path: string, data: string | Uint8Array): void {
    writeFileSync(this.place(path), data);
  }

  /** A new folder outside the root, for a runner's own files. */
  scratch(): string {
    return mkdtempSync(join(this.#open(), "s"));
  }

  remove(): void {
    if (this.#base) rmSync(this.#base, { recursive: true, force: true });
  }

  #open(): string {
    if (this.#base) return this.#base;
    try {
      this.#base = mkdtempSync(resolve(tmpdir(), `clcforge-${process.pid}-`));
      mkdirSync(this.root);
      for (const [name, folder] of Object.entries(this.mounts)) symlinkSync(folder, join(this.root, name));
    } catch (error) {
      throw new BuildError(
        `cannot work in the temporary folder '${tmpdir()}' (${errorMessage(error)}); set TMPDIR to another`,
      );
    }
    return this.#base;
  }
}
