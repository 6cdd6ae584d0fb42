// What stops a command by default, what --strict adds, and how a user accepts a finding.
import { existsSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { execaSync } from "execa";
import { expect, test } from "vitest";
import { manifestOf } from "../delivery/project.ts";
import { clcforge } from "../support/cli.ts";
import { llvmPrefix, translator } from "../support/llvm.ts";
import { baseTarget, buildOf, builtin, project, projectWith, tryBuild } from "../support/project.ts";
import { scratch } from "../support/scratch.ts";

const lost = (name: string) => ({ "lib/b.cl": `int ${name}(int);\n${builtin("b", `${name}(x)`)}` });

test("an error shows the name that accepts it, and the manifest records that", async () => {
  const root = project({}, lost("__lost"));
  const { exitCode, stderr } = await tryBuild(root);
  expect([exitCode, stderr]).toEqual([1, expect.stringContaining("pass --accept unresolved:__lost\n")]);
  expect((await tryBuild(root, "--accept", "unresolved:__other")).exitCode).toBe(1);
  for (const name of ["unresolved:__lost", "unresolved:__l*", "unresolved"]) {
    const accepted = await buildOf(root, "--strict", "--accept", name);
    expect(accepted.stderr).toContain("accepted: 'one.bc': nothing defines '__lost'");
    expect(manifestOf(accepted.out).libraries[0].accepted).toEqual([name]);
  }
});

test("a description accepts a finding for build, verify and a later install", async () => {
  const layouts = { whole: { libraries: [{ to: "{prefix}/{file}" }], needs: [{ imports: [] }] } };
  const root = project({ accept: ["unresolved:__lost"], install: { layouts } }, lost("__lost"));
  const { out } = await buildOf(root);
  expect((await clcforge(["verify", root, "-o", out, "--llvm", llvmPrefix])).exitCode).toBe(0);
  const { exitCode, stderr } = await clcforge(["install", "--from", out, "--prefix", scratch(), "--layout", "whole"]);
  expect([exitCode, stderr]).toEqual([0, expect.stringContaining("accepted: the layout 'whole' does not fit")]);
});

test("a misspelt finding is refused, as an option and in a description", async () => {
  expect((await tryBuild(project(), "--accept", "unresloved:x")).stderr).toMatch(
    /no finding 'unresloved'.*'unresolved'/,
  );
  expect((await tryBuild(project({ accept: ["unlsted"] }))).stderr).toMatch(
    /clcforge.json:\d+: .*no finding 'unlsted'/,
  );
});

test.each([
  ["unlisted:lib/c.cl", () => project({}, { "lib/c.cl": builtin("c") })],
  ["noEffect", () => projectWith({ perFile: { "nowhere/*.cl": { flags: ["-DX"] } } })],
  [
    "noTriple:one",
    () => project({ targets: { one: { sources: { files: ["f.cl"] } } } }, { "f.cl": "int f(void) { return 1; }" }),
  ],
  ["unresolved:__known", () => projectWith({ checks: { knownDefects: { unresolved: ["__known"] } } }, lost("__known"))],
])("the warning %s is an error under --strict, and then nothing is delivered", async (name, make) => {
  const [root, out] = [make(), scratch()];
  expect((await buildOf(root)).stderr).toContain("warning: ");
  const { exitCode, stderr } = await tryBuild(root, "--strict", "-o", out);
  expect(stderr).toContain(`--accept ${name}`);
  expect([exitCode === 0, existsSync(join(out, "one.bc"))]).toEqual([false, false]);
  expect((await buildOf(root, "--strict", "--accept", name)).stderr).not.toContain("warning: ");
});

test("a cache that cannot be written is an error under --strict", async () => {
  const args = ["--cache-dir", "/dev/null/cache"];
  expect((await buildOf(project(), ...args)).stderr).toContain("warning: cannot write to the cache");
  expect(await tryBuild(project(), ...args, "--strict")).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining("--accept cache"),
  });
});

test("SPIR-V that nothing has validated is a warning, and an error under --strict", async () => {
  const one = { ...baseTarget, flags: { clang: ["-cl-no-stdinc"] }, steps: ["spirv"] };
  const PATH = scratch();
  for (const name of ["prlimit", "flock"]) symlinkSync(execaSync("which", [name]).stdout, join(PATH, name));
  const args = ["build", project({ families: {}, targets: { one } }), "--llvm", llvmPrefix, "--llvm-spirv", translator];
  expect(await clcforge(args, { env: { PATH } })).toMatchObject({
    exitCode: 0,
    stderr: expect.stringContaining("warning: 'one.spv': spirv-val is not installed"),
  });
  expect(await clcforge([...args, "--strict"], { env: { PATH } })).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining("--accept unvalidated"),
  });
});

test("advisory checks only warn of what rests on a list of names, and never of a missing helper", async () => {
  const checks = { advisory: true, helpers: ["__clc_*"] };
  expect((await buildOf(projectWith({ checks }, lost("__from_the_driver")))).stderr).toContain("warning: ");
  expect((await tryBuild(projectWith({ checks }, lost("__clc_lost")))).exitCode).toBe(1);
  expect((await tryBuild(projectWith({ checks: { ...checks, pointerBits: 32 } }))).exitCode).toBe(1);
});
