// Tools that misbehave, and builds that are interrupted.
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { clcforge } from "../support/cli.ts";
import { scratch } from "../support/scratch.ts";
import { isRunning, kill } from "./processes.ts";
import { api, coldWith, generatedBy, workplace } from "./project.ts";

const whole = "echo 'int first(void) { return 1; }'; echo 'int second(void) { return 2; }'";
const half = "echo 'int first(void) { return 1; }'";
const patiently = { timeout: 60_000 };

test.each([
  ["hangs", `${half}; sleep 600`, "was stopped after 1 s; --time-limit allows more"],
  ["crashes", `${half}; kill -SEGV $$`, "was killed by SIGSEGV"],
  ["dies halfway", `${half}; exit 3`, "exited with status 3"],
  ["floods its diagnostics", `${half}; yes >&2`, "was stopped for flooding its output"],
  ["floods its result", "head -c 300M /dev/zero", "was stopped for flooding its output"],
  ["exits 0 without writing", "true", "exited with status 0 but wrote nothing"],
])("a tool that %s fails the build, and nothing of it is delivered or cached", async (how, fault, failure) => {
  // The switch is no input, so the second run has the first one's key.
  const healed = join(scratch(), "healed");
  const place = await workplace(generatedBy(`if [ -e ${healed} ]; then ${whole}; else ${fault}; fi`));
  const { source, llvm, cacheDir, outputDir } = place;
  const failed = api.build({ source, llvm, cacheDir, outputDir, timeLimit: how === "hangs" ? 1 : 600 });
  await expect(failed).rejects.toMatchObject({
    exitCode: 1,
    failures: [{ failure: expect.stringContaining(failure) }],
  });
  expect(existsSync(place.library)).toBe(false);
  writeFileSync(healed, "");
  expect((await place.build()).library).toBe(await coldWith(generatedBy(whole)));
});

test("a slow generator's file is not read before it is whole, however many jobs run", async () => {
  const slow = `exec >$1; ${half}; sleep 0.3; echo 'int second(void) { return 2; }'`;
  const place = await workplace(generatedBy(slow, { run: ["sh", "{src}/make.sh", "{output}"], stdout: false }));
  const ir = (library: string) => Buffer.from(library, "base64").toString("latin1");
  expect(ir((await place.build({ jobs: 16 })).library)).toContain("firstsecond");
});

test.each(["SIGINT", "SIGTERM", "SIGHUP"] as const)("%s leaves no process and no scratch behind", async (signal) => {
  const [pids, TMPDIR] = [join(scratch(), "pids"), scratch()];
  const place = await workplace(generatedBy(`trap '' INT TERM HUP; sleep 600 & echo $$ $! >${pids}; wait`));
  const run = clcforge(place.args, { env: { TMPDIR } });
  await vi.waitFor(() => expect(readFileSync(pids, "utf8")).toMatch(/\n/), patiently);
  const started = readFileSync(pids, "utf8").trim().split(" ").map(Number);
  try {
    process.kill(run.pid!, signal);
    await vi.waitFor(() => expect([run.pid!, ...started].filter(isRunning)).toEqual([]), patiently);
    expect(await run).toMatchObject({ exitCode: 130, stderr: expect.stringContaining("interrupted") });
    expect(readdirSync(TMPDIR)).toEqual([]);
  } finally {
    started.forEach(kill);
  }
});
