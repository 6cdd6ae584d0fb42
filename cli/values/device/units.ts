// A unit is some builtins compiled for a device, and the jobs that call them.
import { groups } from "d3-array";
import { digestOf } from "../../support/digest.ts";
import { groupsOf } from "../groups.ts";
import { callOf, surroundingsOf } from "../ir/linking.ts";
import { canRun, readAnswers, type Runnability } from "../ir/request.ts";
import { type Job, jobText } from "../job.ts";
import type { TestSubject, Workbench } from "../place.ts";
import { addDeviceProgram, deviceStep } from "./compiling.ts";
import type { DeviceCall } from "./request.ts";
import type { Route, Unit } from "./route.ts";

/** A unit whose builtins have been compiled, so that it is known which of them can run. */
export interface AnsweredUnit extends Unit {
  readonly answers: readonly Runnability[];
}

function deviceCallOf(route: Route, job: Job, index: number): DeviceCall {
  // harness/device/calls.c reads from the name what a kernel needs.
  const sweep = route.sweepOf?.(job, `swept${index}`);
  const entry = `${sweep ? "swept" : route.readsConstants(job.signature) ? "constant" : "entry"}${index}`;
  return { ...callOf(job.signature, entry), sweep };
}

export function unitsOf(route: Route, all: readonly Job[]): Unit[] {
  const partOf = (job: Job): string =>
    route.sweepOf?.(job, "") ? "every input" : (route.partOf?.(job.signature) ?? "");
  return [...groupsOf(all)].flatMap(([group, members]) =>
    groups(members, partOf).map(([part, jobs]) => {
      const name = part ? `${group} (${part})` : group;
      const calls = jobs.map((job, index) => deviceCallOf(route, job, index));
      return { name, folder: digestOf(name).slice(0, 16), jobs, calls };
    }),
  );
}

/** The positions of the jobs that a device is given. */
export function runnableIn({ answers }: AnsweredUnit): number[] {
  return answers.flatMap((answer, index) => (canRun(answer) ? index : []));
}

/** `code` is the staged path of what the driver is given. */
export interface CompiledUnit extends AnsweredUnit {
  readonly code: string;
}

export function jobsText(unit: AnsweredUnit, positions = runnableIn(unit)): string {
  return positions.map((position) => jobText(unit.jobs[position]!, unit.calls[position]!.entry)).join("");
}

export async function compileUnits(
  bench: Workbench,
  route: Route,
  subject: TestSubject,
  jobs: readonly Job[],
): Promise<{ runner: string; units: CompiledUnit[] }> {
  const [runner, step] = await Promise.all([addDeviceProgram(bench, "run"), deviceStep(bench, route, subject)]);
  const pending = unitsOf(route, jobs).map((unit) => {
    const signatures = unit.jobs.map(({ signature }) => signature);
    return {
      unit,
      ...step.add(subject, unit.name, unit.folder, { ...surroundingsOf(subject), calls: unit.calls }, signatures),
    };
  });
  // The runner is made beside the units, to keep every core busy.
  await bench.make([runner, ...pending.map(({ answers }) => answers)]);
  const units: CompiledUnit[] = [];
  for (const { unit, code, answers } of pending)
    units.push({ ...unit, code, answers: await readAnswers(bench, answers) });
  return { runner, units };
}
