// What a build may remove and overwrite in the output folder.
import { existsSync, readFileSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { api } from "../faults/project.ts";
import { clcforge } from "../support/cli.ts";
import { llvmPrefix } from "../support/llvm.ts";
import { scratch, seededCache, writeFiles } from "../support/scratch.ts";
import { listing, manifestOf, manifestPath } from "./project.ts";

const cacheDir = seededCache();
const target = (more = {}) => ({ triple: "spir--", sources: { files: ["lib/*.cl"] }, ...more });
const describe = (targets: object, more = {}) => ({
  "clcforge.json": JSON.stringify({ version: 1, targets, ...more }),
});
const project = (targets: object, more = {}, files = {}) =>
  scratch({ ...describe(targets, more), "lib/f.cl": "int f(void) { return 1; }\n", ...files });
const build = (source: string, outputDir: string, more = {}) =>
  api.build({ source, outputDir, cacheDir, llvm: llvmPrefix, verify: false, ...more });
const filesIn = (out: string) => Object.keys(listing(out)).filter((name) => name !== "clcforge-manifest.json");
const install = (from: string, targets?: string[]) => api.install({ from, targets, prefix: scratch() });

test("what the project no longer makes leaves the folder, and what it was not asked for stays", async () => {
  const headers = { install: { headers: { mine: "api" } } };
  const gpu = target({ devices: { big: ["small"], old: [] }, archive: {} });
  const root = project({ old: target(), idle: target(), moved: target(), gpu }, headers, {
    "api/a.h": "",
    "api/sub/b.h": "",
  });
  const out = scratch();
  await build(root, out);
  const targets = {
    new: target(),
    idle: target(),
    moved: target({ output: "m.bc" }),
    gpu: target({ devices: { big: [] } }),
  };
  writeFiles(root, describe(targets, headers));
  rmSync(join(root, "api/sub"), { recursive: true });
  await build(root, out, { targets: ["new", "moved", "gpu"] });
  expect(filesIn(out)).toEqual(["big-gpu.bc", "idle.bc", "include/mine/a.h", "m.bc", "new.bc"]);
  expect(existsSync(join(out, "include/mine/sub"))).toBe(false);
  expect(manifestOf(out).libraries.map(({ name }) => name)).toEqual(["big-gpu", "idle", "moved", "new"]);
});

test("another project's files stay, as do those of no known owner and those that somebody changed", async () => {
  const [mine, theirs, out] = [project({ a: target(), b: target() }), project({ c: target(), d: target() }), scratch()];
  await build(theirs, out);
  await build(mine, out, { targets: ["a"], cacheDir: seededCache() });
  await build(mine, out, { targets: ["b"] });
  writeFiles(out, { "b.bc": "edited" });
  writeFiles(mine, describe({ e: target() }));
  await build(mine, out);
  expect(filesIn(out)).toEqual(["a.bc", "b.bc", "c.bc", "d.bc", "e.bc"]);
  expect((await install(out)).files).toHaveLength(4);
});

test.each([
  ["no name", {}, {}],
  ["no name, and another cache", {}, { cacheDir: seededCache() }],
  ["the same name", { name: "acme" }, {}],
])("a tree with the same description and %s leaves the other's library alone", async (_, more, options) => {
  const targets = { "{n}": target({ matrix: { n: [{ files: "*.cl" }] }, sources: { files: ["{n}.cl"] } }) };
  const out = scratch();
  await build(project(targets, more, { "a.cl": "int a(void) { return 1; }" }), out);
  await build(project(targets, more, { "b.cl": "int b(void) { return 1; }" }), out, options);
  expect(filesIn(out)).toEqual(["a.bc", "b.bc"]);
});

test("a project with a name knows its files with a new cache, and after a move", async () => {
  const [root, moved, out] = [project({ old: target() }, { name: "acme" }), join(scratch(), "moved"), scratch()];
  await build(root, out, { cacheDir: seededCache() });
  writeFiles(root, describe({ newer: target() }, { name: "acme" }));
  await build(root, out);
  renameSync(root, moved);
  writeFiles(moved, describe({ newest: target() }, { name: "acme" }));
  await build(moved, out);
  expect(filesIn(out)).toEqual(["newest.bc"]);
});

test("a file that another value of a variable names stays", async () => {
  const [root, out] = [project({ t: target({ variables: { gpu: "a" }, output: "{gpu}.bc" }) }), scratch()];
  for (const gpu of ["a", "b"]) await build(root, out, { variables: { gpu } });
  expect(filesIn(out)).toEqual(["a.bc", "b.bc"]);
});

test.each([
  ["a compile", { "lib/f.cl": "?" }],
  ["the description", { "clcforge.json": "{" }],
])("after a failure in %s, install refuses the earlier library until it is built again", async (_, breakage) => {
  const targets = { t: target(), other: target() };
  const [root, out] = [project(targets), scratch()];
  await build(root, out);
  const sound = readFileSync(manifestPath(out), "utf8");
  writeFiles(root, breakage);
  await expect(build(root, out, { targets: ["t"], cacheDir: seededCache() })).rejects.toThrow();
  await expect(install(out)).rejects.toThrow("the last build of 't' failed");
  expect((await install(out, ["other"])).files).toHaveLength(1);
  writeFiles(root, { ...describe(targets), "lib/f.cl": "int f(void) { return 1; }\n" });
  await build(root, out, { targets: ["t"] });
  expect(readFileSync(manifestPath(out), "utf8")).toBe(sound);
});

test("a folder that lacks a library because its first build failed is not installed whole", async () => {
  const root = project({ t: target(), u: target({ sources: { files: ["u.cl"] } }) }, {}, { "u.cl": "broken" });
  const out = scratch();
  await expect(build(root, out, { keepGoing: true })).rejects.toThrow("not built: 'u'");
  await expect(install(out)).rejects.toThrow("the last build of 'u' failed");
  await expect(install(out, ["all"])).rejects.toThrow("the last build of 'u' failed");
  expect((await install(out, ["t"])).files).toHaveLength(1);
  writeFiles(root, describe({ t: target() }));
  await build(root, out);
  expect((await install(out)).files).toHaveLength(1);
});

test("-t all asks for every target, so a layout must place each", async () => {
  const layouts = { only: { libraries: [{ target: "t", to: "{datadir}/t.bc" }] } };
  const [root, from] = [project({ t: target(), u: target() }, { install: { layouts } }), scratch()];
  await build(root, from);
  const options = { from, prefix: scratch(), layouts: ["only"] };
  await expect(api.install({ ...options, targets: ["all"] })).rejects.toThrow("--accept unplaced:u");
  expect((await api.install(options)).files).toHaveLength(1);
});

test.each(["SIGINT", "SIGKILL"] as const)(
  "after %s, install refuses the folder until it is built again",
  async (signal) => {
    const [root, out] = [
      project({ t: target({ steps: [{ run: ["sh", "{src}/step.sh", "{input}", "{output}"] }] }) }),
      scratch(),
    ];
    const [copying, args] = ['cp "$1" "$2"\n', ["build", root, "-o", out, "--llvm", llvmPrefix, "--no-verify"]];
    writeFiles(root, { "step.sh": copying });
    expect((await clcforge(args)).exitCode).toBe(0);
    // The step's parent is clcforge itself, so the signal comes in the middle of the build.
    writeFiles(root, { "step.sh": `kill -${signal.slice(3)} $PPID\nsleep 1\n${copying}` });
    expect((await clcforge(args)).exitCode).not.toBe(0);
    await expect(install(out)).rejects.toThrow("failed or was interrupted");
    writeFiles(root, { "step.sh": copying });
    expect((await clcforge(args)).exitCode).toBe(0);
    expect((await install(out)).files).toHaveLength(1);
    expect(filesIn(out)).toEqual(["t.bc"]);
  },
);

test.each([
  ["a source", { t: target({ output: "lib/f.cl" }) }, {}, ".", "is an input"],
  ["its description", { t: target({ output: "clcforge.json" }) }, {}, ".", "is an input"],
  ["a header", { t: target({ output: "x.h" }) }, {}, "api", "did not write it"],
  [
    "sources that a glob matches",
    { t: target({ sources: { files: ["**/*.cl"] } }) },
    {},
    "lib",
    "in the output folder",
  ],
  ["the headers that it copies", { t: target() }, { install: { headers: { mine: "include" } } }, ".", "copied into"],
])("an output folder that would harm %s is refused before any work", async (_, targets, more, out, message) => {
  for (const settings of Object.values(targets)) settings.includes = ["api"];
  const root = project(targets, more, { "api/x.h": "", "include/y.h": "" });
  const before = listing(root);
  await expect(build(root, join(root, out))).rejects.toMatchObject({
    exitCode: 2,
    message: expect.stringContaining(message),
  });
  expect(listing(root)).toEqual(before);
});

test("a glob never takes an earlier output for a source", async () => {
  const root = project({ t: target({ sources: { files: ["**/*.{cl,bc}"] } }) });
  for (const out of [root, root, root]) await build(root, out);
  rmSync(join(root, "t.bc"));
  for (const out of ["build", "build"]) await build(root, join(root, out));
  expect(filesIn(join(root, "build"))).toEqual(["t.bc"]);
});

test("link does not write over its kernel", async () => {
  const [root, out] = [project({ t: target() }), scratch()];
  await build(root, out);
  const kernel = join(root, "lib/f.cl");
  await expect(api.link({ kernel, libraries: [join(out, "t.bc")], output: kernel })).rejects.toThrow("is an input");
});
