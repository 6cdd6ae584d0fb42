// The place that is this machine. For each group of jobs: link its builtins, move them to the host, run the harness.
import type { Tool } from "../../engine/action.ts";
import { digestOf } from "../../support/digest.ts";
import { groupsOf } from "../groups.ts";
import { addHarness } from "../harness.ts";
import { callOf, surroundingsOf } from "../ir/linking.ts";
import { outcomeWithoutRun, readAnswers, type Step } from "../ir/request.ts";
import { type Job, jobText, type Part } from "../job.ts";
import type { JobOutcome, Place, TestSubject, Workbench } from "../place.ts";
import { workOf } from "../sampling.ts";
import { mergeTallies, readTallies, type Tally } from "../tally.ts";
import { hostStep, processor } from "./compiling.ts";

/** A job with more work than this is run in parts of this much. */
const workPerAction = 2 ** 27;
const workPerSecond = 1e7;

/** The stretches of jobs that each run of the harness takes. */
function runsOf(jobs: readonly Job[]): { job: number; part: Part }[][] {
  const stretches = jobs.flatMap((job, position) => {
    const count = Math.min(4096, Math.ceil(workOf(job.inputs) / workPerAction));
    return Array.from({ length: count }, (_, index) => ({
      job: position,
      part: { index, count },
      work: workOf(job.inputs) / count,
    }));
  });
  const runs: (typeof stretches)[] = [];
  let room = 0;
  for (const stretch of stretches) {
    if (stretch.work > room) {
      runs.push([]);
      room = workPerAction;
    }
    runs.at(-1)!.push(stretch);
    room -= stretch.work;
  }
  return runs;
}

interface HostGroup {
  readonly jobs: readonly Job[];
  /** These two are staged paths. */
  readonly answers: string;
  readonly runs: readonly { readonly stdout: string; readonly stretches: readonly { readonly job: number }[] }[];
}

function addGroup(
  bench: Workbench,
  compiler: Step,
  harness: Tool,
  subject: TestSubject,
  name: string,
  jobs: readonly Job[],
): HostGroup {
  const folder = digestOf(name).slice(0, 16);
  const calls = jobs.map(({ signature }, index) => callOf(signature, `entry${index}`));
  // A conversion builtin must see to the range itself, or a constant argument would make its result undefined.
  const saturates = subject.arithmetic.saturates && !jobs[0]!.signature.ruleName.startsWith("convert");
  const request = { ...surroundingsOf(subject), arithmetic: { ...subject.arithmetic, saturates }, calls };
  const { code: library, answers } = compiler.add(
    subject,
    name,
    folder,
    request,
    jobs.map(({ signature }) => signature),
  );
  const runs = runsOf(jobs).map((stretches, index) => {
    const list = bench.text(
      `${folder}/jobs${index}`,
      stretches.map(({ job, part }) => jobText(jobs[job]!, calls[job]!.entry, part)).join(""),
    );
    const stdout = `out/${folder}/tallies${index}`;
    const work = stretches.reduce((sum, { job, part }) => sum + workOf(jobs[job]!.inputs) / part.count, 0);
    bench.add({
      kind: "check",
      subject: name,
      tool: harness,
      cost: work / workPerSecond,
      stdout,
      args: ["test", list, library],
      inputs: [harness.command[0]!, list, library],
      outputs: [stdout],
    });
    return { stretches, stdout };
  });
  return { jobs, answers, runs };
}

async function outcomesOf(bench: Workbench, { jobs, runs, answers }: HostGroup): Promise<[Job, JobOutcome][]> {
  const parts = jobs.map((): Tally[] => []);
  for (const { stretches, stdout } of runs)
    readTallies((await bench.read(stdout)).toString()).forEach((tally, index) =>
      parts[stretches[index]!.job]!.push(tally),
    );
  return (await readAnswers(bench, answers)).map((answer, index) => [
    jobs[index]!,
    outcomeWithoutRun(answer) ?? {
      tally: mergeTallies(parts[index]!),
      delegatedTo: answer.delegatedTo,
      unlinked: answer.unlinked,
    },
  ]);
}

export function hostPlace(): Place {
  const { name: device, identity } = processor();
  return {
    name: "host",
    device,
    async run(bench, subject, jobs) {
      const [program, compiler] = await Promise.all([addHarness(bench), hostStep(bench)]);
      const harness: Tool = { name: "harness", command: [program], fingerprint: digestOf(identity) };
      const groups = [...groupsOf(jobs)].map(([name, members]) =>
        addGroup(bench, compiler, harness, subject, name, members),
      );
      await bench.make(groups.flatMap(({ runs }) => runs.map(({ stdout }) => stdout)));
      const outcomes = new Map<Job, JobOutcome>();
      for (const group of groups)
        for (const [job, outcome] of await outcomesOf(bench, group)) outcomes.set(job, outcome);
      return jobs.map((job) => outcomes.get(job)!);
    },
  };
}
