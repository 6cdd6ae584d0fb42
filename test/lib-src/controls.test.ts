import { join } from "node:path";
import { expect, test } from "vitest";
import { buildBundled, disassemble } from "./bundled.ts";

async function controls(...settings: string[]) {
  const folder = await buildBundled(
    ["amdgcn-controls"],
    settings.flatMap((setting) => ["--set", setting]),
  );
  const definitions = disassemble(join(folder, "amdgcn-controls.bc")).matchAll(
    /^@(\w+) = linkonce_odr .*addrspace\(4\) constant (i\d+ \d+)/gm,
  );
  return Object.fromEntries(Array.from(definitions, ([, name, value]) => [name, value]));
}

const safe = {
  __oclc_unsafe_math_opt: "i8 0",
  __oclc_daz_opt: "i8 0",
  __oclc_finite_only_opt: "i8 0",
  __oclc_correctly_rounded_sqrt32: "i8 1",
  __oclc_ISA_version: "i32 9000",
};

test("the five constants have safe defaults", async () => {
  expect(await controls()).toEqual(safe);
});

test.each([
  ["unsafe_math=1", { __oclc_unsafe_math_opt: "i8 1" }],
  ["daz=1", { __oclc_daz_opt: "i8 1" }],
  ["finite_only=1", { __oclc_finite_only_opt: "i8 1" }],
  ["correctly_rounded_sqrt=0", { __oclc_correctly_rounded_sqrt32: "i8 0" }],
  ["gpu=gfx803", { __oclc_ISA_version: "i32 8003" }],
  ["gpu=gfx90a", { __oclc_ISA_version: "i32 9010" }],
  ["gpu=gfx1030", { __oclc_ISA_version: "i32 10300" }],
])("--set %s changes one constant", async (setting, changed) => {
  expect(await controls(setting)).toEqual({ ...safe, ...changed });
});

test("an unknown GPU is an error", async () => {
  await expect(controls("gpu=gfx9000")).rejects.toThrow(/exited with 2:.*gfx9000/s);
});
