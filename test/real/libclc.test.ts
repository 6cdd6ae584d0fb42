// libclc trees beyond their default build: other compilers, policies, patches and options.
import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { built, clcforge } from "../support/cli.ts";
import { definitions, disassemble } from "../support/ir.ts";
import { copyOf } from "../support/patches.ts";
import { expectPolicy, policies } from "../support/policies.ts";
import { debianPackage, llvm, realCache, tree } from "../support/real.ts";
import { scratch, writeFiles } from "../support/scratch.ts";
import { releaseArgs } from "../support/upstream.ts";

const configOf = (description: object) => [
  "--config",
  join(scratch({ "c.json": JSON.stringify({ version: 1, ...description }) }), "c.json"),
];

test.each([15, 16, 17, 18, 19, 21, 22, 23])(
  "libclc %i is known pristine by its digests, and patched by its marks",
  async (release) => {
    const copy = copyOf(release);
    const pristine = await clcforge(["targets", copy, "--json"]);
    expect([JSON.parse(pristine.stdout).release, pristine.stderr]).toEqual([String(release), ""]);
    appendFileSync(join(copy, "CMakeLists.txt"), "add_compile_options(-O1)\n");
    const patched = await clcforge(["targets", copy, "--json"], { env: { PATH: "" } });
    expect(JSON.parse(patched.stdout).release).toBe(String(release));
    expect(patched.stderr).toMatch(/^clcforge: warning: [^\n]*'CMakeLists.txt'[^\n]*cannot tell[^\n]*$/);
  },
);

describe.each([
  [19, "generic/lib/common/sign.cl", {}],
  [
    23,
    "opencl/lib/generic/common/sign.cl",
    { layers: { clc: { sources: { folders: [], files: ["clc/lib/generic/common/clc_sign.cl"] } } } },
  ],
])("one source of libclc %i", (release, file, layers) => {
  const everyTarget = { sources: { first: [], folders: [], files: [file] }, ...layers };
  test.each(policies)("shows the policy %s", async (policy) => {
    const args = [
      ...releaseArgs(release),
      ...configOf({ extends: "detected", everyTarget }),
      "-t",
      "amdgcn",
      "--inlining",
      policy,
      "--no-verify",
    ];
    expectPolicy(await definitions((await built(args)).outputs[0].path, llvm(release)), policy);
  });
});

test("a copy of a tree at another path runs nothing, and a source added to 23's lists is built", async () => {
  const copy = copyOf(23);
  const options = ["-t", "clspv", ...realCache()];
  await built([...releaseArgs(23), ...options]);
  expect((await built([...releaseArgs(23, copy), ...options])).actions.run).toBe(0);

  writeFiles(copy, {
    "opencl/lib/spirv/vulkan/mine.cl":
      '#include "clc/clcfunc.h"\n_CLC_DEF _CLC_OVERLOAD int mine(int x) { return x; }\n',
  });
  const list = join(copy, "opencl/lib/spirv/vulkan/CMakeLists.txt");
  writeFileSync(list, readFileSync(list, "utf8").replace("FILES\n", "FILES\n  mine.cl\n"));
  const { outputs, stderr } = await built([...releaseArgs(23, copy), ...options]);
  expect((await definitions(outputs[0].path, llvm(23))).map(({ name }) => name)).toContain("_Z4minei");
  expect(stderr).not.toContain("this tree's");
});

test("19 with --runtime-subnormal keeps its conversions, and leaves the choice open", async () => {
  const plan = await clcforge(["plan", ...releaseArgs(19), "-t", "amdgcn", "--runtime-subnormal", "--format", "json"]);
  expect(plan.stdout).toContain("out/amdgcn--amdhsa/convert.cl.bc");
  expect(plan.stdout).toContain("out/subnormal_disable/");
  expect(plan.stdout).not.toContain("out/amdgcn--amdhsa/src/generic/lib/subnormal_use_default");
});

