// The fast runner against one plain command for each source, on real trees.
import { expect, test } from "vitest";
import { compareRunners } from "../support/runners.ts";
import { releaseArgs } from "../support/upstream.ts";

const runnerCells: [number, string][] = process.env.CLCFORGE_FULL_MATRIX
  ? [15, 19, 22, 23].flatMap((release) =>
      ["clspv", "spirv64", "amdgcn"].map((target): [number, string] => [release, target]),
    )
  : [[19, "clspv"]];
test.each(runnerCells)(
  "the fast runner gives the plain commands' objects for libclc %i's %s",
  async (release, target) => {
    const [source, , prefix, , llvmSpirv] = releaseArgs(release);
    const { objects, different, processes, precompiled } = await compareRunners({
      source,
      llvm: prefix,
      llvmSpirv,
      targets: [target],
    });
    expect(different).toEqual([]);
    // A third of 15's few clspv sources are large or have compound constants, which run alone before LLVM 21.
    const processesPerObject = release === 15 && target === "clspv" ? 0.55 : 0.5;
    expect(processes).toBeLessThan(objects * processesPerObject);
    expect(precompiled).toBeGreaterThan(0);
  },
);
