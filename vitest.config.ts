import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";
import { BaseSequencer, type TestSpecification } from "vitest/node";

const offline = {
  // Tests run real compilers, often on two shared cores: the limits only catch hangs.
  testTimeout: 600_000,
  hookTimeout: 600_000,
  // These tests need no network, and Node would spend up to a tenth of a second on those certificates at each start.
  env: { NODE_EXTRA_CA_CERTS: "" },
};

/** The second tier: these need no more than `npm test` installs, but take long. */
const long = ["test/{faults,remote,cmake-compat,docs}/*.test.ts", "test/**/*.long.test.ts"];

/** The tests on real trees that fit into CI. */
const sample = ["test/real/{debian,describe,mesa,values,remote-tls,report}.test.ts"];

/** Each of these takes about a minute or more. If it started last, the other cores would have nothing to do. */
const slowFile = /\/(real\/(mesa|debian)|lib-src\/targets|docs\/examples)\.test\.ts$/;

class SlowFilesFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    const rank = ({ moduleId }: TestSpecification): number => (slowFile.test(moduleId) ? 0 : 1);
    return (await super.sort(files)).sort((a, b) => rank(a) - rank(b));
  }
}

export default defineConfig({
  test: {
    // Tests mostly wait for one tool, so every core gets a file.
    maxWorkers: availableParallelism(),
    sequence: { sequencer: SlowFilesFirst },
    globalSetup: "test/support/seed.ts",
    projects: [
      {
        test: {
          name: "core",
          include: ["test/**/*.test.ts"],
          exclude: ["test/{real,soak,gpu}/**", ...long],
          ...offline,
        },
      },
      { test: { name: "long", include: long, ...offline } },
      { test: { name: "sample", include: sample, ...offline } },
      { test: { name: "gpu", include: ["test/gpu/*.test.ts"], testTimeout: 3_600_000 } },
      { test: { name: "real", include: ["test/real/**/*.test.ts"], testTimeout: 3_600_000, hookTimeout: 3_600_000 } },
    ],
  },
});
