// The checks on libclc itself: what pristine releases give, and a real library with one fault at a time.
import { appendFileSync, cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { disassemble, pipe } from "../formats/samples.ts";
import { built, clcforge } from "../support/cli.ts";
import { debianPackage, llvm, llvmSpirv, realCache, tree } from "../support/real.ts";
import { scratch, writeFiles } from "../support/scratch.ts";

/** Each library's findings, by its file name. */
async function verified(source: string, folder: string, ...args: string[]) {
  const { stdout, stderr, exitCode } = await clcforge(["verify", source, "-o", folder, "--json", ...args]);
  expect(exitCode, stderr).toBeLessThan(2);
  const { libraries, ok } = JSON.parse(stdout);
  expect(exitCode).toBe(ok ? 0 : 1);
  return Object.fromEntries(
    libraries.map(({ path, findings }) => [
      path.slice(folder.length + 1),
      findings.map(({ known, message }) => (known ? "known: " : "") + message),
    ]),
  );
}

test("Debian's libclc 19, which upstream's build made, has no finding", async () => {
  const folder = join(debianPackage("libclc-19"), "usr/lib/clc");
  const targets = ["-t", "amdgcn,nvptx64--,r600--"];
  const findings = await verified(tree("libclc-19"), folder, "--llvm", llvm(19), ...targets);
  expect(Object.values(findings)).toEqual(Array(6).fill([]));
});

test("bitcode that is newer than the toolchain gets one line", async () => {
  const file = join(debianPackage("libclc-19"), "usr/lib/clc/amdgcn--amdhsa.bc");
  const { exitCode, stderr } = await clcforge([
    "verify",
    tree("libclc-19"),
    "-t",
    "amdgcn",
    "-o",
    join(file, ".."),
    "--llvm",
    llvm(15),
  ]);
  expect(stderr).toMatch(
    /^clcforge: cannot read '.*amdhsa.bc': LLVM 19\S* wrote it, and the toolchain is LLVM 15; name LLVM 19 or newer with --llvm$/,
  );
  expect(exitCode).toBe(2);
});

describe("libclc 22's SPIR-V", () => {
  const source = tree("libclc-22");
  const args = ["-t", "spirv64", "--llvm", llvm(22), "--llvm-spirv", llvmSpirv(22)];
  const defect =
    "nothing defines '__clc_flush_denormal_if_not_supported(float)', and 'fma(float, float, float)' needs it";

  test("as published, is delivered with a warning, and verify names its unresolved import", async () => {
    const { out, stderr } = await built([source, ...args, "--as-published"]);
    expect(stderr.match(/^.*warning.*$/gm)).toEqual([
      expect.stringContaining(`${defect} (${source}/clc/lib/generic/math/clc_sw_fma.cl)`),
    ]);
    expect(await verified(source, out, ...args)).toEqual({ "spirv64-mesa3d-.spv": [`known: ${defect}`] });
  });

  test("is healthy by default", async () => {
    const { out, stderr } = await built([source, ...args]);
    expect(stderr).not.toContain("warning");
    expect(await verified(source, out, ...args)).toEqual({ "spirv64-mesa3d-.spv": [] });
  });
});

describe("libclc 19 for clspv", () => {
  const source = scratch();
  const args = ["-t", "clspv", "--llvm", llvm(19)];
  const known = "known: nothing defines '__clc_ep_log', and 'acosh(double)' needs it";
  const added = join(source, "clspv/lib/added.cl");
  let library: Buffer;

  beforeAll(async () => {
    cpSync(tree("libclc-19"), source, { recursive: true, verbatimSymlinks: true });
    library = readFileSync(join((await built([source, ...args, "--as-published"])).out, "clspv--.bc"));
  });

  const verifiedBytes = async (bytes: Uint8Array) =>
    (await verified(source, scratch({ "clspv--.bc": bytes }), ...args))["clspv--.bc"];

  test("has its one known defect, and no finding for what clspv supplies", async () => {
    expect(await verifiedBytes(library)).toEqual([known]);
  });

  test.each([
    [/triple = "spir/, 'triple = "spir64', "its triple is 'spir64-unknown-unknown', not 'spir--'"],
    ["e-p:32:32", "e-p:64:64", "its pointers have 64 bits, not 32 bits"],
    [/define linkonce_odr (.*@_Z4acosf\()/, "define $1", "'acos(float)' is not linkonce_odr"],
    [/(%\d+) = fadd float %\d+/, "$1 = fadd float $1", expect.stringContaining("LLVM's verifier rejects it")],
  ])("verify finds %s changed in the IR", async (from, to, finding) => {
    const text = disassemble(library, llvm(19)).replace(from, to);
    const findings = await verifiedBytes(pipe("llvm-as", ["-disable-verify", "-o", "-"], text, llvm(19)));
    expect(findings.filter((each) => each !== known)).toEqual([finding]);
  });

  test("verify finds it empty once everything is optimised away", async () => {
    const stripped = pipe("opt", ["-passes=globaldce", "-o", "-"], library, llvm(19));
    expect(await verifiedBytes(stripped)).toEqual(["it exports nothing"]);
  });

  test("a source that no list names gets a warning", async () => {
    writeFiles(source, { "clspv/lib/added.cl": "" });
    expect((await built([source, ...args])).stderr).toContain(`warning: no list names '${added}'`);
    appendFileSync(join(source, "clspv/lib/SOURCES"), "\nadded.cl\n");
  });

  test.each([
    [
      "float __clc_typo(float); _CLC_OVERLOAD _CLC_DEF float f(float x) { return __clc_typo(x); }",
      [`nothing defines '__clc_typo', and 'f(float)' needs it (${added})`],
    ],
    [
      "_CLC_OVERLOAD float f(float x) { return x; }",
      [`'f(float)' is not noinline (${added})`, `'f(float)' lacks the marker clspv_libclc_builtin (${added})`],
    ],
    ["_CLC_DEF float f(float x) { return x; }", [`'f' is not overloadable (${added})`]],
    [
      "_CLC_OVERLOAD _CLC_DEF float acos(float x) { return x; }",
      [`'acos(float)' is defined in '${source}/generic/lib/math/acos.cl' and '${added}'`],
    ],
  ])("a build fails on %s", async (text, errors) => {
    writeFileSync(added, `#include <clc/clc.h>\n${text}\n`);
    const { exitCode, stderr } = await clcforge(["build", source, ...args]);
    expect(stderr.match(/^error: .*$/gm)).toEqual(errors.map((error) => expect.stringContaining(error)));
    expect(exitCode).toBe(1);
  });
});

describe("Debian's libclc 15 for Mesa", () => {
  const name = "spirv64-mesa3d-.spv";
  const original = () => readFileSync(join(debianPackage("libclc-15"), "usr/lib/clc", name));
  const findingsOf = async (bytes: Uint8Array) =>
    (await verified(tree("libclc-15"), scratch({ [name]: bytes }), "-t", "spirv64", "--llvm", llvm(15)))[name];
  const known = "known: nothing defines '__clc_ldexp(half, int)', and 'ldexp(half, int)' needs it";
  const withWord = (offset: number, word: number, bytes = original()) => (bytes.writeUInt32LE(word, offset), bytes);
  const renamed = () => Buffer.from(original().toString("latin1").replaceAll("_Z4cbrt", "_Z4cbrx"), "latin1");

  test.each([
    ["no fault", original, []],
    ["a newer version", () => withWord(4, 0x10200), ["it is SPIR-V 1.2, newer than 1.1"]],
    ["a wrong bound", () => withWord(12, 1000), [expect.stringContaining("spirv-val rejects it")]],
    ["a family renamed", renamed, ["the consumer needs 'cbrt', which is not exported"]],
  ])("with %s", async (_, make, expected) => {
    const findings = await findingsOf(make());
    expect(findings).toContain(known);
    expect(findings.filter((each) => each !== known)).toEqual(expected);
  });
});

test("opt's warning that SPIR has no code generator is not passed on, since nobody can act on it", async () => {
  const { stderr } = await built(["--bundled", "-t", "clspv", "--llvm", llvm(22), ...realCache()]);
  expect(stderr).not.toMatch(/warning/i);
});

test.each([
  [19, "spir--"],
  [22, "amdgcn-amd-amdhsa"],
])("IR with no data layout only warns, though LLVM %i adds to it for %s", async (major, triple) => {
  const source = scratch({
    "a.ll": `target triple = "${triple}"\ndefine i32 @f() { ret i32 1 }\n`,
    "clcforge.json": JSON.stringify({
      version: 1,
      targets: { a: { triple, sources: { files: ["a.ll"] }, flags: { clang: ["-nogpulib"] } } },
    }),
  });
  expect((await built([source, "--llvm", llvm(major)])).stderr).toContain("warning: 'a.bc': it has no data layout");
});
