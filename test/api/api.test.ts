// The API as a program uses it: in a process of its own, so that a stray print or exit shows.
import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { project } from "../delivery/project.ts";
import { repository } from "../support/cli.ts";
import { llvmPrefix } from "../support/llvm.ts";

/** `body` returns its answer, which must be all that the process prints. */
async function run(body: string, files = {}) {
  const options = { llvm: llvmPrefix, cacheDir: "cache", targets: ["clspv"] };
  const script = `import * as clcforge from "clcforge";
    const options = ${JSON.stringify(options)};
    console.log(JSON.stringify(await (async () => { ${body} })()));`;
  const cwd = project({ ...files, "main.mjs": script });
  mkdirSync(join(cwd, "node_modules"));
  symlinkSync(repository, join(cwd, "node_modules/clcforge"));
  const { stdout, stderr } = await execa(process.execPath, ["main.mjs"], { cwd });
  expect(stderr).toBe("");
  return { answer: JSON.parse(stdout), cwd };
}

test("builds with events, installs and exports, and prints nothing", async () => {
  const { answer, cwd } = await run(`const events = new Set();
    const { outputs } = await clcforge.build({ ...options, onEvent: ({ type }) => events.add(type) });
    const { files } = await clcforge.install({ from: "build", prefix: "/usr", destdir: "stage", layouts: ["embed"] });
    const { path } = await clcforge.plan({ ...options, format: "ninja", outputDir: "plan" });
    return { events: [...events], built: outputs[0].path, files, path };`);
  expect(answer).toEqual({
    events: ["note", "planned", "started", "action", "library"],
    built: join(cwd, "build/clspv.bc"),
    files: [{ path: join(cwd, "stage/usr/include/builtins/clspv.h") }],
    path: join(cwd, "plan/build.ninja"),
  });
});

test("rejects with typed errors, and the process lives on", async () => {
  const { answer } = await run(
    `const input = await clcforge.build({ ...options, targets: ["none"] }).catch((error) => error);
    const failed = await clcforge.build(options).catch((error) => error);
    return [input instanceof clcforge.InputError, failed instanceof clcforge.BuildFailedError, failed.failures[0].diagnostics];`,
    { "lib/twice.cl": "?" },
  );
  expect(answer).toEqual([true, true, expect.stringMatching(/twice\.cl:1:1: error/)]);
});

test("a signal stops a build, and the next one completes", async () => {
  const { answer } = await run(`const control = new AbortController();
    const onEvent = ({ type }) => type === "started" && control.abort();
    const error = await clcforge.build({ ...options, signal: control.signal, onEvent }).catch((error) => error);
    return [error instanceof clcforge.InterruptedError, (await clcforge.build(options)).outputs.length];`);
  expect(answer).toEqual([true, 1]);
});

test("every option is validated, also where an earlier answer could be repeated", async () => {
  const { answer } = await run(`for (let round = 0; round < 3; round++) await clcforge.build(options);
    const refusals = [
      () => clcforge.build({ ...options, output: "x" }),
      () => clcforge.build({ ...options, jobs: 0 }),
      () => clcforge.build({ ...options, onEvnet() {} }),
      () => clcforge.build({ ...options, targets: "clspv" }),
      () => clcforge.verify({ ...options, inlining: "allways" }),
      () => clcforge.install({ from: "build" }),
      () => clcforge.inspect("build/clspv.bc", { filters: [] }),
      () => clcforge.diff("build/clspv.bc"),
      () => clcforge.pruneCache({ maxsize: 0 }),
      () => clcforge.build({ ...options, json: true }),
      () => clcforge.listTargets({ ...options, jobs: 1, llvm: 19 }).then(() => "taken"),
    ];
    const said = [];
    for (const call of refusals) said.push(await (async () => call())().catch((error) => error instanceof clcforge.InputError && error.message));
    return said;`);
  expect(answer).toEqual([
    "unknown option 'output', did you mean 'outputDir'?",
    "jobs: expected a whole number from 1",
    "unknown option 'onEvnet', did you mean 'onEvent'?",
    "targets: expected a list",
    expect.stringMatching(/^inlining: expected 'always'/),
    "prefix: missing; expected a string",
    "unknown option 'filters', did you mean 'filter'?",
    "second: expected a path",
    "unknown option 'maxsize', did you mean 'maxSize'?",
    expect.stringContaining("unknown option 'json'"),
    "taken",
  ]);
});
