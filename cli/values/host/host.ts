// The place that is this machine. For each group of jobs: link its builtins, move them to the host, run the harness.
import { readFileSync } from "node:fs";
import { machine } from "node:os";
import type { Tool } from "../../engine/action.ts";
import { digestOf } from "../../support/digest.ts";
import { packageRoot } from "../../support/package-root.ts";
import { groupsOf } from "../groups.ts";
import { addHarness } from "../harness.ts";
import { addLinked, callOf } from "../ir/linking.ts";
import type { RetargetRequest, Runnability } from "../ir/request.ts";
import { standInsFor } from "../ir/stand-ins.ts";
import { type Job, jobText, type Part, workOf } from "../job.ts";
import type { JobOutcome, Place, TestSubject, Workbench } from "../place.ts";
import { mergeTallies, readTallies, type Tally } from "../tally.ts";

const stepFile = `${packageRoot}/dist/host-step.js`;

/** Only the code generator runs: an optimiser knows some builtins by name, and would test itself in their place. */
const codegenFlags = [
  machine() === "x86_64" ? "-march=native" : "-mcpu=native",
  "-O1",
  "-Xclang",
  "-disable-llvm-passes",
  "-fPIC",
  "-Wno-override-module",
  "-shared",
  "-nostdlib",
  "-Wl,-z,defs",
];

/** LLVM leaves a conversion to an integer undefined where it does not fit, and math functions count on these. */
const saturating = ["amdgcn", "nvptx", "nvptx64"];

/** A job with more work than this is run in parts of this much. */
const workPerAction = 2 ** 27;
const workPerSecond = 1e7;

function processor(): { readonly name: string; readonly features: string } {
  const text = readFileSync("/proc/cpuinfo", "utf8").split("\n\n")[0]!;
  const field = (names: string): string => (text.match(new RegExp(`(?<=^(?:${names})\\s*: ).*`, "gm")) ?? []).join(" ");
  return {
    name: field("model name") || machine(),
    features: field("cpu family|model|flags|Features|CPU implementer|CPU part"),
  };
}

/** The stretches of jobs that each run of the harness takes. */
function runsOf(jobs: readonly Job[]): { job: number; part: Part }[][] {
  const stretches = jobs.flatMap((job, position) => {
    const count = Math.min(4096, Math.ceil(workOf(job) / workPerAction));
    return Array.from({ length: count }, (_, index) => ({
      job: position,
      part: { index, count },
      work: workOf(job) / count,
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

interface Tools {
  readonly link: Tool;
  readonly step: Tool;
  readonly harness: Tool;
}

async function toolsFor(bench: Workbench, features: string): Promise<Tools> {
  const { toolchain } = bench;
  const [program, link, disassembler, clang] = await Promise.all([
    addHarness(bench),
    toolchain.tool("llvm-link"),
    toolchain.tool("llvm-dis"),
    toolchain.tool("clang"),
  ]);
  const keyed = [toolchain.prober.view.digest(stepFile), disassembler.fingerprint, clang.fingerprint, features];
  const command = [process.execPath, stepFile, disassembler.command[0], clang.command[0]];
  return {
    link,
    step: { name: "clcforge-host-step", command, fingerprint: digestOf(keyed.join()) },
    harness: { name: "harness", command: [program], fingerprint: digestOf(features) },
  };
}

function addGroup(
  bench: Workbench,
  tools: Tools,
  subject: TestSubject,
  name: string,
  jobs: readonly Job[],
  common: Omit<RetargetRequest, "calls">,
): HostGroup {
  const folder = digestOf(name).slice(0, 16);
  const [library, answers] = [`out/${folder}/builtins.so`, `out/${folder}/answers.json`];
  const linked = addLinked(bench, tools.link, subject, name, folder, jobs);
  const calls = jobs.map(callOf);
  // A conversion builtin must see to the range itself, or a constant argument would make its result undefined.
  const saturates = common.saturates && !jobs[0]!.signature.ruleName.startsWith("convert");
  const request = bench.text(
    `${folder}/request.json`,
    JSON.stringify({ ...common, saturates, calls } satisfies RetargetRequest),
  );
  bench.add({
    kind: "compile",
    subject: name,
    tool: tools.step,
    cost: 0.2 + jobs.length / 200,
    args: [request, linked, library, answers, ...codegenFlags],
    inputs: [request, linked],
    outputs: [library, answers],
  });
  const runs = runsOf(jobs).map((stretches, index) => {
    const list = bench.text(
      `${folder}/jobs${index}`,
      stretches.map(({ job, part }) => jobText(jobs[job]!, calls[job]!.entry, part)).join(""),
    );
    const stdout = `out/${folder}/tallies${index}`;
    const work = stretches.reduce((sum, { job, part }) => sum + workOf(jobs[job]!) / part.count, 0);
    bench.add({
      kind: "check",
      subject: name,
      tool: tools.harness,
      cost: work / workPerSecond,
      stdout,
      args: ["test", list, library],
      inputs: [tools.harness.command[0]!, list, library],
      outputs: [stdout],
    });
    return { stretches, stdout };
  });
  return { jobs, answers, runs };
}

export function hostPlace(): Place {
  const { name: device, features } = processor();
  return {
    name: "host",
    device,
    async run(bench, subject, jobs) {
      const tools = await toolsFor(bench, `${device} ${features}`);
      const architecture = subject.bitcode.file.modules[0]!.triple?.split("-")[0] ?? "";
      const [isNative, saturates] = [architecture === machine(), saturating.includes(architecture)];
      const common = {
        standIns: standInsFor(subject.bitcode.file.imports),
        constants: subject.constants,
        isNative,
        saturates,
      };
      const groups = [...groupsOf(jobs)].map(([name, members]) =>
        addGroup(bench, tools, subject, name, members, common),
      );
      await bench.make(groups.flatMap(({ runs }) => runs.map(({ stdout }) => stdout)));
      const outcomes = new Map<Job, JobOutcome>();
      for (const group of groups) {
        const parts = group.jobs.map((): Tally[] => []);
        for (const { stretches, stdout } of group.runs)
          readTallies((await bench.read(stdout)).toString()).forEach((tally, index) =>
            parts[stretches[index]!.job]!.push(tally),
          );
        (JSON.parse((await bench.read(group.answers)).toString()) as Runnability[]).forEach(
          ({ notRun, delegatedTo }, index) =>
            outcomes.set(
              group.jobs[index]!,
              notRun === undefined ? { tally: mergeTallies(parts[index]!), delegatedTo } : { notRun },
            ),
        );
      }
      return jobs.map((job) => outcomes.get(job)!);
    },
  };
}
