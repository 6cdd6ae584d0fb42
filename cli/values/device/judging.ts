// Has MPFR judge what a device sent back.
import { digestOf } from "../../support/digest.ts";
import { BuildError } from "../../support/errors.ts";
import { addHarness } from "../harness.ts";
import { outcomeWithoutRun } from "../ir/request.ts";
import type { Job } from "../job.ts";
import type { JobOutcome, Workbench } from "../place.ts";
import { readTallies, type Tally } from "../tally.ts";
import type { DeviceResults, UnitResults } from "./results-file.ts";
import { type AnsweredUnit, jobsText, runnableIn } from "./units.ts";

const mishap = /^(! \S+ \S+) (.*)$/m;

export function requireLoaded({ device, unloadable }: DeviceResults, library: string): void {
  if (unloadable === undefined) return;
  throw new BuildError(
    `${device} cannot load '${library}': ${unloadable}; 'clcforge verify' of the file with --layout mesa may name the cause`,
  );
}

function outcomeOf(tally: Tally, records: string, delegatedTo?: readonly string[]): JobOutcome {
  if (tally.wrong > 0 && tally.faults.length === 0)
    return {
      notRun: "the screen found too many values wrong to send them all, and MPFR found those that it sent right",
    };
  const cause = mishap.exec(records)?.[2] || undefined;
  return { tally: { ...tally, faults: tally.faults.map((fault) => ({ ...fault, cause })) }, delegatedTo };
}

/** `results` has an entry for each unit that has something to run. One outcome for each job, in order. */
export async function judgeUnits(
  bench: Workbench,
  units: readonly AnsweredUnit[],
  results: ReadonlyMap<AnsweredUnit, UnitResults>,
  jobs: readonly Job[],
  keptByDevice: number,
): Promise<JobOutcome[]> {
  const program = await addHarness(bench);
  const tool = { name: "harness", command: [program], fingerprint: digestOf("judge") };
  const outcomes = new Map<Job, JobOutcome>();
  for (const unit of units)
    unit.answers.forEach((answer, position) =>
      outcomes.set(
        unit.jobs[position]!,
        outcomeWithoutRun(answer) ?? { notRun: `the driver refuses it (${results.get(unit)!.refusal?.trim()})` },
      ),
    );
  const judgements = [...results].flatMap(([unit, { jobs: byIndex }]) => {
    const done = runnableIn(unit).flatMap((position, index) => {
      const result = byIndex.get(index);
      if (result?.kind === "unsupported") outcomes.set(unit.jobs[position]!, { notRun: result.text });
      if (result?.kind === "unlinked")
        outcomes.set(unit.jobs[position]!, { unfit: { kind: "link", cause: result.text } });
      return result?.kind === "job" ? { position, records: result.text } : [];
    });
    if (done.length === 0) return [];
    const positions = done.map(({ position }) => position);
    const list = bench.text(
      `${unit.folder}/judged`,
      jobsText({ ...unit, jobs: unit.jobs.map((job) => ({ ...job, keptByDevice })) }, positions),
    );
    const text = done.map(({ records }) => records.replace(mishap, "$1")).join("");
    const inputs = [list, bench.text(`${unit.folder}/records`, text)];
    const stdout = `out/${unit.folder}/tallies`;
    bench.add({
      kind: "check",
      subject: unit.name,
      tool,
      cost: text.length / 1e6,
      stdout,
      args: ["judge", ...inputs],
      inputs: [program, ...inputs],
      outputs: [stdout],
    });
    return { unit, done, stdout };
  });
  await bench.make(judgements.map(({ stdout }) => stdout));
  for (const { unit, done, stdout } of judgements)
    readTallies((await bench.read(stdout)).toString()).forEach((tally, index) => {
      const { position, records } = done[index]!;
      outcomes.set(unit.jobs[position]!, outcomeOf(tally, records, unit.answers[position]!.delegatedTo));
    });
  return jobs.map((job) => outcomes.get(job)!);
}
