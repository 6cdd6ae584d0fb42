// The long runs of docs/contributing/long-runs.md.
import { join } from "node:path";
import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    root: join(import.meta.dirname, "../.."),
    include: ["test/soak/*.test.ts"],
    globalSetup: "test/support/seed.ts",
    testTimeout: 0,
    hookTimeout: 0,
    disableConsoleIntercept: true,
    // Runaway memory ends the run.
    execArgv: ["--max-old-space-size=512"],
  },
});
