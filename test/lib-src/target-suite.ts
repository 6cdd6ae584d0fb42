// What the bundled targets promise on any toolchain.
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { buildBundled, disassemble, output, symbols } from "./bundled.ts";
import { compileCallers, kernel } from "./callers.ts";
import { overloadsOf } from "./overloads.ts";

const triples = {
  clspv: "spir--",
  clspv64: "spir64--",
  spirv: "spir--",
  spirv64: "spir64--",
  amdgcn: "amdgcn-amd-amdhsa",
};

/** Declares the tests, and gives a way to name a built file in further ones. */
export function testTargets(prefix: string, translator: string) {
  let folder: string;
  beforeAll(async () => {
    folder = await buildBundled(["all"], ["--llvm-spirv", translator], prefix);
  });
  const file = (name: string) => join(folder, name);

  function linkage(target: string) {
    if (!target.startsWith("spirv")) {
      const library = file(`${target}.bc`);
      return { exports: symbols(library, "defined", prefix), imports: symbols(library, "undefined", prefix) };
    }
    const text = output("spirv-dis", ["--raw-id", file(`${target}.spv`)]);
    const named = (kind: string) =>
      Array.from(text.matchAll(new RegExp(`LinkageAttributes "(.*)" ${kind}`, "g")), (match) => match[1]);
    return { exports: named("Export"), imports: named("Import") };
  }

  test.each(Object.entries(triples))(
    "%s exports just the names that kernels call, and imports none",
    (target, triple) => {
      const overloads = overloadsOf(target);
      const kernels = compileCallers(overloads, kernel, [`--target=${triple}`, "-nogpulib", "-O0"], prefix);
      const called = kernels.flatMap((path) => symbols(path, "undefined", prefix));
      expect(new Set(called).size).toBe(overloads.length);
      const { exports, imports } = linkage(target);
      expect(exports.sort()).toEqual(called.sort());
      expect(imports).toEqual([]);
    },
  );

  test.each(["spirv", "spirv64"])("%s passes spirv-val", (target) => {
    expect(output("spirv-val", ["--target-env", "spv1.1", file(`${target}.spv`)])).toBe("");
  });

  test.each(["clspv", "clspv64"])("%s's fma has no 64-bit arithmetic and no floating-point arithmetic", (target) => {
    const definitions = disassemble(file(`${target}.bc`), prefix).match(/^define [^\n]*@_Z3fma.*?^}/gms)!;
    expect(definitions).toHaveLength(6);
    // LLVM writes the constant number of a vector's lane as an i64.
    const code = definitions.join("\n").replace(/^(.* (?:extract|insert)element .*), i64 \d+$/gm, "$1");
    expect(new Set(code.match(/\bi\d+\b/g))).toEqual(new Set(["i1", "i32"]));
    expect(code).not.toMatch(/\b(fadd|fsub|fmul|fdiv|fcmp|double)\b|@llvm\.fm/);
    expect(code.match(/@[\w.]+/g)!.filter((name) => !/^@(_Z3fma|llvm\.)/.test(name))).toEqual([]);
  });

  test.each([
    ["clspv", ["noinline", "clspv_libclc_builtin"]],
    ["clspv64", ["noinline", "clspv_libclc_builtin"]],
    ["amdgcn", ["alwaysinline"]],
    ...[4, 8, 16, 32, 64].map((width): [string, string[]] => [`spmd${width}`, ["alwaysinline"]]),
  ])("every function of %s is %s", (target, marks) => {
    const text = disassemble(file(`${target}.bc`), prefix);
    const groups = new Map(Array.from(text.matchAll(/^attributes (#\d+) = (.*)/gm), (match) => [match[1], match[2]]));
    const heads = text.match(/^define .*/gm)!.map((head) => head.replace(/#\d+/, (group) => groups.get(group)!));
    expect(heads.filter((head) => !marks.every((mark) => head.includes(mark)))).toEqual([]);
  });

  test.each(["spirv", "spirv64"])("%s leaves inlining to its consumer", (target) => {
    const controls = output("spirv-dis", ["--raw-id", file(`${target}.spv`)]).match(/OpFunction %\d+ \S+/g)!;
    expect(controls.filter((control) => control.includes("Inline"))).toEqual([]);
  });

  return file;
}
