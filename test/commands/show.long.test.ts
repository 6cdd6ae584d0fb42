// An author's daily questions: what did this function become, how large is it, and what did my edit do?
import { cpSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { built, clcforge } from "../support/cli.ts";
import { disassemble } from "../support/ir.ts";
import { llvmPrefix } from "../support/llvm.ts";
import { buildOf, project, projectWith, tryBuild } from "../support/project.ts";
import { scratch, writeFiles } from "../support/scratch.ts";

const source = `#define BUILTIN __attribute__((overloadable))
constant float table[3] = {1, 2, 3};
static __attribute__((noinline)) float helper(float x) { return x * x + table[(int)x]; }
static float small(float x) { return x + 5; }
float shared(float x);
BUILTIN float wave(float x) { return small(helper(x)) * 2; }
BUILTIN float wave(global float *x, int n) { return helper(x[n]); }
BUILTIN float calm(float x) { return shared(x); }
`;
const files = { "lib/a.cl": source, "lib/b.cl": "float shared(float x) { return -x; }\n" };
const targets = {
  spv: { extends: "base", steps: ["spirv"] },
  gpu: {
    extends: "base",
    triple: "amdgcn-amd-amdhsa",
    flags: {
      clang: { add: ["-nogpulib", "-mcpu=gfx700"] },
      opt: ["-passes=internalize,default<O2>", "-internalize-public-api-list=_Z*"],
    },
  },
};
const run = (...args: string[]) => clcforge([...args, "--llvm", llvmPrefix]);
let root: string, gpu: string, spv: string;

beforeAll(async () => {
  root = project({ targets }, files);
  const { out } = await buildOf(root);
  [gpu, spv] = [join(out, "gpu.bc"), join(out, "spv.spv")];
});

describe("show", () => {
  test.each([
    ["wave(float)", ["_Z4wavef"]],
    ["wave(global float *,int)", ["_Z4wavePU3AS1fi"]],
    ["wave", ["_Z4wavef", "_Z4wavePU3AS1fi"]],
    ["helper", ["helper"]],
  ])("%s is what llvm-dis prints", async (name, symbols) => {
    const { definitions } = JSON.parse((await run("show", gpu, name, "--json")).stdout);
    expect(definitions.map(({ name }) => name).sort()).toEqual(symbols.toSorted());
    const ir = await disassemble(gpu);
    for (const { text, name } of definitions) {
      expect(text).toMatch(new RegExp(`^define .*@${name}\\([^]*\n}\n\nattributes #`));
      for (const part of text.split(/\n(?=attributes)/)) expect(ir).toContain(part.trim());
    }
  });

  test("SPIR-V needs no tool, and has no machine code", async () => {
    expect((await clcforge(["show", spv, "helper"], { env: { PATH: scratch() } })).stdout).toMatch(
      /OpLoad[^]*OpReturnValue/,
    );
    expect(await run("show", spv, "helper", "--asm")).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining("leave out --asm"),
    });
  });

  test("machine code is for the library's processor, unless --cpu names another", async () => {
    expect((await run("show", gpu, "helper", "--asm")).stdout).toMatch(/helper:[^]*s_setpc_b64[^]*NumVgprs/);
    expect((await run("show", gpu, "helper", "--asm")).stdout).toContain("flat_load_dword");
    expect((await run("show", gpu, "helper", "--cpu", "gfx900")).stdout).toContain("global_load_dword");
    expect(await run("show", gpu, "helper", "--cpu", "gfx1")).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining("-mcpu=help"),
    });
  });

  test.each([
    ["wave(int)", "there is wave(float), wave(__global float*, int)"],
    ["helpr", "did you mean 'helper'?"],
  ])("%s is not there, and the message helps", async (name, advice) => {
    expect(await run("show", gpu, name)).toMatchObject({ exitCode: 2, stderr: expect.stringContaining(advice) });
  });

  test("a tree is built, for a target that has machine code if that is wanted", async () => {
    const here = await clcforge(["show", "calm", "--llvm", llvmPrefix], { cwd: root });
    expect(here.stdout).toContain("; calm(float) in spv.spv");
    expect((await run("show", gpu)).stderr).toContain("name a function");
    expect((await run("show", join(root, "lib/a.cl"), "calm", "--asm")).stdout).toMatch(/in gpu.bc[^]*v_xor_b32/);
  });

  test("a tree's function comes with its source, and those of what it uses", async () => {
    expect((await run("show", root, "calm", "-t", "gpu")).stdout.split("\n").slice(1, 3)).toEqual([
      `; from ${root}/lib/a.cl`,
      `; uses shared from ${root}/lib/b.cl`,
    ]);
  });

  test("a function that was inlined comes from its object, and a static one by the advice given", async () => {
    expect((await run("show", root, "shared", "-t", "gpu")).stdout).toMatch(/^; shared in .*lib\/b.cl\ndefine .*fneg/s);
    const [advice] = /--clang-arg=\S+/.exec((await run("show", root, "small", "-t", "gpu")).stderr)!;
    expect((await run("show", root, "small", "-t", "gpu", advice)).stdout).toContain("fadd");
  });
});

