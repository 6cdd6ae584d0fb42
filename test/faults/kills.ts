// Kills a build, or one of its tools, at a random moment. Nothing may be damaged then, or stale or left over afterwards.
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import fc from "fast-check";
import { expect, vi } from "vitest";
import { clcforge } from "../support/cli.ts";
import { llvmPrefix } from "../support/llvm.ts";
import { scratch } from "../support/scratch.ts";
import { childrenOf, isRunning, kill } from "./processes.ts";
import * as project from "./project.ts";

const options = { llvm: llvmPrefix };
const before = { files: project.startingFiles, options };
const after = { files: { ...project.startingFiles, "include/common.h": project.common(2) }, options };

/** Plays until `count` kills have met a living process. */
export async function playKills(count: number, seed: number) {
  const [old, fresh] = [await project.coldLibrary(before), await project.coldLibrary(after)];
  const [root, outputDir, temporary] = [await project.checkout(after.files), scratch(), scratch()];
  const library = join(outputDir, "gpu.bc");
  const tally = { driver: 0, tool: 0, both: 0, leftScratch: 0 };
  const draws = fc.sample(fc.noBias(fc.nat(1000)), { seed, numRuns: count * 20 });
  // The moments span from the first sign of work to the end, as the last whole build took it.
  let span = 0;
  vi.stubEnv("TMPDIR", temporary);

  for (let kills = 0, round = 0; kills < count; round++) {
    const victim = (["driver", "tool", "both"] as const)[kills % 3]!;
    const cacheDir = await project.emptyCache(llvmPrefix);
    writeFileSync(library, old, "base64");
    const args = ["build", root, "-o", outputDir, "--llvm", llvmPrefix, "--cache-dir", cacheDir, "--no-verify", "-j1"];
    const run = clcforge(args, { cwd: root });
    await Promise.race([run, new Promise((resolve) => run.stderr.once("data", resolve))]);
    const startedAt = Date.now();
    await Promise.race([run, round > 0 ? sleep((span * draws[round]!) / 1000) : run]);
    while (victim !== "driver" && isRunning(run.pid!) && childrenOf(run.pid!).length === 0) await sleep(2);
    const tools = childrenOf(run.pid!);
    const victims = { driver: [run.pid!], tool: tools, both: [run.pid!, ...tools] }[victim];
    const landed = victims.filter(kill).length > 0;
    const { exitCode, stderr } = await run;
    if (exitCode === 0) span = Date.now() - startedAt;
    if (landed) [kills, tally[victim]] = [kills + 1, tally[victim] + 1];

    expect(stderr).not.toContain("internal error");
    expect(exitCode === 0 ? [fresh] : [old, fresh]).toContain(readFileSync(library, "base64"));
    while (tools.some(isRunning)) await sleep(2);
    if (readdirSync(temporary).length > 0) tally.leftScratch++;
    expect((await project.libraryOf({ ...options, source: root, outputDir, cacheDir })).library).toBe(fresh);
    const partials = join(cacheDir, "v1/partial");
    expect([...readdirSync(temporary), ...(existsSync(partials) ? readdirSync(partials) : [])]).toEqual([]);
    expect(readdirSync(outputDir).filter((name) => name.includes("partial"))).toEqual([]);
    rmSync(cacheDir, { recursive: true });
  }
  vi.unstubAllEnvs();
  return tally;
}
