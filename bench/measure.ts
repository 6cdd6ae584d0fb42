// Times one command: its wall time, the CPU time of all its processes and, for clcforge, the driver's own share.
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { execa, execaSync } from "execa";

export interface Measurement {
  readonly seconds: number;
  readonly cpuSeconds: number;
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

/** Of the children that have ended: cutime and cstime in proc(5). */
function childCpuSeconds(): number {
  const fields = readFileSync("/proc/self/stat", "utf8").split(") ").at(-1)!.split(" ");
  return (Number(fields[13]) + Number(fields[14])) / ticksPerSecond;
}

export async function measure(program: string, args: readonly string[]): Promise<Measurement> {
  const [cpuBefore, start] = [childCpuSeconds(), performance.now()];
  const { stdout } = await execa(program, args);
  return { seconds: (performance.now() - start) / 1000, cpuSeconds: childCpuSeconds() - cpuBefore, stdout };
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
