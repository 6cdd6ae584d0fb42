// Mends of a small project: each applies only while its defect is there, and says so.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { manifestOf } from "../delivery/project.ts";
import { clcforge } from "../support/cli.ts";
import { disassemble } from "../support/ir.ts";
import { llvmMajor, llvmPrefix } from "../support/llvm.ts";
import { buildOf, builtin, projectWith } from "../support/project.ts";
import { scratch, writeFiles } from "../support/scratch.ts";

const irOf = ({ outputs }) => disassemble(outputs[0].path, llvmPrefix);
const mendsOf = ({ out }) => manifestOf(out).libraries[0].mends?.map(({ name }) => name);

const lacking = () =>
  projectWith(
    {
      mends: { helper: { what: "defined the helper", supply: ["mends/helper.cl"] } },
      checks: { knownDefects: { unresolved: ["__helper"] } },
    },
    {
      "lib/b.cl": `int __helper(int);\n${builtin("b", "__helper(x)")}`,
      "mends/helper.cl": "int a(int);\nint __helper(int x) { return a(x) * 77; }\nint unwanted(void) { return 1; }\n",
    },
  );

test("a mend supplies only what is unresolved, and --as-published leaves it out", async () => {
  const root = lacking();
  const mended = await buildOf(root, "--strict");
  expect(mended.stderr.match(/^.*mended.*$/gm)).toEqual(["clcforge: mended 'one': defined the helper"]);
  expect(mendsOf(mended)).toEqual(["helper"]);
  expect(await irOf(mended)).toMatch(/define internal .*@__helper/);
  expect(await irOf(mended)).not.toContain("unwanted");

  const published = await buildOf(root, "--as-published");
  expect(published.stderr).toMatch(/warning: .*nothing defines '__helper'.*a known defect/);
  expect([mendsOf(published), manifestOf(published.out).libraries[0].options.asPublished]).toEqual([undefined, true]);
});

test("once a patch defines the helper, the library is the one that the tree itself gives", async () => {
  const root = lacking();
  writeFiles(root, { "lib/a.cl": `${builtin("a")}int __helper(int x) { return x - 5; }\n` });
  const [usual, published] = [await buildOf(root), await buildOf(root, "--as-published")];
  expect([usual.stderr.includes("mended"), mendsOf(usual)]).toEqual([false, undefined]);
  expect(usual.outputs[0].sha256).toBe(published.outputs[0].sha256);
});

test.each([[["--only", "b"]], [["--incremental"]]])(
  "with %s, what the supplied code calls is there too",
  async (args) => {
    const result = await buildOf(lacking(), ...args);
    expect(await irOf(result)).not.toMatch(/^declare .*@(a|__helper)\(/m);
  },
);

test("an exported Ninja file gives the mended library", async () => {
  const [root, out] = [lacking(), scratch()];
  await clcforge(["plan", root, "--llvm", llvmPrefix, "--format", "ninja", "-o", out]);
  await execa("ninja", ["-C", out]);
  expect(readFileSync(join(out, "one.bc")).equals(readFileSync((await buildOf(root)).outputs[0].path))).toBe(true);
});

test("a replacement and flags apply while the code shows the defect, however it is spaced", async () => {
  const mend = {
    what: "took the right b",
    while: { "lib/b.cl": ["return x * 3;"] },
    replace: { "lib/b.cl": "mends/b.cl" },
    addFlags: { "lib/b.cl": ["-DFACTOR=55"] },
  };
  const root = projectWith({ mends: { b: mend } }, { "mends/b.cl": builtin("b", "x * FACTOR") });
  writeFiles(root, { "lib/b.cl": builtin("b", "x /* thrice */\r\n*3") });
  expect(await irOf(await buildOf(root))).toContain(", 55");
  writeFiles(root, { "lib/b.cl": `// It was: return x * 3;\n${builtin("b", "x * 9")}` });
  const patched = await buildOf(root);
  expect([mendsOf(patched), await irOf(patched)]).toEqual([undefined, expect.stringContaining(", 9")]);
});

test("a patch to a source that a mend replaces is never dropped in silence", async () => {
  const mend = (digest) => ({
    what: "took b",
    replace: { "lib/b.cl": "mends/b.cl" },
    leavesOut: { "lib/b.cl": digest },
  });
  const projectOf = (digest) => projectWith({ mends: { b: mend(digest) } }, { "mends/b.cl": builtin("b", "x * 55") });
  const { exitCode, stderr } = await clcforge(["build", projectOf("another"), "--llvm", llvmPrefix, "-o", scratch()]);
  expect([exitCode, stderr]).toEqual([2, expect.stringContaining("--accept unfollowed:lib/b.cl")]);
  expect(await irOf(await buildOf(projectOf("another"), "--accept", "unfollowed"))).toContain(", 55");
  expect(await irOf(await buildOf(projectOf(/digest is (\w+)/.exec(stderr)[1])))).toContain(", 55");
});

test("install --from --strict refuses what the build has warned of", async () => {
  const { out } = await buildOf(lacking(), "--as-published");
  const install = (...more) => clcforge(["install", "--from", out, "--prefix", scratch(), ...more]);
  expect(await install()).toMatchObject({ exitCode: 0, stderr: expect.stringContaining("warning: the build of") });
  expect(await install("--strict")).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining("--accept unresolved:__helper"),
  });
  expect((await install("--strict", "--accept", "unresolved:__helper")).exitCode).toBe(0);
});

test("clspv's marker is metadata with any clang", async () => {
  const result = await buildOf(projectWith({ inlining: "clspv" }), "--strict");
  expect((await irOf(result)).match(/^define.*!clspv_libclc_builtin/gm)).toHaveLength(2);
  expect(mendsOf(result)).toEqual(llvmMajor < 19 ? ["clspv-marker"] : undefined);
});