test("inspect --sizes counts the instructions that llvm-dis prints, the largest first", async () => {
  const { sizes } = JSON.parse((await clcforge(["inspect", gpu, "--sizes", "--json"])).stdout);
  const printed = Array.from(
    (await disassemble(gpu)).matchAll(/^define .*?@(\w+)\(.*\n([^]*?)^}/gm),
    ([, name, body]) => [name, body.match(/^ {2}\S/gm)!.length] as const,
  );
  const counts = Object.fromEntries(printed);
  expect(sizes.functions.map(({ name, instructions }) => [name, instructions])).toEqual(
    printed.toSorted((a, b) => b[1] - a[1]),
  );
  expect(sizes.functions).toContainEqual(
    expect.objectContaining({ name: "_Z4wavef", withCallees: counts._Z4wavef + counts.helper }),
  );
  expect(sizes.families[0]).toEqual({
    family: "wave",
    functions: 2,
    instructions: counts._Z4wavef + counts._Z4wavePU3AS1fi,
  });
  expect((await clcforge(["inspect", spv, "--sizes"])).stdout).toMatch(/\d+ +\d+ {2}helper \(internal\)/);
});

test.each(["gpu", "spv"])(
  "build --diff names what an edit of a helper reaches, and diff --function shows it: %s",
  async (target) => {
    const [folder, out] = [project({ targets }, files), scratch()];
    const build = () => run("build", folder, "-t", target, "-o", out, "--diff");
    const first = await build();
    expect(first.stderr).toContain("nothing to compare");
    const [library, earlier] = [first.stdout, join(scratch(), "earlier")];
    cpSync(library, earlier);

    writeFiles(folder, { "lib/a.cl": source.replace("x * x", "(x - 7) * x") });
    const { stdout, exitCode } = await build();
    expect(stdout).toMatch(/helper, from line \d+ \(\d+ -> \d+ instructions, \+1\)/);
    expect(stdout).toMatch(/wave\(float\) \(\d+ -> \d+ instructions, \+1\), through helper; also 1 more/);
    expect(stdout).not.toContain("calm");
    expect(exitCode).toBe(0);
    expect((await build()).stdout).toContain("The libraries are equal.");

    const text = await run("diff", earlier, library, "--function", "wave(float)");
    // The new instruction, and its user before and after; none of those that were only renumbered.
    expect(text.stdout.match(/^[-+]/gm)!.sort()).toEqual(["+", "+", "-"]);
    expect(text.exitCode).toBe(1);
    expect((await run("diff", earlier, library, "--function", "calm")).exitCode).toBe(0);
  },
);

test("build --diff delivers over a damaged library, with a warning", async () => {
  const out = scratch();
  writeFileSync(join(out, "gpu.bc"), "rubbish");
  const { stderr, changes } = await built([root, "--llvm", llvmPrefix, "-t", "gpu", "-o", out, "--diff"]);
  expect(stderr).toContain("was not compared");
  expect(changes).toEqual([]);
});

test("a failed check names every family, or a way to list them that works", async () => {
  const needing = (count: number) =>
    projectWith(
      {},
      {
        "lib/a.cl": Array.from(
          { length: count },
          (_, n) => `int missing${n}(void); int f${n}(void) { return missing${n}(); }`,
        ).join("\n"),
      },
    );
  const named = (text: string) => new Set(text.match(/missing\d+/g)).size;
  expect(named((await tryBuild(needing(30))).stderr)).toBe(30);
  const [folder, out] = [needing(80), scratch()];
  expect((await tryBuild(folder, "-o", out)).stderr).toContain("build with --no-verify");
  await buildOf(folder, "-o", out, "--no-verify");
  expect(named((await run("verify", folder, "-o", out, "--json")).stdout)).toBe(80);
});
