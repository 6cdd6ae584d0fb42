// Runs a project's compiles through the fast runner and as plain commands, and says where they disagree.
import { readFileSync, realpathSync } from "node:fs";
import { vi } from "vitest";
import { openWorkspace, planIn } from "../../cli/builder/open-workspace.ts";
import type { BuildOptions } from "../../cli/builder/options.ts";
import { ClangRunner } from "../../cli/clang/clang-runner.ts";
import { PrecompiledHeaders } from "../../cli/clang/precompiled.ts";
import { PlainRunner } from "../../cli/engine/runner.ts";
import { Scheduler } from "../../cli/engine/scheduler.ts";
import { Staging } from "../../cli/engine/staging.ts";
import { scratch, seededCache } from "./scratch.ts";

/** Only for the toolchain's fingerprints: the runners are driven without the engine. */
const cacheDir = seededCache();

export async function compareRunners(request: BuildOptions, mayFail = false) {
  const options = { ...request, cacheDir, outputDir: scratch(), verify: false };
  const workspace = await openWorkspace(options);
  const { graph } = await planIn(workspace, options);
  const compiles = [...graph.producers.values()].filter(
    ({ frontend, inputs }) => frontend && !inputs.some((path) => graph.producers.has(path)),
  );

  const runWith = async (makeRunner) => {
    const staging = new Staging(graph.mounts);
    try {
      for (const [path, text] of graph.texts) staging.write(path, text);
      const scheduler = new Scheduler(
        makeRunner({ staging, limits: {} }),
        { slots: request.jobs ?? 2, memory: Infinity },
        () => {},
      );
      const outcomes = await Promise.all(compiles.map((action) => scheduler.submit(action, action.cost)));
      const results = outcomes.map(({ output, failure, included }, index) => {
        if (failure) return `failed: ${output}`;
        const { outputs, subject } = compiles[index];
        const headers = new Set(
          [subject, ...included].map((path) =>
            realpathSync.native(path.startsWith("/") ? path : `${staging.root}/${path}`).replace(staging.root, ""),
          ),
        );
        return JSON.stringify([readFileSync(staging.place(outputs[0]), "hex"), output, [...headers].sort()]);
      });
      return { results, processes: new Set(outcomes.map(({ run }) => run)).size };
    } finally {
      staging.remove();
    }
  };
  const plain = await runWith((context) => new PlainRunner(context));
  const asked = vi.spyOn(PrecompiledHeaders.prototype, "for");
  const fast = await runWith((context) => new ClangRunner(context, workspace.view));
  // In how many processes a precompiled header was used.
  const precompiled = asked.mock.settledResults.filter(({ value }) => value).length;
  asked.mockRestore();
  const different = compiles
    .filter((_, index) => plain.results[index] !== fast.results[index])
    .map(({ subject }) => subject);
  const failures = plain.results.filter((result) => result.startsWith("failed"));
  if (failures.length > 0 && !mayFail) throw new Error(failures[0]);
  return { objects: compiles.length, different, processes: fast.processes, precompiled };
}
