// What the linkage rewrite must do with one version of LLVM.
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { rewriteLinkage } from "../../cli/formats/linkage.ts";
import { scratch } from "../support/scratch.ts";
import { assemble, compile, disassemble, pipe, sampleSource } from "./samples.ts";

export const rewrite = (bitcode: Uint8Array) =>
  rewriteLinkage(bitcode, { linkage: "linkonce_odr", dropNamedMetadata: ["opencl.ocl.version"] });

export function linkageContract(prefix: string) {
  const run = (tool: string, args: string[], input: string | Uint8Array) => pipe(tool, args, input, prefix);
  const save = (bitcode: Uint8Array) => run("opt", ["-preserve-bc-uselistorder=false", "-o", "-"], bitcode);
  const dump = (bitcode: Uint8Array) => run("llvm-bcanalyzer", ["-dump"], bitcode).toString();

  // The same change made by LLVM itself, on the text.
  function expectedText(bitcode: Uint8Array) {
    const text = disassemble(bitcode, prefix)
      .replace(/^!opencl\.ocl\.version.*\n/m, "")
      .replace(/^define (?!internal|weak)/gm, "define linkonce_odr ")
      .replace(/^@table = /m, "@table = linkonce_odr ");
    return disassemble(save(assemble(text, prefix)), prefix);
  }

  describe.each([true, false])(`${prefix}, use lists: %s`, (useLists) => {
    const compiled = compile(sampleSource, "spir64--", ["-O1"], prefix);
    const options = ["-O2", `-preserve-bc-uselistorder=${useLists}`, "-bitcode-mdindex-threshold=0"];
    const input = run("opt", [...options, "-o", "-"], compiled);

    test("gives the text that LLVM's own load, change and save gives", () => {
      expect(dump(input).includes("USELIST")).toBe(useLists);
      expect(dump(input)).toContain("<INDEX ");
      const text = disassemble(rewrite(input), prefix);
      expect(text).toBe(expectedText(input));
      expect(text).toMatch(/^define linkonce_odr .*@_Z4wavef/m);
      expect(text).toMatch(/^define weak .*@replaceable/m);
      expect(text).toMatch(/^@missing_table = external /m);
      expect(dump(rewrite(input))).toContain("(offset match)");
      expect(dump(rewrite(input))).not.toContain("USELIST");
    });

    test("can be loaded lazily, and its symbols listed", () => {
      const kernel = "int loop11(__global int *); kernel void k(__global int *p) { *p = loop11(p); }";
      const folder = scratch({ "lib.bc": rewrite(input), "k.bc": compile(kernel, "spir64--", [], prefix) });
      const library = join(folder, "lib.bc");
      const linked = run("llvm-link", ["--only-needed", "-S", join(folder, "k.bc"), library], "").toString();
      expect(linked).toMatch(/^define linkonce_odr .*@loop11/m);
      expect(linked).not.toContain("@loop10");
      const flags = ["-O0", "-S", "-Xclang", "-mlink-builtin-bitcode", "-Xclang", library];
      expect(compile(kernel, "spir64--", flags, prefix).toString()).toMatch(/^define internal .*@loop11/m);
      expect(run("llvm-nm", [library], "").toString()).toMatch(/ W _Z4wavef$/m);
    });
  });

  test(`${prefix}: a linker symbol table does not keep the old linkage`, () => {
    const input = compile("int one(void) { return 1; }", "nvptx64--", [], prefix);
    const folder = scratch({ "in.bc": input, "out.bc": rewrite(input) });
    expect(dump(input)).toContain("SYMTAB_BLOCK");
    expect(dump(rewrite(input))).not.toContain("SYMTAB_BLOCK");
    expect(run("llvm-nm", [join(folder, "out.bc")], "").toString()).toMatch(/ W one$/m);
  });
}
