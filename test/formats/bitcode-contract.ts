// What the bitcode reader must see in the modules of one version of LLVM. The text of llvm-dis is the oracle.
import { expect, test } from "vitest";
import { bodiesOf, readLibrary } from "../../cli/formats/library.ts";
import { compile, disassemble, sampleSource } from "./samples.ts";

export function expectToMatchText(bitcode: Uint8Array, prefix: string) {
  const library = readLibrary(bitcode, "x.bc");
  const text = disassemble(bitcode, prefix);
  const groups = new Map([...text.matchAll(/^attributes (#\d+) = \{ (.*) \}$/gm)].map(([, id, list]) => [id, list]));
  const bodies = bodiesOf(library);
  expect(text).toContain(`target triple = "${library.modules[0].triple}"`);

  const functions = library.modules[0].symbols.filter(({ kind, defined }) => kind === "function" && defined);
  const printed = [...text.matchAll(/^define ([^@]*)@([\w.]+)\((.*)\n((?:.*\n)*?)\}$/gm)];
  expect(printed.length).toBeGreaterThan(0);
  expect(
    functions.map((symbol) => ({
      name: symbol.name,
      linkage: symbol.linkage,
      attributes: symbol.attributes.join(" "),
      metadata: bodies.get(symbol)!.metadata,
      uses: [...bodies.get(symbol)!.uses]
        .map(({ name }) => name)
        .filter(isCode)
        .sort(),
    })),
  ).toEqual(
    printed.map(([, front, name, back, body]) => ({
      name,
      linkage: /^(internal|private|weak_odr|weak|linkonce_odr|available_externally)\b/.exec(front)?.[1] ?? "external",
      attributes: groups.get(/#\d+/.exec(back)?.[0] ?? "")?.replace(/(?<=\w)\([^"]*?\)(?= |$)/g, "") ?? "",
      metadata: [...back.matchAll(/ !([\w.]+) !\d/g)].map(([, kind]) => kind),
      uses: [...new Set([...body.matchAll(/@([\w.]+)/g)].map(([, used]) => used))].filter(isCode).sort(),
    })),
  );
}

// Depending on the version, debug records are printed as calls.
const isCode = (name: string) => !name.startsWith("llvm.dbg.");

export function bitcodeContract(prefix: string) {
  test.each([
    ["spir--", 32, ["-O0"]],
    ["spir64--", 64, ["-O2", "-g"]],
    ["amdgcn-amd-amdhsa", 64, ["-O2", "-nogpulib", "-cl-fast-relaxed-math"]],
  ])(`${prefix}: reads what llvm-dis prints for %s`, (triple, pointerBits, flags) => {
    const bitcode = compile(sampleSource, triple, flags, prefix);
    expectToMatchText(bitcode, prefix);
    const { modules, imports, exports } = readLibrary(bitcode, "x.bc");
    expect(modules[0]).toMatchObject({
      pointerBits,
      producer: expect.stringContaining(`LLVM ${modules[0].llvmMajor}.`),
    });
    expect(imports.map(({ name }) => name)).toEqual(["missing_table", "missing_helper"]);
    expect(exports).toContainEqual(expect.objectContaining({ name: "table", kind: "variable" }));
  });
}
