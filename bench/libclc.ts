// Cold and cached builds beside upstream's CMake + Ninja, on real trees. Upstream's configure step is never counted.
import { statSync } from "node:fs";
import { join } from "node:path";
import { llvm } from "../test/support/real.ts";
import { RemoteWorker } from "../test/support/remote-worker.ts";
import { bareCompileSeconds, leastFetch, limitOf } from "./limit.ts";
import {
  clcforgePath,
  measure,
  measureClcforge,
  type Measurement,
  median,
  repeat,
  type Times,
  timesOf,
} from "./measure.ts";
import type { Race, Result } from "./report.ts";
import { copyOf, criticalPathOf, havingRun, resultOf, secondsOf, Site, type Traced } from "./site.ts";

export interface Settings {
  readonly runs: number;
  readonly longRuns: number;
  readonly limits: boolean;
}

function coldRace(work: string, peer: readonly Measurement[], ours: readonly Traced[], bare: number | undefined): Race {
  return {
    work,
    peer,
    ours,
    limit: bare && median(ours.map(({ spans }) => limitOf(bare, spans))),
    criticalPath: criticalPathOf(ours),
  };
}

/** A row for each of `modes`, which are clcforge's further options, against the same runs of upstream's. */
export async function* cold(
  release: number,
  target: string,
  { runs, limits }: Settings,
  modes: string[][] = [[]],
): AsyncGenerator<Race> {
  const rounds = await repeat(runs, async () => {
    const sites = modes.map(() => new Site(release, target));
    const peer = await sites[0]!.upstream();
    const ours = await repeat(modes.length, (mode) => sites[mode]!.traced(...modes[mode]!));
    for (const site of sites) site.remove();
    return { peer, ours };
  });
  const bare = limits ? await bareCompileSeconds(new Site(release, target)) : undefined;
  for (const [index, mode] of modes.entries()) {
    const work = [`libclc ${release}`, target, "cold", ...mode.map((option) => `\`${option}\``)].join(", ");
    yield coldRace(
      work,
      rounds.map(({ peer }) => peer),
      rounds.map(({ ours }) => ours[index]!),
      bare,
    );
  }
}

const percent = (share: number): string => `${(share * 100).toFixed(1)}%`;
const medianSeconds = (list: readonly Times[]): number => median(list.map(({ seconds }) => seconds));

export async function* allTargets({ longRuns, runs, limits }: Settings): AsyncGenerator<Result> {
  const colds = await repeat(longRuns, async () => {
    const site = new Site(19, "all");
    return { site, peer: await site.upstream(), ours: await site.traced() };
  });
  const peer = colds.map((each) => each.peer);
  const { site, ours } = colds.at(-1)!;
  const bare = limits ? await bareCompileSeconds(site) : undefined;
  yield coldRace(
    "libclc 19, all targets, cold",
    peer,
    colds.map((each) => each.ours),
    bare,
  );
  yield {
    what: "The driver's share of that build's CPU time",
    value: percent(ours.driverCpuSeconds / ours.cpuSeconds),
  };
  const checks = ours.spans.filter(({ cat }) => cat === "check");
  yield { what: "The checks' share of its tools' time", value: percent(secondsOf(checks) / secondsOf(ours.spans)) };
  yield { what: "The driver's peak memory in it", value: `${Math.round(ours.driverMegabytes)} MB` };

  const warm = await repeat(runs, async () =>
    havingRun("none", await new Site(19, "all", copyOf(19)).ours("--cache-dir", site.cache)),
  );

  // The first of these reads the outputs back, and saves the stamps that the later ones go by.
  const idle = await repeat(12, async () => [
    await measure(process.execPath, ["-e", "0"]),
    havingRun("none", await measure(process.execPath, [clcforgePath, ...site.args()])),
  ]);
  const [node, nothing] = [idle.slice(2).map((pair) => pair[0]!), idle.slice(2).map((pair) => pair[1]!)];
  const libraries = resultOf(ours).outputs.map(({ path }) => path);
  const fetching = await repeat(runs, () => timesOf(() => leastFetch(site.source, libraries)));
  const limit = medianSeconds(node) + medianSeconds(fetching);
  yield { work: "libclc 19, all targets, new checkout, warm cache", peer, ours: warm, limit };
  yield {
    work: "libclc 19, all targets, nothing to do",
    peer: await repeat(runs, () => site.upstream()),
    ours: nothing,
  };
  yield {
    what: "Nothing to do, in times `node -e 0`",
    value: (medianSeconds(nothing) / medianSeconds(node)).toFixed(2),
  };

  const [largest] = libraries.toSorted((a, b) => statSync(b).size - statSync(a).size);
  const inspections = await repeat(runs, () => measureClcforge(["inspect", largest!]));
  const dis = await repeat(runs, () => measure(join(llvm(19), "bin/llvm-dis"), [largest!, "-o", "/dev/null"]));
  yield { work: "`inspect` of its largest library, against llvm-dis", peer: dis, ours: inspections, minor: true };
  yield { what: "Peak memory of that `inspect`", value: `${Math.round(inspections[0]!.driverMegabytes)} MB` };
}

export async function* remote({ runs }: Settings): AsyncGenerator<Result> {
  const site = new Site(19, "amdgcn");
  const peer = [await site.upstream()];
  const worker = await RemoteWorker.start();
  try {
    yield { work: "libclc 19, amdgcn, cold", peer, ours: [await site.ours()], minor: true };
    for (const url of [worker.grpc, worker.http!]) {
      await site.ours("--remote-cache", url);
      const ours = await repeat(runs, async () =>
        havingRun("none", await new Site(19, "amdgcn", copyOf(19)).ours("--remote-cache", url)),
      );
      yield { work: `libclc 19, amdgcn, new client, remote cache (${url.split(":")[0]})`, peer, ours };
    }
  } finally {
    await worker.stop();
  }
}
