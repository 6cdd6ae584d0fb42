// One tree, with a build folder for upstream and a cache and an output folder for clcforge, all empty at first.
import { cpSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { BuildResult } from "../cli/index.ts";
import { tree } from "../test/support/real.ts";
import { configureUpstream, releaseArgs } from "../test/support/upstream.ts";
import {
  clcforgePath,
  type DriverMeasurement,
  jobs,
  measure,
  measureClcforge,
  type Measurement,
  median,
  newFolder,
} from "./measure.ts";

/** An action that ran, as `--trace` has it. */
export interface Span {
  readonly name: string;
  readonly cat: string;
  /** Microseconds. */
  readonly dur: number;
  readonly args: { readonly library: string; readonly criticalPath?: boolean };
}

export interface Traced extends DriverMeasurement {
  readonly spans: readonly Span[];
}

export const secondsOf = (spans: readonly Span[]): number => spans.reduce((sum, { dur }) => sum + dur / 1e6, 0);

export const criticalPathOf = (runs: readonly Traced[]): number =>
  median(runs.map(({ spans }) => secondsOf(spans.filter(({ args }) => args.criticalPath))));

export function copyOf(release: number): string {
  const copy = newFolder();
  cpSync(tree(`libclc-${release}`), copy, { recursive: true, verbatimSymlinks: true });
  return copy;
}

export function resultOf({ stdout }: Measurement): BuildResult {
  return JSON.parse(stdout) as BuildResult;
}

export function havingRun<T extends Measurement>(expected: "none" | "some", measurement: T): T {
  const { run } = resultOf(measurement).actions;
  if (run > 0 !== (expected === "some")) throw new Error(`this row does not measure what it says: ${run} actions ran`);
  return measurement;
}

export class Site {
  readonly #release: number;
  readonly #target: string;
  readonly source: string;
  readonly cache = newFolder();
  readonly #out = newFolder();
  #ninjaFolder: string | undefined;

  constructor(release: number, target: string, source = tree(`libclc-${release}`)) {
    this.#release = release;
    this.#target = target;
    this.source = source;
  }

  /** For any command. Later options win, so one can name another cache. */
  get choices(): string[] {
    return [...releaseArgs(this.#release, this.source), "-t", this.#target, "--cache-dir", this.cache];
  }

  args(...extra: string[]): string[] {
    return ["build", ...this.choices, "-j", jobs, "-o", this.#out, "--json", ...extra];
  }

  ours(...extra: string[]): Promise<DriverMeasurement> {
    return measureClcforge(this.args(...extra));
  }

  async traced(...extra: string[]): Promise<Traced> {
    const trace = join(newFolder(), "trace.json");
    const measurement = await this.ours("--trace", trace, ...extra);
    return { ...measurement, spans: (JSON.parse(readFileSync(trace, "utf8")) as { traceEvents: Span[] }).traceEvents };
  }

  async upstream(): Promise<Measurement> {
    if (!this.#ninjaFolder) {
      const { stdout } = await measure(clcforgePath, ["targets", this.source, "--json"]);
      const { targets } = JSON.parse(stdout) as { targets: { name: string; shortNames: string[] }[] };
      const name = targets.find(({ shortNames }) => shortNames.includes(this.#target))?.name ?? this.#target;
      this.#ninjaFolder = newFolder();
      await configureUpstream(this.#release, name, this.#ninjaFolder, [], this.source);
    }
    return measure("ninja", ["-C", this.#ninjaFolder, "-j", jobs]);
  }

  remove(): void {
    for (const folder of [this.cache, this.#out, this.#ninjaFolder ?? []].flat()) rmSync(folder, { recursive: true });
  }
}
