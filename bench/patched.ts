// What a patch to a tree's CMake costs: asking CMake once, and every later build that has nothing to do.
import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { configureUpstream, releaseArgs } from "../test/support/upstream.ts";
import type { Settings } from "./libclc.ts";
import { clcforgePath, measure, newFolder, repeat, type Times, timesOf } from "./measure.ts";
import type { Race } from "./report.ts";
import { copyOf, havingRun, Site } from "./site.ts";

async function race(work: string, runs: number, peer: () => Promise<Times>, ours: () => Promise<Times>): Promise<Race> {
  const pairs = await repeat(runs, async () => [await peer(), await ours()] as const);
  return { work, peer: pairs.map(([first]) => first), ours: pairs.map(([, second]) => second), minor: true };
}

export async function* patched({ runs }: Settings): AsyncGenerator<Race> {
  const source = copyOf(22);
  appendFileSync(join(source, "CMakeLists.txt"), "set( ACME ON )\n");
  for (const target of ["spirv64-mesa3d-", "all"]) {
    yield await race(
      `\`describe -t ${target}\` of a patched 22, against its CMake's configure`,
      runs,
      () => timesOf(() => configureUpstream(22, target, newFolder(), [], source)),
      () => measure(clcforgePath, ["describe", ...releaseArgs(22, source), "-t", target, "--cache-dir", newFolder()]),
    );
  }
  const sites = [new Site(22, "spirv64", copyOf(22)), new Site(22, "spirv64", source)] as const;
  // The second build reads the outputs back, and saves the stamps that later ones go by.
  for (const site of sites) await repeat(2, () => site.ours());
  const idle = (site: Site) => async (): Promise<Times> => havingRun("none", await measure(clcforgePath, site.args()));
  yield await race("Nothing to do on a patched 22, against a pristine one", 15, idle(sites[0]), idle(sites[1]));
}
