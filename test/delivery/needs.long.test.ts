// Each layout's needs, against a library that meets them all and against ones that break one each.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test, vi } from "vitest";
import { digestOf } from "../../cli/support/digest.ts";
import { assemble, compile, disassemble, spirvSample, withoutOpNames } from "../formats/samples.ts";
import { built, clcforge, jsonOf } from "../support/cli.ts";
import { scratch } from "../support/scratch.ts";
import { clspvFamilies, mesaFamilies, stubsOf } from "../support/stubs.ts";
import { description, listing, manifestOf, manifestPath, project, tools } from "./project.ts";

let model;

beforeAll(async () => {
  model = manifestOf((await built([project(), ...tools, "-t", "clspv,clspv64,spirv,spirv64"])).out);
});

/** Installs, with no tool at hand, an output folder that holds these libraries. */
async function install(files: Record<string, Uint8Array>, args: string[], llvm = "19.1.0") {
  const [from, prefix] = [scratch(), scratch()];
  const libraries = Object.entries(files).map(([target, bytes]) => {
    const entry = model.libraries.find((each) => [each.target, ...each.shortNames].includes(target));
    const { path } = entry.files[0];
    writeFileSync(join(from, path), bytes);
    return { ...entry, files: [{ path, sha256: digestOf(bytes) }], toolchain: { ...entry.toolchain, llvm } };
  });
  writeFileSync(manifestPath(from), JSON.stringify({ ...model, libraries, headers: [] }));
  vi.stubEnv("PATH", scratch());
  const result = await jsonOf("install", ["--from", from, "--prefix", prefix, ...args]).finally(vi.unstubAllEnvs);
  return { ...result, prefix, from };
}

const marked = "noinline !clspv_libclc_builtin !{}";
const assumed = 'noinline "llvm.assume"="other,clspv_libclc_builtin"';

/** All that clspv needs, soundly defined, except that `erfc(float)` has these traits. */
function bitcode(bits: number, traits = marked, linkage = "linkonce_odr", families = clspvFamilies, more = "") {
  const names = disassemble(compile(stubsOf(families))).match(/(?<=^define.*@)\w+/gm)!;
  const others = names.filter((name) => name !== "_Z4erfcf");
  return assemble(`target datalayout = "e-p:${bits}:${bits}"
    define ${linkage} float @_Z4erfcf(float %x) ${traits} { ret float %x }
    ${others.map((name) => `define linkonce_odr void @${name}() ${marked} { ret void }`).join("\n")}
    define float @__clc_helper(float %x) { ret float %x }
    ${more}`);
}

/** The install is refused for this one fault, and the option that its error shows lets it through. */
async function expectRefusal(files: Record<string, Uint8Array>, layout: string, fault: string, llvm?: string) {
  const refused = await install(files, ["--layout", layout], llvm);
  expect(refused.stderr.split("\n")).toEqual([
    expect.stringContaining(fault),
    expect.stringMatching(/^Nothing was installed.* pass --accept \S+$/),
  ]);
  expect([refused.exitCode, readdirSync(refused.prefix)]).toEqual([2, []]);
  const name = refused.stderr.split(" ").at(-1)!;
  const accepted = await install(files, ["--layout", layout, "--strict", "--accept", name], llvm);
  expect([accepted.exitCode, accepted.stderr]).toEqual([0, expect.stringMatching(/^clcforge: accepted: /)]);
  expect(manifestOf(accepted.from).libraries[0].acceptedAtInstall).toEqual([name]);
  return accepted;
}

describe.each(["clspv-flat", "clspv-spir", "clspv-unknown", "clspv-vulkan"])("%s", (layout) => {
  test("gives the marker as metadata, beside the attribute, and has nothing to warn of", async () => {
    const files = { clspv: bitcode(32, assumed), clspv64: bitcode(64) };
    const { stderr, prefix } = await install(files, ["--layout", layout, "--strict"]);
    expect(stderr).toBe("");
    const texts = Object.keys(listing(prefix)).map((name) => disassemble(readFileSync(join(prefix, name))));
    expect(texts.map((text) => text.match(/^define.*@_Z4erfcf.*!clspv_libclc_builtin/gm)?.length)).toEqual([1, 1]);
    expect(texts.join()).toContain('"llvm.assume"="other,clspv_libclc_builtin"');
  });

  test("refuses a builtin without the marker", async () => {
    const fault = `the layout '${layout}' does not fit 'clspv64.bc': 'erfc(float)' lacks the marker`;
    await expectRefusal({ clspv: bitcode(32), clspv64: bitcode(64, "noinline") }, layout, fault);
  });

  test("refuses a library without a builtin that clspv has no code for", async () => {
    const files = { clspv: bitcode(32, marked, "linkonce_odr", clspvFamilies.slice(1)), clspv64: bitcode(64) };
    await expectRefusal(files, layout, "the consumer needs 'cbrt'");
  });
});

test.each([
  ["its pointers have 64 bits, not 32", () => bitcode(64)],
  ["'erfc(float)' is not noinline", () => bitcode(32, "!clspv_libclc_builtin !{}")],
  ["'erfc(float)' is not linkonce_odr", () => bitcode(32, marked, "")],
  [
    "nothing defines '__clc_lost'",
    () => bitcode(32, marked, "linkonce_odr", clspvFamilies, "declare void @__clc_lost()"),
  ],
  ["it is SPIR-V, not LLVM bitcode", () => spirvSample()],
  ["cannot read 'clspv.bc'", () => Buffer.from("text")],
])("clspv-flat refuses a library of which %s, unless that is accepted", async (fault, make) => {
  const files = { clspv: make(), clspv64: bitcode(64) };
  const { prefix } = await expectRefusal(files, "clspv-flat", fault);
  expect(files.clspv.equals(readFileSync(join(prefix, "share/clc/clspv--.bc")))).toBe(true);
});