describe("is refused before any compile", () => {
  test.each([
    [
      "a clang too old for the tree",
      () => [tree("libclc-23"), "--llvm", llvm(22)],
      /clang 22 is too old for libclc 23/,
    ],
    [
      "a target with no SPIR-V route",
      () => [...releaseArgs(23), "-t", "spirv64", "--spirv-route", "translator"],
      /cannot build 'spirv64-unknown-unknown'/,
    ],
    [
      "--runtime-subnormal where there is none",
      () => [...releaseArgs(23), "--runtime-subnormal"],
      /libclc 23 has no such setting/,
    ],
  ])("%s", async (_, args, message) => {
    expect(await clcforge(["build", ...args()])).toMatchObject({ exitCode: 2, stderr: expect.stringMatching(message) });
  });
});

test("22's back end meets the memory limit, and the message names the other route", async () => {
  const { exitCode, stderr } = await clcforge([
    "build",
    ...releaseArgs(22),
    "-t",
    "spirv64",
    "--spirv-route",
    "backend",
    "--memory-limit",
    "1200M",
    ...realCache(),
  ]);
  expect(stderr).toMatch(
    /translate of 'spirv64-mesa3d-' failed: clang hit the memory limit of 1200 MiB; .*--spirv-route translator/,
  );
  expect(exitCode).toBe(1);
});

test("a kernel linked with ROCm's ocml and our constants has no load of them left", async () => {
  const ocml = join(debianPackage("rocm-device-libs"), "usr/lib/x86_64-linux-gnu/amdgcn/bitcode/ocml.bc");
  const { out } = await built(["--bundled", "--llvm", llvm(15), "-t", "amdgcn-controls"]);
  const calls = ["sin", "exp", "log", "sqrt"];
  const kernel = `${calls.map((name) => `float __ocml_${name}_f32(float);`).join("\n")}
    kernel void k(global float *p) { *p = ${calls.map((name, index) => `__ocml_${name}_f32(p[${index}])`).join(" + ")}; }`;
  const cwd = scratch({ "k.cl": kernel });
  const loadsWith = async (...libraries: string[]) => {
    const { exitCode, stderr } = await clcforge(
      ["link", "k.cl", "--library", ...libraries, "-o", "k.bc", "--llvm", llvm(15), "--clang-arg=-mcpu=gfx900"],
      { cwd },
    );
    expect(exitCode, stderr).toBe(0);
    const ir = await disassemble(join(cwd, "k.bc"), llvm(15));
    expect(ir).not.toMatch(/^declare.*@__ocml/m);
    return ir.match(/load .*@__oclc_/g)?.length ?? 0;
  };
  expect(await loadsWith(ocml)).toBeGreaterThan(0);
  expect(await loadsWith(join(out, "amdgcn-controls.bc"), ocml)).toBe(0);
});

test.each(process.env.CLCFORGE_FULL_MATRIX ? [19, 22, 23] : [])(
  "libclc %i's clspv and spirv64 pass --cross-check",
  async (release) => {
    const { stderr } = await built([...releaseArgs(release), ...realCache(), "-t", "clspv,spirv64", "--cross-check"]);
    expect(stderr).toMatch(/cross-check: all \d{3} results equal/);
  },
);

test("an embedded file is an input, and SOURCE_DATE_EPOCH reaches clang", async () => {
  const targets = { t: { triple: "spir--", sources: { files: ["*.cl"] }, flags: { clang: ["-w"] } } };
  const folder = scratch({
    "clcforge.json": JSON.stringify({ version: 1, targets }),
    "a.cl": 'constant char table[] = {\n#embed "table.bin"\n};\n',
    "b.cl": "constant char day[] = __DATE__;\n",
    "c.cl": "int c(void) { return 1; }\n",
  });
  for (const text of ["1111", "2222"]) {
    writeFiles(folder, { "table.bin": text });
    const { out } = await built([folder, "--llvm", llvm(19), ...realCache()], {
      env: { SOURCE_DATE_EPOCH: "1000000000" },
    });
    expect((await disassemble(join(out, "t.bc"), llvm(19))).match(/c"[^"]*"/g)).toEqual([
      `c"${text}"`,
      'c"Sep  9 2001\\00"',
    ]);
  }
});
