// What the bundled targets promise on any toolchain.
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { demangle } from "../../cli/formats/demangle.ts";
import { clcforge } from "../support/cli.ts";
import { scratch } from "../support/scratch.ts";
import { buildBundled, bundledWith, disassemble, output, symbols } from "./bundled.ts";
import { callersOfEveryBuiltin, compileCallers, kernel } from "./callers.ts";
import { overloadsOf } from "./overloads.ts";

const triples = {
  clspv: "spir--",
  clspv64: "spir64--",
  spirv: "spir--",
  spirv64: "spir64--",
  amdgcn: "amdgcn-amd-amdhsa",
};

export const gpus = { amdgcn: "amdgcn-amd-amdhsa", nvptx64: "nvptx64--nvidiacl" };

/** Each defined function's text. LLVM writes the constant number of a vector's lane as an i64, so that is left out. */
function bodiesOf(ir: string) {
  const code = ir.replace(/^(.* (?:extract|insert)element .*), i64 \d+$/gm, "$1");
  return new Map(Array.from(code.matchAll(/^define [^\n]*?@([\w.]+).*?^}/gms), ([text, name]) => [name!, text]));
}

function reachedFrom(roots: string[], bodies: Map<string, string>) {
  const reached = new Set(roots.filter((name) => bodies.has(name)));
  for (const name of reached)
    for (const [, callee] of bodies.get(name)!.matchAll(/@([\w.]+)/g)) if (bodies.has(callee!)) reached.add(callee!);
  return reached;
}

/** Declares the tests, and gives a way to name a built file in further ones. */
export function testTargets(prefix: string, translator: string | undefined) {
  const translating = translator ? ["--llvm-spirv", translator] : [];
  let folder: string;
  beforeAll(async () => {
    folder = await buildBundled(["all"], translating, prefix);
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
    "%s exports the loads, stores and others that no consumer has",
    (target, triple) => {
      const overloads = overloadsOf(target);
      const kernels = compileCallers(overloads, kernel, [`--target=${triple}`, "-nogpulib", "-O0"], prefix);
      const called = new Set(kernels.flatMap((path) => symbols(path, "undefined", prefix)));
      expect(called.size).toBe(overloads.length);
      const exports = new Set(linkage(target).exports);
      expect([...called].filter((name) => !exports.has(name))).toEqual([]);
    },
  );

  test.each(Object.entries(gpus))(
    "%s answers a call of every pure builtin, and imports only the consumer's",
    (target, triple) => {
      const called = symbols(callersOfEveryBuiltin(triple, prefix), "undefined", prefix);
      expect(called.length).toBeGreaterThan(10_000);
      const { exports, imports } = linkage(target);
      const defined = new Set(exports);
      expect(called.filter((name) => !defined.has(name))).toEqual([]);
      expect(imports.sort()).toEqual(["_Z12get_local_idj", "_Z14get_local_sizej", "_Z7barrierj"]);
    },
  );

  test.each(["mesa", "clspv-flat"])("it installs with the layout %s under --strict", async (layout) => {
    const { exitCode, stderr } = await clcforge([
      ...["install", ...bundledWith(prefix), ...translating],
      ...["--layout", layout, "--strict", "--prefix", scratch()],
    ]);
    expect(exitCode, stderr).toBe(0);
  });

  test("clspv's float code needs no doubles, no 64-bit integers and no intrinsics", () => {
    const bodies = bodiesOf(disassemble(file("clspv.bc"), prefix));
    const narrow = [...bodies.keys()].filter((name) => /^_Z\d/.test(name) && !/double|long/.test(demangle(name)));
    const reached = reachedFrom(narrow, bodies);
    expect(reached.size).toBeGreaterThan(2000);
    expect([...reached].filter((name) => /\b(i64|double)\b|@llvm\./.test(bodies.get(name)!))).toEqual([]);
  });

  test.each(["spirv", "spirv64"])("%s passes spirv-val", (target) => {
    expect(output("spirv-val", ["--target-env", "spv1.1", file(`${target}.spv`)])).toBe("");
  });

  test.each(["clspv", "clspv64"])("%s's fma has no 64-bit arithmetic and no floating-point arithmetic", (target) => {
    const bodies = bodiesOf(disassemble(file(`${target}.bc`), prefix));
    const code = Array.from(reachedFrom(["_Z3fmafff"], bodies), (name) => bodies.get(name)).join("\n");
    expect(new Set(code.match(/\bi\d+\b/g))).toEqual(new Set(["i1", "i32"]));
    expect(code).not.toMatch(/\b(fadd|fsub|fmul|fdiv|fcmp|double)\b|@llvm\.fm|@_Z3mad/);
  });

  test.each([
    ["clspv", ["noinline", "clspv_libclc_builtin"]],
    ["clspv64", ["noinline", "clspv_libclc_builtin"]],
    ["amdgcn", ["alwaysinline"]],
    ["nvptx64", ["alwaysinline"]],
    ...[4, 8, 16, 32, 64].map((width): [string, string[]] => [`spmd${width}`, ["alwaysinline"]]),
  ])("every export of %s is %s", (target, marks) => {
    const text = disassemble(file(`${target}.bc`), prefix);
    const groups = new Map(Array.from(text.matchAll(/^attributes (#\d+) = (.*)/gm), (match) => [match[1], match[2]]));
    const heads = text
      .match(/^define (?!internal).*/gm)!
      .map((head) => head.replace(/#\d+/, (group) => groups.get(group)!));
    expect(heads.filter((head) => !marks.every((mark) => head.includes(mark)))).toEqual([]);
  });

  test.each(["spirv", "spirv64"])("%s leaves inlining to its consumer", (target) => {
    const controls = output("spirv-dis", ["--raw-id", file(`${target}.spv`)]).match(/OpFunction %\d+ \S+/g)!;
    expect(controls.filter((control) => /\bInline/.test(control))).toEqual([]);
  });

  return file;
}
