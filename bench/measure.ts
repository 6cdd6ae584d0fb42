// Times one command: its wall time, the CPU time of all its processes and, for clcforge, the driver's own share.
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { execa, execaSync } from "execa";
import type { BuildResult } from "../cli/index.ts";

export interface Times {
  readonly seconds: number;
  readonly cpuSeconds: number;
}

export interface Measurement extends Times {
  readonly stdout: string;
}

export interface DriverMeasurement extends Measurement {
  readonly driverCpuSeconds: number;
  readonly driverMegabytes: number;
}

export const jobs = "2";
export const clcforgePath = join(process.cwd(), "dist/clcforge.js");

const base = mkdtempSync(join(tmpdir(), "clcforge-bench-"));
process.on("exit", () => rmSync(base, { recursive: true, force: true }));

export function newFolder(): string {
  return mkdtempSync(join(base, "f"));
}

const ticksPerSecond = Number(execaSync("getconf", ["CLK_TCK"]).stdout);

/** utime, stime, cutime and cstime in proc(5). The last two are of the children that have ended. */
function cpuTimesOf(process: number | "self"): number[] {
  const fields = readFileSync(`/proc/${process}/stat`, "utf8").split(") ").at(-1)!.split(" ");
  return fields.slice(11, 15).map((ticks) => Number(ticks) / ticksPerSecond);
}

const sum = (values: readonly number[]): number => values.reduce((total, value) => total + value, 0);
const childCpuSeconds = (): number => sum(cpuTimesOf("self").slice(2));

export const cpuSecondsSoFar = (process: number): number => sum(cpuTimesOf(process));

/** Of the programs that it runs. */
export async function cpuSecondsOf(work: () => unknown): Promise<number> {
  const before = childCpuSeconds();
  await work();
  return childCpuSeconds() - before;
}

export async function timesOf(work: () => unknown): Promise<Times> {
  const start = performance.now();
  const cpuSeconds = await cpuSecondsOf(work);
  return { seconds: (performance.now() - start) / 1000, cpuSeconds };
}

export async function measure(program: string, args: readonly string[]): Promise<Measurement> {
  let stdout = "";
  return { ...(await timesOf(async () => ({ stdout } = await execa(program, args)))), stdout };
}

export async function measureClcforge(args: readonly string[]): Promise<DriverMeasurement> {
  const file = join(base, "usage.json");
  const onExit = `import { writeFileSync } from "node:fs";
    process.on("exit", () => writeFileSync(${JSON.stringify(file)}, JSON.stringify(process.resourceUsage())));`;
  const measurement = await measure(process.execPath, [
    "--import",
    `data:text/javascript,${encodeURIComponent(onExit)}`,
    clcforgePath,
    ...args,
  ]);
  const { userCPUTime, systemCPUTime, maxRSS } = JSON.parse(readFileSync(file, "utf8")) as NodeJS.ResourceUsage;
  return {
    ...measurement,
    driverCpuSeconds: (userCPUTime + systemCPUTime) / 1e6,
    driverMegabytes: (maxRSS * 1024) / 1e6,
  };
}

export async function repeat<T>(times: number, work: (run: number) => Promise<T>): Promise<T[]> {
  const results: T[] = [];
  for (let run = 0; run < times; run++) results.push(await work(run));
  return results;
}

export function median(values: readonly number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[Math.floor((sorted.length - 1) / 2)]! + sorted[Math.floor(sorted.length / 2)]!) / 2;
}

/** What a command prints with --json. A wrong value gives the status 1, and is a result too. */
export async function jsonOf<Result>(args: readonly string[]): Promise<Result> {
  const { stdout, stderr } = await execa(process.execPath, [clcforgePath, ...args, "--json"], { reject: false });
  if (!stdout) throw new Error(`clcforge ${args.join(" ")} gave no result:\n${stderr}`);
  return JSON.parse(stdout) as Result;
}

/** Builds one target into a new folder, and gives the library's path. */
export async function builtLibrary(args: readonly string[], folder: string = newFolder()): Promise<string> {
  return (await jsonOf<BuildResult>(["build", ...args, "-o", folder])).outputs[0]!.path;
}

export const repeated = (option: string, values: readonly string[]): string[] =>
  values.flatMap((value) => [option, value]);
