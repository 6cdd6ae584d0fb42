// Generated projects, built by the fast runner, by plain commands and in pieces.
import { join } from "node:path";
import { execa } from "execa";
import fc from "fast-check";
import { expect, test } from "vitest";
import { api, checkout, type Files } from "../faults/project.ts";
import { llvmPrefix, llvmTool } from "../support/llvm.ts";
import { compareRunners } from "../support/runners.ts";
import { scratch, seededCache } from "../support/scratch.ts";

const preambleLines = fc.subarray(
  [
    "#pragma OPENCL EXTENSION cl_khr_fp64 : enable",
    "#pragma GCC visibility push(protected)",
    '_Pragma("clang section text=\\"fast\\"")',
    '#pragma push_macro("SCALE")\n#undef SCALE\n#define SCALE 5',
    "#pragma STDC FP_CONTRACT OFF",
    "#pragma pack(1)",
    "static global int unshared;",
    "enum { LEVEL = __INCLUDE_LEVEL__ };",
  ],
  { maxLength: 2 },
);

const include = fc.constantFrom(
  "<tune.h>",
  '"../include/tune.h"',
  '"../../vendor/tune.h"',
  "<linked/tune.h>",
  "<alias.h>",
);
const body = fc.constantFrom(
  "x * SCALE + TUNE",
  "x + sizeof(struct { char c; int i; })",
  "(put(x), get() + 1)",
  "get() * 3 + x",
  "x + (place() == place())",
  "x + sizeof(__FILE__) + __LINE__",
);

const projects = fc.record({
  lines: preambleLines,
  sources: fc.array(fc.record({ include, body, pops: fc.boolean() }), { minLength: 3, maxLength: 5 }),
  includes: fc.shuffledSubarray(["include", "../vendor"], { minLength: 2 }),
  flags: fc.subarray(["-O0", "-g", "-MMD", "-fvisibility=protected", "-cl-fast-relaxed-math"], { maxLength: 1 }),
});

function filesOf({
  lines,
  sources,
  includes,
  flags,
}: typeof projects extends fc.Arbitrary<infer T> ? T : never): Files {
  const target = {
    triple: `${process.arch === "arm64" ? "aarch64" : "x86_64"}-linux-gnu`,
    sources: { files: ["lib/*.cl"] },
    includes,
    precompile: ["common.h"],
    flags: { clang: ["-cl-no-stdinc", "-cl-std=CL2.0", "-w", ...flags], opt: ["-O2"] },
    steps: ["opt"],
  };
  const calls = sources.map((_, index) => `x = (x * 7 + f${index}(x)) % 251;`).join(" ");
  return {
    "tree/clcforge.json": JSON.stringify({ version: 1, targets: { host: target } }),
    "tree/include/common.h": `#define SCALE 3\n${lines.join("\n")}\nvoid put(int); int get(void); constant int *place(void);\n`,
    "tree/include/tune.h": '#include "value.h"\n',
    "tree/include/value.h": "#define TUNE 10\n",
    "tree/include/linked": { link: "../../vendor" },
    "tree/include/alias.h": { link: "../../vendor/tune.h" },
    "vendor/tune.h": '#include "value.h"\n',
    "vendor/value.h": "#define TUNE 20\n",
    "tree/lib/state.cl": `static global int state; static constant int spot = 1;
      void put(int x) { state = x; } int get(void) { return state; } constant int *place(void) { return &spot; }`,
    "tree/lib/run.cl": `${sources.map((_, index) => `int f${index}(int);`).join("")} int run(void) { int x = 1; ${calls} return x; }`,
    ...Object.fromEntries(
      sources.map(({ include, body, pops }, index) => [
        `tree/lib/f${index}.cl`,
        `#include <common.h>\n#include ${include}\n${pops ? '#pragma pop_macro("SCALE")\n' : ""}int f${index}(int x) { return ${body}; }\n`,
      ]),
    ),
  };
}

test("every route gives the same objects, and a library that computes the same", async () => {
  const cacheDir = seededCache();
  let precompiled = 0;
  const property = fc.asyncProperty(projects, async (project) => {
    const options = { source: join(await checkout(filesOf(project)), "tree"), llvm: llvmPrefix, jobs: 1 };
    const compared = await compareRunners(options);
    expect(compared.different).toEqual([]);
    precompiled += compared.precompiled;
    const answer = async (incremental: boolean) => {
      const { outputs } = await api.build({ ...options, cacheDir, outputDir: scratch(), verify: false, incremental });
      const args = ["--jit-kind=mcjit", "--entry-function=run", outputs[0].path];
      const { exitCode, stderr } = await execa(llvmTool("lli"), args, { reject: false });
      expect(stderr).toBe("");
      return exitCode;
    };
    expect(await answer(true)).toBe(await answer(false));
  });
  const { CLCFORGE_SOAK_SEED = 1, CLCFORGE_SOAK_RUNS = 10 } = process.env;
  await fc.assert(property, {
    seed: Number(CLCFORGE_SOAK_SEED),
    numRuns: Number(CLCFORGE_SOAK_RUNS),
    endOnFailure: true,
  });
  expect(precompiled).toBeGreaterThan(0);
});
