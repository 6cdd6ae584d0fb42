import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { disassemble, output, symbols } from "../lib-src/bundled.ts";
import { compileCallers, kernel } from "../lib-src/callers.ts";
import { overloadsOf } from "../lib-src/overloads.ts";
import { gpus, testTargets } from "../lib-src/target-suite.ts";
import { llvmTool } from "../support/llvm.ts";
import { llvm } from "../support/real.ts";
import { scratch } from "../support/scratch.ts";
import { translatorFor } from "../support/upstream.ts";

describe.each(process.env.CLCFORGE_FULL_MATRIX ? [15, 16, 17, 18, 19, 21, 22, 23] : [15, 19, 22])(
  "the bundled library on LLVM %i",
  (major) => {
    const prefix = llvm(major);
    const file = testTargets(prefix, translatorFor(major));

    test("kernels that call the loads and stores compile to a gfx900 object with no undefined symbol", () => {
      // Unoptimised, a kernel with all these calls needs more stack than the GPU has.
      const flags = ["--target=amdgcn-amd-amdhsa", "-mcpu=gfx900", "-nogpulib", "-O1"];
      const kernels = compileCallers(overloadsOf("amdgcn"), kernel, flags, prefix);
      const folder = scratch();
      const [callers, linked, object] = ["callers.bc", "linked.bc", "kernels.o"].map((name) => join(folder, name));
      output(llvmTool("llvm-link", prefix), [...kernels, "-o", callers]);
      output(llvmTool("llvm-link", prefix), ["--only-needed", callers, file("amdgcn.bc"), "-o", linked]);
      output(llvmTool("clang", prefix), [...flags, "-c", linked, "-o", object]);

      expect(output(llvmTool("llvm-readelf", prefix), ["--notes", object])).toMatch(/amdhsa-\w*-gfx900/);
      expect(symbols(object, "defined", prefix)).toEqual(
        expect.arrayContaining(["call_all_CL12.kd", "call_all_CL20.kd"]),
      );
      expect(symbols(object, "undefined", prefix)).toEqual([]);
    });

    if (major !== 22) return;
    test.each(["gfx900", "gfx1100"])("every builtin of amdgcn compiles for %s", (gpu) => {
      // The back end would drop each function that is linkonce_odr, and compile a copy of each that it inlines.
      const text = disassemble(file("amdgcn.bc"), prefix).replace(/\b(linkonce_odr|alwaysinline) /g, "");
      const folder = scratch({ "library.ll": text });
      const object = join(folder, "library.o");
      const flags = [`-mtriple=${gpus.amdgcn}`, `-mcpu=${gpu}`, "--filetype=obj"];
      output(llvmTool("llc", prefix), [...flags, join(folder, "library.ll"), "-o", object]);
      const compiled = new Set(symbols(object, "defined", prefix));
      expect(symbols(file("amdgcn.bc"), "defined", prefix).filter((name) => !compiled.has(name))).toEqual([]);
    });
  },
);
