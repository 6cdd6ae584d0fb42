import { createHash } from "node:crypto";
import { cpSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { describe, expect, test } from "vitest";
import { built, clcforge, clcforgePath } from "../support/cli.ts";
import { llvmMajor, llvmPrefix } from "../support/llvm.ts";
import { buildOf, builtin, project, projectWith, tryBuild } from "../support/project.ts";
import { scratch, seededCache, writeFiles } from "../support/scratch.ts";

const cold = () => ["--cache-dir", seededCache()];

test("--json gives the counts, and each output's path and SHA-256", async () => {
  const { actions, outputs, out, stderr } = await buildOf(project(), ...cold());
  const sha256 = createHash("sha256")
    .update(readFileSync(join(out, "one.bc")))
    .digest("hex");
  expect(actions).toMatchObject({ run: 5, cached: 0 });
  expect(outputs).toMatchObject([{ target: "one", path: join(out, "one.bc"), sha256 }]);
  expect(stderr).toContain(`with LLVM ${llvmMajor}.`);
});

describe("nothing runs again", () => {
  test("from inside the tree, with every default, nor for a copy elsewhere", async () => {
    const cwd = projectWith({ sources: { folders: [], files: ["**/*.cl"] } });
    const options = { env: { CLCFORGE_CACHE_DIR: scratch() } };
    const runs = async (folder: string) =>
      JSON.parse((await clcforge(["build", "--json"], { ...options, cwd: folder })).stdout).actions.run;
    expect([await runs(cwd), await runs(cwd), await runs(cwd), await runs(cwd)]).toEqual([5, 0, 0, 0]);
    const copy = scratch();
    cpSync(cwd, copy, { recursive: true });
    expect(await runs(copy)).toBe(0);
  });

  test("after a compile whose object is unchanged", async () => {
    const folder = project();
    await buildOf(folder);
    writeFiles(folder, { "lib/b.cl": `// A new comment.\n${builtin("b", "x * 3")}` });
    expect((await buildOf(folder)).actions).toMatchObject({ run: 1, cached: 4 });
  });
});

test("--explain says why each action ran", async () => {
  const [folder, cache] = [project(), cold()];
  const reasons = async (...args: string[]) => (await buildOf(folder, "--explain", ...cache, ...args)).stderr;
  expect(await reasons()).toContain(`compile ${folder}/lib/a.cl: it has not been built from this tree before`);
  writeFiles(folder, { "include/lib.h": "#define STEP 2\n" });
  const afterEdit = await reasons();
  expect(afterEdit).toContain(`a.cl: '${folder}/include/lib.h' changed`);
  expect(afterEdit).toMatch(/one: link: the result of compile '\/.*a\.cl' changed\n/);
  expect(afterEdit).not.toMatch(/'(out|text)\//);
  expect(await reasons("--opt-arg=-strip-debug")).toContain("one: opt: the command line changed (added -strip-debug)");
  await reasons("--clang-arg=-DX=1");
  expect(await reasons("--clang-arg=-DX=2")).toContain("a.cl: the command line changed (added -DX=2; removed -DX=1)");
});

test("a warning is shown again on a cache hit, with the real path", async () => {
  const folder = project({}, { "lib/b.cl": `${builtin("b")}#warning look here\n` });
  const out = scratch();
  for (let run = 0; run < 4; run++)
    expect((await buildOf(folder, "-o", out)).stderr).toContain(`${folder}/lib/b.cl:3:2: warning: look here`);
});

describe("a failed compile", () => {
  const targets = { one: { extends: "base" }, other: { extends: "base", sources: { exclude: ["lib/b.cl"] } } };

  test("shows the diagnostic first, then the source and the target, and leaves the old library", async () => {
    const folder = project();
    const { out } = await buildOf(folder);
    const before = readFileSync(join(out, "one.bc"));
    writeFiles(folder, { "lib/b.cl": builtin("b", "x +") });
    const { exitCode, stderr } = await tryBuild(folder, "-o", out);
    expect(exitCode).toBe(1);
    expect(stderr.split("\n")[1]).toMatch(`${folder}/lib/b.cl:2:30: error: expected expression`);
    expect(stderr).toContain(`compile of '${folder}/lib/b.cl' for 'one' failed`);
    expect(stderr).not.toContain("-emit-llvm");
    expect((await tryBuild(folder, "-o", out, "-v")).stderr).toContain("-emit-llvm");
    expect(readFileSync(join(out, "one.bc"))).toEqual(before);
  });

  test.each([
    [[], false],
    [["-k"], true],
  ])("with %j leaves the other target delivered: %s", async (args, delivered) => {
    const out = scratch();
    const { exitCode, stdout } = await tryBuild(
      project({ targets }, { "lib/b.cl": "!".repeat(99) }),
      "-o",
      out,
      "-j1",
      "--json",
      ...cold(),
      ...args,
    );
    expect([exitCode, existsSync(join(out, "other.bc")), existsSync(join(out, "one.bc"))]).toEqual([
      1,
      delivered,
      false,
    ]);
    expect(JSON.parse(stdout).failures).toMatchObject([{ action: { kind: "compile", library: "one" } }]);
  });
});

test("hitting the memory limit names the step", async () => {
  const generators = { "big.cl": { run: ["python3", "-c", "print(len(bytearray(2 ** 31)))"], stdout: true } };
  const { exitCode, stderr } = await tryBuild(
    projectWith({ generators, sources: { first: ["big.cl"] } }),
    "--memory-limit",
    "1G",
  );
  expect(stderr).toContain(
    "generate of 'big.cl' for 'one' failed: python3 hit the memory limit of 1024 MiB; raise --memory-limit",
  );
  expect(exitCode).toBe(1);
});

test("--trace writes one span for each action that ran, and sums them up", async () => {
  const file = join(scratch(), "trace.json");
  const { stderr } = await buildOf(project(), "--trace", file, ...cold());
  expect(stderr).toMatch(/time, by kind:\n(.*\n)*? +\d+\.\d s +\d+% +compile \(2\)\n/);
  const kinds = JSON.parse(readFileSync(file, "utf8")).traceEvents.map(({ cat }) => cat);
  expect(kinds).toEqual(["compile", "compile", "link", "opt", "check"]);
});

test("a terminal gets a line for each target, with a bar, counts and the time left", async () => {
  const command = [
    process.execPath,
    clcforgePath,
    "build",
    project(),
    "--llvm",
    llvmPrefix,
    "-o",
    scratch(),
    ...cold(),
  ];
  const inTerminal = "import pty, sys; sys.exit(pty.spawn(sys.argv[1:]))";
  const { stdout } = await execa(
    "python3",
    ["-c", inTerminal, "sh", "-c", 'stty cols 120 rows 40; exec "$@"', "sh", ...command],
    {
      stdin: "ignore",
      env: { CI: "", TERM: "xterm" },
    },
  );
  expect(stdout).toMatch(/one [█░]{20} \d\/5 {2}\w+, about \d+ s left/);
  expect(stdout).toMatch(/one █{20} 5\/5/);
});

describe("bad usage exits with 2 and one message", () => {
  test.each([
    [() => [project(), "-t", "onr"], /^clcforge: unknown target 'onr', did you mean 'one'\?$/],
    [() => [scratch()], /is no libclc tree .* --bundled/],
    [() => ["no/such/folder"], /'no\/such\/folder' is not a folder/],
    [() => [project(), "--bundled"], /not both/],
    [() => [project(), "-j", "0"], /expected a whole number from 1/],
    [() => [project(), "--memory-limit", "lots"], /expected a size/],
    [() => [project(), "--runtime-subnormal"], /has no such setting/],
    [() => ["--bundled", "--set", "gpus=gfx900"], /no variable 'gpus', did you mean 'gpu'/],
    [() => [projectWith({ listed: false })], /no target is listed; name one with -t/],
    [
      () => [projectWith({ when: [{ if: { variables: { triple: "x" } } }] })],
      /when\[0\].if: a condition cannot test 'triple'/,
    ],
    [() => [project(), "--release", "19"], /--release has no effect/],
    [
      () => [project({}, { "lib/SOURCES": "a.cl\nbb.cl\n" })],
      /lib\/SOURCES:2: no file 'bb.cl', did you mean '.*\/lib\/b.cl'\?$/,
    ],
  ])("%#", async (args, message) => {
    const { exitCode, stderr } = await clcforge(["build", ...args()]);
    expect(stderr.split("\n").at(-1)).toMatch(message);
    expect(exitCode).toBe(2);
  });
});

test.each([
  [{ steps: [] }, ["--opt-arg=-bogus"], "--opt-arg has no effect"],
  [{ perFile: { "lib/c.cl": { flags: ["-O0"] } } }, [], "the perFile glob 'lib/c.cl' matches no file"],
])("a setting with no effect gets a warning: %j %j", async (settings, args, warning) => {
  expect((await buildOf(projectWith(settings), ...args)).stderr).toContain(warning);
});

test("a target with no triple gets a warning", async () => {
  const folder = project(
    { targets: { one: { sources: { files: ["c.cl"] } } } },
    { "c.cl": "int c(void) { return 1; }\n" },
  );
  expect((await buildOf(folder)).stderr).toContain(`'one' has no "triple", so it is compiled for this machine`);
});

test("init writes a project that builds, and overwrites nothing", async () => {
  const cwd = scratch();
  expect((await clcforge(["init"], { cwd })).exitCode).toBe(0);
  const { outputs } = await built([cwd, "--llvm", llvmPrefix]);
  expect(outputs.map(({ target }) => target)).toEqual(["clspv", "amdgcn"]);
  expect(await clcforge(["init"], { cwd })).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining("exists, so nothing was written"),
  });
});

test("targets needs no toolchain", async () => {
  const { stdout, exitCode } = await clcforge(["targets", "--bundled", "--llvm", "99"], { env: { PATH: "" } });
  expect(stdout).toMatch(/^spirv64 +spir64-- +spirv64.spv$/m);
  expect(exitCode).toBe(0);
});
