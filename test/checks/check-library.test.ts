// Each check passes on a healthy library, and alone fails on the same library with one fault.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { checkLibrary } from "../../cli/checks/check-library.ts";
import type { Expectations } from "../../cli/checks/expectations.ts";
import { validate } from "../../cli/checks/validators.ts";
import { readLibrary } from "../../cli/formats/library.ts";
import { requireReadable } from "../../cli/toolchain/reading.ts";
import { rewrite } from "../formats/linkage-contract.ts";
import { assemble, compile, disassemble, pipe, spirvSample } from "../formats/samples.ts";
import { llvmMajor, llvmTool } from "../support/llvm.ts";
import { scratch } from "../support/scratch.ts";

const marker = llvmMajor >= 19 ? "clspv_libclc_builtin" : 'assume("clspv_libclc_builtin")';
const source = `
#define OVERLOAD __attribute__((overloadable))
#define NOINLINE __attribute__((noinline))
#define MARKED __attribute__((${marker}))
OVERLOAD float fabs(float);
float __clc_table(float);
static NOINLINE float reduce(float x) { return __clc_table(fabs(x)); }
OVERLOAD NOINLINE MARKED float sin(float x) { return reduce(x); }
OVERLOAD NOINLINE MARKED float cos(float x) { return x; }
NOINLINE float __clc_table(float x) { return x * x; }
`;
const expected: Expectations = {
  format: "bitcode",
  triple: "spir64--",
  pointerBits: 64,
  imports: ["@opencl"],
  exports: ["sin(float)"],
  helpers: ["__clc_*"],
  inlining: "never",
  marker: "clspv_libclc_builtin",
  linkage: "linkonce_odr",
  mangled: true,
};

const build = (text = source, triple = "spir64--") => rewrite(compile(text, triple, ["-O1", "-w"]));
const withoutTable = source.replace("NOINLINE float __clc_table", "NOINLINE float __clc_tabel");

const validated = (bytes: Uint8Array, tool: string | undefined) =>
  validate(readLibrary(bytes, "library"), join(scratch({ library: bytes }), "library"), { tool });

async function findings(bytes: Uint8Array, expectations = expected) {
  const library = readLibrary(bytes, "library");
  const all = [
    ...(await validated(bytes, library.format === "spirv" ? "spirv-val" : llvmTool("opt"))),
    ...checkLibrary(library, expectations),
  ];
  return all.map(({ check, message, known }) => `${known ? "known " : ""}${check}: ${message}`);
}

