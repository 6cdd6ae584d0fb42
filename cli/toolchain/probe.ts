// Asks programs about themselves, and keeps each answer for as long as the files behind it keep their stamps.
import { closeSync, openSync, readSync } from "node:fs";
import { availableParallelism } from "node:os";
import { basename, delimiter, dirname, join } from "node:path";
import pLimit, { type LimitFunction } from "p-limit";
import type { FileView, Stamp } from "../disk/file-view.ts";
import type { Store } from "../store/store.ts";
import { type Digest, digestOf } from "../support/digest.ts";
import { InputError } from "../support/errors.ts";
import { type Exit, inheritedEnvironment, type Invocation, runProgram } from "../support/run-program.ts";
import { LargeFiles } from "./large-files.ts";

export interface LlvmVersion {
  readonly major: number;
  readonly minor: number;
  readonly text: string;
}

export interface Program {
  readonly name: string;
  readonly command: readonly [string, ...string[]];
  /** Covers the program and the shared libraries that it loads. */
  readonly fingerprint: Digest;
  readonly usesToolchain?: boolean;
}

interface Probed<T> {
  readonly value: T;
  /** The files whose change makes it worth asking again. Without them the answer is not kept. */
  readonly watched?: readonly string[];
}

/** Raise it when an earlier release may have kept a wrong answer. */
const probeFormat = 2;

export class Prober {
  readonly view: FileView;
  readonly signal: AbortSignal | undefined;
  readonly #store: Store;
  readonly #files: LargeFiles;
  readonly #asked = new Map<Digest, Promise<unknown>>();
  readonly #inTurn: LimitFunction;

  constructor(view: FileView, store: Store, signal?: AbortSignal, jobs = availableParallelism()) {
    this.#inTurn = pLimit(jobs);
    this.view = view;
    this.#store = store;
    this.#files = new LargeFiles(view, jobs);
    this.signal = signal;
  }

  cached<T>(question: readonly unknown[], ask: () => Promise<Probed<T>>): Promise<T> {
    const key = digestOf(JSON.stringify(["probe", probeFormat, inheritedEnvironment().LD_LIBRARY_PATH, ...question]));
    if (!this.#asked.has(key)) this.#asked.set(key, this.#answer(key, ask));
    return this.#asked.get(key) as Promise<T>;
  }

  /** No more run at once than a build has jobs. */
  run(invocation: Invocation): Promise<Exit> {
    return this.#inTurn(() => runProgram({ ...invocation, signal: this.signal }));
  }

  onPath(name: string): string | undefined {
    const folders = inheritedEnvironment().PATH?.split(delimiter) ?? [];
    return folders.map((folder) => join(folder, name)).find((path) => this.view.isFile(path));
  }

  async llvmVersion(path: string): Promise<LlvmVersion> {
    const output = await this.cached(["version", path], async () => {
      const [watched, exit] = await Promise.all([this.#filesOf(path), this.#askVersion(path)]);
      if (exit.failure)
        throw new InputError(`'${path} --version' ${exit.failure}${exit.output && `: ${exit.output.trim()}`}`);
      return { value: exit.output, watched: watched.watched };
    });
    const match = /(?:clang|LLVM) version (\d+)\.(\d+)[.\d]*/.exec(output);
    if (!match) throw new InputError(`'${path}' does not say which LLVM it belongs to; is it the right program?`);
    return { major: Number(match[1]), minor: Number(match[2]), text: match[0].replace(/.* /, "") };
  }

  async program(name: string, path: string): Promise<Program> {
    const fingerprint = await this.cached(["fingerprint", path], async () => {
      const { value: libraries, watched } = await this.#filesOf(path);
      // A script's bytes say little of what it starts.
      const version = isElf(path) ? "" : (await this.#askVersion(path)).output;
      const digests = await Promise.all(
        [path, ...libraries].map((file) => this.#files.digest(this.view.realPath(file))),
      );
      const parts = libraries.map((file, index) => [basename(file), digests[index + 1]]).sort();
      // remote/worker-script.ts works this out on a worker, byte for byte: change both.
      return { value: digestOf(JSON.stringify([digests[0], version, parts])), watched };
    });
    return { name, command: [path], fingerprint };
  }

  #askVersion(path: string): Promise<Exit> {
    return this.run({ command: [path, "--version"] });
  }

  /** The shared libraries of a program, as the dynamic loader finds them. */
  #filesOf(path: string): Promise<Probed<string[]>> {
    return this.cached(["libraries", path], async () => {
      // A static program ignores the variable, and only prints its version.
      const env = { LD_TRACE_LOADED_OBJECTS: "1" };
      const trace = isElf(path) ? (await this.run({ command: [path, "--version"], env })).output : "";
      const libraries = Array.from(trace.matchAll(/^\t(?:.* => )?(\/.*) \(0x/gm), (match) => match[1]!);
      const home = dirname(this.view.realPath(path));
      const searched = [
        home,
        join(home, "../lib"),
        ...(inheritedEnvironment().LD_LIBRARY_PATH?.split(delimiter) ?? []),
      ];
      const watched = [path, ...libraries, "/etc/ld.so.cache", ...searched];
      return { value: { value: libraries, watched }, watched };
    });
  }

  async #answer<T>(key: Digest, ask: () => Promise<Probed<T>>): Promise<T> {
    const kept = this.#store.readRecord<{ value: T; stamps: [string, Stamp][] }>(key);
    if (kept?.stamps.every(([path, stamp]) => this.view.stamp(path) === stamp)) return kept.value;
    const askedAt = Date.now();
    const { value, watched } = await ask();
    if (watched?.every((path) => this.view.heldStillSince(path, askedAt))) {
      this.#store.writeRecord(key, { value, stamps: watched.map((path) => [path, this.view.stamp(path)]) });
    }
    return value;
  }
}

function isElf(path: string): boolean {
  const magic = Buffer.alloc(4);
  const file = openSync(path, "r");
  try {
    readSync(file, magic);
  } finally {
    closeSync(file);
  }
  return magic.toString("latin1") === "\x7fELF";
}
