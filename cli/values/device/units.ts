// A unit is some builtins compiled for a device, and the jobs that call them. These are the actions that make units, and
// the program that runs them.
import { digestOf } from "../../support/digest.ts";
import { packageRoot } from "../../support/package-root.ts";
import { groupsOf } from "../groups.ts";
import { addProgram, harnessFiles, hostCompiler } from "../harness.ts";
import { addLinked, callOf } from "../ir/linking.ts";
import type { Runnability } from "../ir/request.ts";
import { standInsFor } from "../ir/stand-ins.ts";
import { type Job, jobText, layoutOf } from "../job.ts";
import type { TestSubject, Workbench } from "../place.ts";
import type { DeviceCall, DeviceRequest, Slot } from "./request.ts";
import type { LinkingRoute, Route, Unit } from "./route.ts";

const stepFile = `${packageRoot}/dist/device-step.js`;

/** A unit whose builtins have been compiled, so that it is known which of them can run. */
export interface AnsweredUnit extends Unit {
  readonly answers: readonly Runnability[];
}

function deviceCallOf(route: Route, job: Job, index: number): DeviceCall {
  const { signature } = job;
  const slots: (Slot | null)[] = [null, null, null, null];
  for (const operand of [...signature.arguments, ...signature.results]) {
    const { stride, skew, position } = layoutOf(operand, signature);
    slots[position] = { stride, skew, alignment: stride & -stride, isResult: !signature.arguments.includes(operand) };
  }
  // harness/device/calls.c reads from the name what a kernel needs.
  const sweep = route.sweepOf?.(job, `swept${index}`);
  const entry = `${sweep ? "swept" : route.readsConstants(job) ? "constant" : "entry"}${index}`;
  return { ...callOf(job, index), entry, slots, sweep };
}

export function unitsOf(route: Route, all: readonly Job[]): Unit[] {
  return [...groupsOf(all)].flatMap(([group, members]) =>
    [...new Set(members.map((job) => route.partOf(job)))].map((part) => {
      const name = part ? `${group} (${part})` : group;
      const jobs = members.filter((job) => route.partOf(job) === part);
      return {
        name,
        folder: digestOf(name).slice(0, 16),
        jobs,
        calls: jobs.map((job, index) => deviceCallOf(route, job, index)),
      };
    }),
  );
}

/** The positions of the jobs that a device is given. */
export function runnableIn({ answers }: AnsweredUnit): number[] {
  return answers.flatMap(({ notRun }, index) => (notRun === undefined ? index : []));
}

/** `code` is the staged path of what the driver is given. */
export interface CompiledUnit extends AnsweredUnit {
  readonly code: string;
}

export function jobsText(unit: AnsweredUnit, positions = runnableIn(unit)): string {
  return positions.map((position) => jobText(unit.jobs[position]!, unit.calls[position]!.entry)).join("");
}

const codeOf = ({ folder }: Unit): string => `out/${folder}/code`;

/** Gives the staged path of the program, which harness/device/run.c explains. It is linked without MPFR. */
async function addRunner(bench: Workbench): Promise<string> {
  const shared = harnessFiles().filter(
    (path) => !path.endsWith(".c") || /\/(inputs|job|number|screen|verdict)\.c$/.test(path),
  );
  const own = harnessFiles("device/").filter((path) => !path.endsWith("/list.c"));
  return addProgram(
    bench,
    await hostCompiler(bench.toolchain.prober, bench.toolchain.clang),
    "run",
    [...shared, ...own],
    [],
  );
}

export async function compileUnits(
  bench: Workbench,
  route: Route,
  subject: TestSubject,
  jobs: readonly Job[],
): Promise<{ runner: string; units: CompiledUnit[] }> {
  const runner = await addRunner(bench);
  if (!route.consumer) return { runner, units: await linkUnits(bench, route, subject, jobs, runner) };
  await bench.make([runner]);
  const units = unitsOf(route, jobs).map((unit) => ({
    ...unit,
    answers: unit.jobs.map(() => ({})),
    code: bench.text(`${unit.folder}/kernels.cl`, route.sourceOf(unit)),
  }));
  return { runner, units };
}

/** The runner is made beside the units, to keep every core busy. */
async function linkUnits(
  bench: Workbench,
  route: LinkingRoute,
  subject: TestSubject,
  jobs: readonly Job[],
  runner: string,
): Promise<CompiledUnit[]> {
  const { toolchain } = bench;
  const [link, disassembler, { commands, fingerprints, dialect }] = await Promise.all([
    toolchain.tool("llvm-link"),
    toolchain.tool("llvm-dis"),
    route.compiler(bench, subject.bitcode.file.modules[0]!.triple ?? ""),
  ]);
  const flags = commands.flat().filter((word) => !word.startsWith("/"));
  const tool = {
    name: "clcforge-device-step",
    command: [process.execPath, stepFile, disassembler.command[0], JSON.stringify(commands)],
    fingerprint: digestOf(
      [toolchain.prober.view.digest(stepFile), disassembler.fingerprint, ...fingerprints, ...flags].join(),
    ),
  };
  const headers = [...harnessFiles(), ...harnessFiles("device/")].filter((path) =>
    /\/(estimate|inputs|job|operand|sweep|swept)\.h$/.test(path),
  );
  const common = {
    standIns: standInsFor(subject.bitcode.file.imports),
    constants: subject.constants,
    isNative: true,
    saturates: false,
    dialect,
  };
  const units = unitsOf(route, jobs);
  const answers = units.map((unit) => {
    const { name, folder, calls } = unit;
    const linked = addLinked(bench, link, subject, name, folder, unit.jobs);
    const request = bench.text(`${folder}/request.json`, JSON.stringify({ ...common, calls } satisfies DeviceRequest));
    const outputs = [`out/${folder}/answers.json`, codeOf(unit)] as const;
    return bench.add({
      kind: "compile",
      subject: name,
      tool,
      cost: 0.3 + calls.length / 100,
      outputs,
      args: [request, linked, outputs[1], outputs[0]],
      inputs: [request, linked, ...(calls[0]!.sweep ? headers : [])],
    });
  });
  await bench.make([runner, ...answers]);
  const compiled: CompiledUnit[] = [];
  for (const [index, unit] of units.entries()) {
    const own = JSON.parse((await bench.read(answers[index]!)).toString()) as Runnability[];
    compiled.push({ ...unit, answers: own, code: codeOf(unit) });
  }
  return compiled;
}