describe("bitcode", () => {
  test("a healthy library has no finding", async () => expect(await findings(build())).toEqual([]));

  test.each([
    ["NOINLINE MARKED float cos", "MARKED float cos", "inlining: 'cos(float)' is not noinline"],
    ["MARKED float cos", "float cos", "marker: 'cos(float)' lacks the marker clspv_libclc_builtin"],
    ["OVERLOAD NOINLINE MARKED float cos", "NOINLINE MARKED float cos", "mangled: 'cos' is not overloadable"],
    ["float cos", "__attribute__((weak)) float cos", "linkage: 'cos(float)' is not linkonce_odr"],
    ["float sin(float", "float sin(int", "exports: the consumer needs 'sin(float)', which is not exported"],
    [/fabs/g, "fabz", "unresolved: nothing defines 'fabz(float)', and 'sin(float)' needs it"],
    ["OVERLOAD float fabs", "float fabs", "unresolved: nothing defines 'fabs', and 'sin(float)' needs it"],
    [source, withoutTable, "unresolved: nothing defines '__clc_table', and 'sin(float)' needs it"],
    [source, "static int unused(void) { return 1; }", "empty: it exports nothing"],
  ])("fault %#: %s", async (from, to, finding) => {
    expect(await findings(build(source.replace(from, to)))).toEqual([finding]);
  });

  test("a policy of always inlining", async () => {
    const always = source.replace("((noinline))", "((always_inline))");
    expect(await findings(build(always), { ...expected, inlining: "always" })).toEqual([]);
    expect(await findings(build(), { ...expected, inlining: "always" })).toHaveLength(2);
  });

  test.each([
    [/spir64-[^"]*/, "nvptx64-nvidia-cuda", "triple: its triple is 'nvptx64-nvidia-cuda', not 'spir64--'"],
    ['datalayout = "e-', 'datalayout = "e-p:32:32-', "pointerBits: its pointers have 32 bits, not 64 bits"],
    [/fmul float %\w+/, "fmul float %2", expect.stringMatching(/^valid: LLVM's verifier rejects it: .*own value/)],
  ])("fault in the IR: %s", async (from, to, finding) => {
    const text = disassemble(build()).replace(from, to);
    expect(await findings(pipe("llvm-as", ["-disable-verify", "-o", "-"], text))).toEqual([finding]);
  });

  test("a recorded defect is marked, and hides no other", async () => {
    const knownDefects = { unresolved: ["__clc_table"], marker: ["fabz"] };
    expect(
      (await findings(build(withoutTable.replaceAll("fabs", "fabz")), { ...expected, knownDefects })).sort(),
    ).toEqual([
      expect.stringMatching(/^known unresolved: nothing defines '__clc_table'/),
      expect.stringMatching(/^unresolved: nothing defines 'fabz\(float\)'/),
    ]);
  });

  test("a variable that only a table refers to is traced to its builtin", async () => {
    const text = `@gone = external global i32
      @table = internal constant [1 x i32*] [i32* @gone]
      define i32* @pick(i32 %i) { %p = getelementptr [1 x i32*], [1 x i32*]* @table, i32 0, i32 %i
        %v = load i32*, i32** %p
        ret i32* %v }`;
    expect(await findings(assemble(text), {})).toEqual(["unresolved: nothing defines 'gone', and 'pick' needs it"]);
  });

  test("bitcode newer than the toolchain is refused in one line", () => {
    expect(() => requireReadable(readLibrary(build(), "x.bc"), llvmMajor - 1)).toThrow(
      new RegExp(
        `^cannot read 'x.bc': LLVM ${llvmMajor}\\S* wrote it, .*; name LLVM ${llvmMajor} or newer with --llvm$`,
      ),
    );
  });
});

describe("SPIR-V", () => {
  const plain = (text: string) => text.replace(`__attribute__((${marker}))`, "");
  const spirv: Expectations = { format: "spirv", pointerBits: 64, spirvVersion: "1.1", helpers: ["__clc_*"] };
  const healthy = () => spirvSample(plain(source));
  const patched = (offset: number, word: number, bytes = healthy()) => (bytes.writeUInt32LE(word, offset), bytes);

  test("a healthy library has no finding", async () => expect(await findings(healthy(), spirv)).toEqual([]));

  test.each([
    [() => spirvSample(plain(withoutTable)), "unresolved: nothing defines '__clc_table', and 'sin(float)' needs it"],
    [() => spirvSample(plain(source), "spir--"), "pointerBits: its pointers have 32 bits, not 64 bits"],
    [() => patched(4, 0x10300), "spirvVersion: it is SPIR-V 1.3, newer than 1.1"],
    [() => patched(12, 3), expect.stringMatching(/^valid: spirv-val rejects it: .*bound/)],
    [() => patched(24, 9999), expect.stringMatching(/^valid: spirv-val rejects it: .*capability/)],
    [build, "format: it is LLVM bitcode, not SPIR-V"],
  ])("fault %#", async (make, finding) => expect(await findings(make(), spirv)).toEqual([finding]));

  test("a validator that is absent, or too old for an extension, says that it could not judge", async () => {
    expect(await validated(healthy(), undefined)).toMatchObject([
      { check: "unvalidated", message: expect.stringContaining("not installed") },
    ]);
    const extension = Buffer.concat([
      Buffer.from([17, 0, 2, 0, 15, 39, 0, 0, 10, 0, 4, 0]),
      Buffer.from("SPV_XYZ_new\0"),
    ]);
    const newer = Buffer.concat([healthy().subarray(0, 20), extension, healthy().subarray(20)]);
    expect(await validated(newer, "spirv-val")).toMatchObject([
      { check: "unvalidated", message: expect.stringContaining("too old for SPV_XYZ_new") },
    ]);
  });

  test.each([
    ["OpConstantNull %int", 0],
    ["OpUndef %int", 1],
  ])("a struct's index that is %s has %i findings, whatever spirv-val's age", async (index, count) => {
    const input = `OpCapability Addresses OpCapability Linkage OpCapability Kernel OpMemoryModel Physical64 OpenCL
      %void = OpTypeVoid %int = OpTypeInt 32 0 %pair = OpTypeStruct %int %int %index = ${index}
      %toPair = OpTypePointer Function %pair %toInt = OpTypePointer Function %int %type = OpTypeFunction %void %toPair
      %f = OpFunction %void None %type %p = OpFunctionParameter %toPair %entry = OpLabel
      %first = OpInBoundsPtrAccessChain %toInt %p %index %index OpReturn OpFunctionEnd`;
    const bytes = execFileSync("spirv-as", ["--target-env", "spv1.1", "-", "-o", "-"], { input });
    expect(await validated(bytes, "spirv-val")).toHaveLength(count);
  });
});

test("in an archive, members supply one another, and what no builtin reaches does not count", async () => {
  const folder = scratch({
    "sin.bc": build(withoutTable),
    "table.bc": build("float gone(float); float __clc_table(float x) { return gone(x); }"),
    "spare.bc": build("float unused(float); float __clc_spare(float x) { return unused(x); }"),
  });
  pipe("llvm-ar", ["qc", ...["x.a", "sin.bc", "table.bc", "spare.bc"].map((name) => join(folder, name))], "");
  expect(await findings(readFileSync(join(folder, "x.a")), { ...expected, format: "archive" })).toEqual([
    "unresolved: nothing defines 'gone', and 'sin(float)' needs it",
  ]);
});