test("a clspv that reads LLVM 22's bitcode needs no linkonce_odr", async () => {
  const files = { clspv: bitcode(32, marked, ""), clspv64: bitcode(64, marked, "") };
  expect((await install(files, ["--layout", "clspv-flat"], "22.1.0")).stderr).toBe("");
});

test("of two layouts with one path, the one that adds the marker wins, in either order", async () => {
  model.layouts.plain = { libraries: [{ target: "clspv", to: "{datadir}/clc/clspv--.bc" }] };
  for (const order of [
    ["plain", "clspv-flat"],
    ["clspv-flat", "plain"],
  ]) {
    const files = { clspv: bitcode(32, assumed), clspv64: bitcode(64) };
    const { prefix } = await install(
      files,
      order.map((name) => `--layout=${name}`),
    );
    expect(disassemble(readFileSync(join(prefix, "share/clc/clspv--.bc")))).toMatch(/@_Z4erfcf.*!clspv_libclc_builtin/);
  }
});

describe("Mesa", () => {
  const source = stubsOf(mesaFamilies);
  const whole = () => spirvSample(source);
  const withBody = (signature: string, body: string, before = "") =>
    spirvSample(before + source.replace(`void ${signature} {}`, `float ${signature} { ${body} }`));

  test("one width is enough, and none is refused", async () => {
    const { stderr, prefix } = await install({ spirv64: whole() }, ["--layout", "mesa"]);
    expect(stderr).toBe("");
    expect(Object.keys(listing(join(prefix, "share/clc")))).toEqual([
      "spirv64-mesa3d-.spv",
      "spirv64-unknown-unknown/libclc.spv",
    ]);
    const none = await install({ clspv: bitcode(32) }, ["--layout", "mesa"]);
    expect(none).toMatchObject({ exitCode: 2, stderr: expect.stringContaining("needs 'spirv' or 'spirv64'") });
  });

  test("without -t, it builds the widths that the project has", async () => {
    const { mesa64 } = JSON.parse(description()).targets;
    const [root, prefix] = [project({ "clcforge.json": description({ targets: { mesa64 } }) }), scratch()];
    const args = ["--prefix", prefix, "--layout", "mesa", "--accept", "exports", "--accept", "mangled"];
    expect((await clcforge(["install", root, ...tools, ...args])).stdout).toContain("spirv64-mesa3d-.spv");
  });

  test("a target that -t names, and that the layout would leave out, is refused", async () => {
    const files = { spirv64: whole(), clspv: bitcode(32) };
    expect((await install(files, ["--layout", "mesa"])).exitCode).toBe(0);
    const { stderr, exitCode } = await install(files, ["--layout", "mesa", "-t", "spirv64,clspv"]);
    expect([exitCode, stderr]).toEqual([2, expect.stringContaining("no chosen layout has a place for 'clspv.bc'")]);
  });

  test.each([
    ["'acos(float)' has no OpName", () => withoutOpNames(whole())],
    ["the consumer needs 'acos'", () => spirvSample(stubsOf(mesaFamilies.slice(1)))],
    ["it lacks 'sin(float4)'", () => spirvSample(source.replace(/.*void sin\(float4 .*/, ""))],
    ["its pointers have 32 bits", () => spirvSample(source, "spir--")],
    ["it is LLVM bitcode, not SPIR-V", () => bitcode(64)],
    [
      "nothing defines '__lost', and 'sin(float)' needs it",
      () => withBody("sin(float p0)", "return __lost(p0);", "float __lost(float);"),
    ],
    [
      "'exp2(float)' calls itself in a cycle, through '__step', then the instruction exp2",
      () => withBody("exp2(float p0)", "return __step(p0);", "float __step(float x) { return __builtin_exp2f(x); }"),
    ],
  ])("refuses a library of which %s", async (fault, make) => {
    await expectRefusal({ spirv64: make() }, "mesa", fault);
  });

  test.each([
    ["another builtin's instruction", "return __builtin_log2f(p0);"],
    ["its own instruction for another type", "return __builtin_exp2((double)p0);"],
  ])("a builtin may use %s", async (_, body) => {
    const spirv64 = withBody("exp2(float p0)", body, "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n");
    expect((await install({ spirv64 }, ["--layout", "mesa"])).stderr).toBe("");
  });

  test("the fork's layout wants the fork's version function", async () => {
    await expectRefusal({ spirv64: whole() }, "mesa-fork", "needs '__clc_mesa_libclc_version'");
    const spirv64 = spirvSample(`${source} int __clc_mesa_libclc_version(void) { return 1; }`);
    expect((await install({ spirv64 }, ["--layout", "mesa-fork"])).stderr).toBe("");
  });
});

test("the clang layout says once that a clang before 22 does not look there", async () => {
  const files = { clspv: bitcode(32), clspv64: bitcode(64) };
  await expectRefusal(files, "clang", "LLVM 21 built it, not 22 or newer", "21.1.0");
  expect((await install(files, ["--layout", "clang"], "22.1.0")).stderr).toBe("");
});
