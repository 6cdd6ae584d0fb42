import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";

// Tests run real compilers, often on two shared cores: the limits only catch hangs.
const limits = { testTimeout: 600_000, hookTimeout: 600_000 };

/** The second tier: these need no more than `npm test` installs, but take long. */
const long = ["test/{faults,remote,cmake-compat,docs}/*.test.ts", "test/**/*.long.test.ts"];

/** The tests on real trees that fit into CI. */
const sample = ["test/real/{debian,describe,mesa,values,remote-tls,runner,marker,report,installed}.test.ts"];

export default defineConfig({
  test: {
    // Tests mostly wait for one tool, so every core gets a file.
    maxWorkers: availableParallelism(),
    globalSetup: "test/support/seed.ts",
    projects: [
      {
        test: {
          name: "core",
          include: ["test/**/*.test.ts"],
          exclude: ["test/{real,soak,gpu}/**", ...long],
          ...limits,
        },
      },
      { test: { name: "long", include: long, ...limits } },
      { test: { name: "sample", include: sample, ...limits } },
      { test: { name: "gpu", include: ["test/gpu/*.test.ts"], testTimeout: 3_600_000 } },
      { test: { name: "real", include: ["test/real/**/*.test.ts"], testTimeout: 3_600_000, hookTimeout: 3_600_000 } },
    ],
  },
});
