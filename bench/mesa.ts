// The bundled library in Mesa, beside libclc: the speed of its math, and what it costs each program at the start.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import type { BenchResult } from "../cli/index.ts";
import { llvm } from "../test/support/real.ts";
import { releaseArgs } from "../test/support/upstream.ts";
import type { Settings } from "./libclc.ts";
import { builtLibrary, jsonOf, median, newFolder, repeat, repeated, type Times, timesOf } from "./measure.ts";
import type { Result } from "./report.ts";
import { timedSignatures } from "./timed-functions.ts";

/** A program that runs its arguments with another Mesa than this machine's, as in a container. */
const inMesa = process.env.CLCFORGE_MESA_COMMAND ? [process.env.CLCFORGE_MESA_COMMAND] : [];

const spirv64Of = (release: number, source?: string): Promise<string> =>
  builtLibrary([...releaseArgs(release, source), "-t", "spirv64"]);

async function kitFor(library: string, ...args: string[]): Promise<string> {
  const kit = newFolder();
  await jsonOf(["bench", library, "--llvm", llvm(22), "--on", "mesa", "--kit", kit, ...args]);
  return kit;
}

/** Gives the most memory that the run held, in megabytes. */
async function runKit(kit: string): Promise<number> {
  const peak = join(kit, "peak");
  await execa("time", ["-f", "%M", "-o", peak, ...inMesa, join(kit, "run"), join(kit, "results")]);
  return (Number(readFileSync(peak, "utf8")) * 1024) / 1e6;
}

/** A kit with no kernels only has Mesa make its device, for which Mesa reads the whole library. */
async function starter(library: string): Promise<() => Promise<Times & { megabytes: number }>> {
  const kit = await kitFor(library, "--filter", "exp(float)");
  writeFileSync(join(kit, "0-0.kernels"), "");
  return async () => {
    let megabytes = 0;
    const { cpuSeconds } = await timesOf(async () => (megabytes = await runKit(kit)));
    return { seconds: cpuSeconds, cpuSeconds, megabytes };
  };
}

export async function* mesa({ runs }: Settings): AsyncGenerator<Result> {
  const bundled = await spirv64Of(22, "--bundled");
  const kit = await kitFor(
    bundled,
    "--against",
    await spirv64Of(19),
    ...repeated("--filter", timedSignatures("float")),
  );
  await runKit(kit);
  const result = await jsonOf<BenchResult>(["bench", "--results", join(kit, "results")]);
  writeFileSync("build/bench/mesa.json", JSON.stringify(result, null, 2));
  yield {
    what: `Float math on ${result.place.device}, times as fast as libclc 19`,
    value: (1 / result.means!.float!).toFixed(2),
  };

  const [startOurs, startPeer] = [await starter(bundled), await starter(await spirv64Of(22))];
  const rounds = await repeat(runs, async () => ({ ours: await startOurs(), peer: await startPeer() }));
  const [ours, peer] = [rounds.map((round) => round.ours), rounds.map((round) => round.peer)];
  yield { work: "CPU time until that Mesa has a device, against libclc 22", ours, peer, minor: true };
  const memory = (starts: typeof ours): string => `${Math.round(median(starts.map(({ megabytes }) => megabytes)))} MB`;
  yield {
    what: "Its peak memory then, with the bundled library and with 22",
    value: `${memory(ours)}, ${memory(peer)}`,
  };
}
