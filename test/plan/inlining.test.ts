import { chmodSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { definitions } from "../support/ir.ts";
import { llvmTool } from "../support/llvm.ts";
import { expectPolicy, policies } from "../support/policies.ts";
import { buildOf, projectWith, tryBuild } from "../support/project.ts";
import { scratch } from "../support/scratch.ts";

const hardCoded = { inliningMacro: { name: "DEF", header: "lib.h", native: "always" } };
const header = { "include/lib.h": "#define STEP 1\n#define DEF __attribute__((always_inline))\n" };

describe.each(policies)("--inlining %s", (policy) => {
  test("replaces what a tree's own header defines", async () => {
    const { out } = await buildOf(projectWith(hardCoded, header), "--inlining", policy);
    expectPolicy(await definitions(join(out, "one.bc")), policy);
  });
});

test("a file can have a policy of its own, and IR keeps its attributes", async () => {
  const settings = { inlining: "always", perFile: { "lib/b.cl": { inlining: "clspv" } }, sources: { files: ["c.ll"] } };
  const ir = 'target triple = "spir64-unknown-unknown"\ndefine i32 @c(i8* %p) {\n  ret i32 0\n}\n';
  const [a, b, c] = await definitions(join((await buildOf(projectWith(settings, { "c.ll": ir }))).out, "one.bc"));
  expectPolicy([a], "always");
  expectPolicy([b], "clspv");
  expectPolicy([c], "default");
});

test("a header that already gives the policy is left alone, patches and all", async () => {
  const patched = { "include/lib.h": "#define STEP 1\n#define DEF __attribute__((always_inline, cold))\n" };
  const [a] = await definitions(join((await buildOf(projectWith(hardCoded, patched))).out, "one.bc"));
  expect(a.attributes).toMatch(/alwaysinline cold/);
});

test("a policy that cannot be expressed is refused", async () => {
  const unknown = await tryBuild(projectWith({}), "--inlining", "__attribute__((no_such_thing))");
  expect(unknown).toMatchObject({
    exitCode: 2,
    stderr: expect.stringMatching(/cannot express .*unknown attribute 'no_such_thing'/),
  });
  const misspelt = await tryBuild(projectWith({}), "--inlining", "allways");
  expect(misspelt).toMatchObject({ exitCode: 2, stderr: expect.stringContaining("did you mean 'always'") });

  const spirv = await tryBuild(projectWith({ steps: ["spirv"] }), "--inlining", "clspv");
  expect(spirv).toMatchObject({ exitCode: 2, stderr: expect.stringContaining("SPIR-V cannot carry the marker") });

  const script = `#!/bin/sh\nexec ${llvmTool("clang")} '-Dassume(x)=' -Dclspv_libclc_builtin= "$@"\n`;
  const clang = join(scratch({ clang: script }), "clang");
  chmodSync(clang, 0o755);
  const deaf = await tryBuild(projectWith({ inlining: "clspv" }), "--clang", clang);
  expect(deaf).toMatchObject({ exitCode: 2, stderr: expect.stringContaining("honours neither spelling") });
});
