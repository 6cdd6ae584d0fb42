// The descriptions of ROCm, ISPC and PoCL, each against its tree's own CMake build. They take minutes.
import { execa } from "execa";
import { mkdirSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { bareLlvm } from "../describe/small-tree.ts";
import { built, clcforge, repository } from "../support/cli.ts";
import { disassemble } from "../support/ir.ts";
import { llvmTool } from "../support/llvm.ts";
import { llvm, realCache, required, tree } from "../support/real.ts";
import { writeFiles } from "../support/scratch.ts";

const referenceOf = (name: string) => join(required("CLCFORGE_REFERENCE_DIR"), name);
const librariesIn = (folder: string) => readdirSync(folder).filter((name) => name.endsWith(".bc"));
const off = (prefix: string, names: string) => names.split(" ").map((name) => `-D${prefix}${name}=OFF`);

async function buildOwn(name: string, major: number, options: string[], targets: string[] = []) {
  const env = { PATH: `${llvm(major)}/bin:${process.env.PATH}` };
  const folder = referenceOf(name);
  mkdirSync(folder, { recursive: true });
  // PoCL's CMake leaves files in the current folder.
  await execa("cmake", ["-S", tree(name), "-B", folder, "-G", "Ninja", "-Wno-dev", ...options], { env, cwd: folder });
  await execa("ninja", ["-C", folder, ...targets]);
  return folder;
}

const argsFor = (name: string, major: number) => [
  ...[tree(name), "--config", join(repository, "examples", name, "clcforge.json")],
  ...["--llvm", llvm(major), ...realCache()],
];

/** The name of an input file is no part of a library. */
async function expectEqualTo(folder: string, out: string, major: number) {
  const textOf = async (file: string) => (await disassemble(file, llvm(major))).replace(/^source_filename = .*/m, "");
  expect(librariesIn(out)).toEqual(librariesIn(folder));
  for (const file of librariesIn(out))
    expect((await textOf(join(out, file))) === (await textOf(join(folder, file))), file).toBe(true);
}

async function rocmsOwn() {
  // Its CMake wants only clang's path from this package, which not every LLVM has.
  const clang = referenceOf("clang-package");
  mkdirSync(clang, { recursive: true });
  writeFiles(clang, {
    "ClangConfig.cmake": `add_executable(clang IMPORTED GLOBAL)
      set_target_properties(clang PROPERTIES IMPORTED_LOCATION \${LLVM_TOOLS_BINARY_DIR}/clang)`,
  });
  const options = [`-DCMAKE_PREFIX_PATH=${llvm(17)}`, `-DLLVM_DIR=${llvm(17)}/lib/cmake/llvm`, `-DClang_DIR=${clang}`];
  const folder = join(await buildOwn("rocm", 17, options), "amdgcn/bitcode");
  expect(librariesIn(folder)).toEqual(expect.arrayContaining(["ocml.bc", "oclc_daz_opt_on.bc"]));
  return folder;
}

test("ROCm's libraries equal those of its CMake build", async () => {
  await expectEqualTo(await rocmsOwn(), (await built(argsFor("rocm", 17))).out, 17);
});

test.each([
  ["with", () => llvm(17)],
  ["without", () => bareLlvm(llvm(17))],
])("ROCm's libraries equal them from its CMake alone, %s LLVM's development files", async (_, prefix) => {
  const { out } = await built([tree("rocm"), "--from-cmake", "--llvm", prefix(), ...realCache()]);
  await expectEqualTo(await rocmsOwn(), join(out, "amdgcn/bitcode"), 17);
});

test("ROCm's description gives its math library references", async () => {
  const filters = ["frexp_f64", "scalbn_f32", "sincospi_f32", "sinpi_f32", "len3_f16"].map(
    (name) => `--filter=__ocml_${name}`,
  );
  const { stdout } = await clcforge([
    "test",
    ...argsFor("rocm", 17),
    "-t",
    "ocml",
    ...filters,
    "--samples=3000",
    "--json",
  ]);
  const verdicts = JSON.parse(stdout).libraries[0].signatures.map(
    ({ signature, verdict }) => `${signature} ${verdict}`,
  );
  // The one overflows on the way to len3(512, 0, 0), and the other gives -0 for 1.
  expect(verdicts).toEqual([
    "__ocml_frexp_f64(double, int*) pass",
    "__ocml_len3_f16(half, half, half) fail",
    expect.stringMatching(/^__ocml_scalbn_f32\(float, int\) (pass|delegated)/),
    "__ocml_sincospi_f32(float, float*) pass",
    "__ocml_sinpi_f32(float) fail",
  ]);
});

test("ISPC's target builtins equal those of its CMake build", async () => {
  const build = await buildOwn("ispc", 19, off("ISPC_INCLUDE_", "EXAMPLES TESTS RT UTILS"), ["target-builtins-bc"]);
  const folder = join(build, "share/ispc");
  expect(librariesIn(folder)).toContain("builtins_target_avx2_i32x8_64bit_unix.bc");
  await expectEqualTo(folder, (await built(argsFor("ispc", 19))).out, 19);
});

test("PoCL's library for one CPU has the exports and bodies of its CMake build", async () => {
  const options = [
    ...[
      `-DWITH_LLVM_CONFIG=${llvm(16)}/bin/llvm-config`,
      "-DKERNELLIB_HOST_CPU_VARIANTS=haswell",
      "-DLLC_HOST_CPU=haswell",
    ],
    ...off("ENABLE_", "ICD TESTS EXAMPLES HWLOC POCLCC SPIRV"),
  ];
  const folder = join(await buildOwn("pocl", 16, options, ["kernel_host_haswell"]), "lib/kernel/host");
  const [ours, theirs] = [(await built(argsFor("pocl", 16))).out, folder].map((each) =>
    join(each, "kernel-x86_64-pc-linux-gnu-haswell.bc"),
  );
  const symbolsOf = async (file: string) => (await execa(llvmTool("llvm-nm", llvm(16)), [file])).stdout;
  expect(await symbolsOf(ours)).toBe(await symbolsOf(theirs));
  // SLEEF comes in by a second link, which puts the functions in another order.
  expect((await clcforge(["diff", ours, theirs, "--llvm", llvm(16)])).stdout).toMatch(
    /^The libraries differ:\n +module properties: 1\n\nmodule properties:\n +symbol order\n/,
  );
});
