import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { output, symbols } from "../lib-src/bundled.ts";
import { compileCallers, kernel } from "../lib-src/callers.ts";
import { overloadsOf } from "../lib-src/overloads.ts";
import { testTargets } from "../lib-src/target-suite.ts";
import { llvmTool } from "../support/llvm.ts";
import { llvm, llvmSpirv } from "../support/real.ts";
import { scratch } from "../support/scratch.ts";

describe.each([15, 19, 22])("the bundled library on LLVM %i", (major) => {
  const prefix = llvm(major);
  const file = testTargets(prefix, llvmSpirv(major));

  test("kernels that call every builtin compile to a gfx900 object with no undefined symbol", () => {
    const flags = ["--target=amdgcn-amd-amdhsa", "-mcpu=gfx900", "-nogpulib", "-O0"];
    const kernels = compileCallers(overloadsOf("amdgcn"), kernel, flags, prefix);
    const folder = scratch();
    const [linked, object] = [join(folder, "linked.bc"), join(folder, "kernels.o")];
    output(llvmTool("llvm-link", prefix), [...kernels, file("amdgcn.bc"), file("amdgcn-controls.bc"), "-o", linked]);
    output(llvmTool("clang", prefix), [...flags, "-c", linked, "-o", object]);

    expect(output(llvmTool("llvm-readelf", prefix), ["--notes", object])).toContain("amdhsa--gfx900");
    expect(symbols(object, "defined", prefix)).toEqual(
      expect.arrayContaining(["call_all_CL12.kd", "call_all_CL20.kd"]),
    );
    expect(symbols(object, "undefined", prefix)).toEqual([]);
  });
});
