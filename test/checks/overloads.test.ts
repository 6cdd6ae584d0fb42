// The table of required overloads against clang's own declarations, and how gaps are weighed.
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import type { Expectations } from "../../cli/checks/expectations.ts";
import { checkOverloads } from "../../cli/checks/overloads.ts";
import { overloadedBuiltins, requiredOverloads } from "../../cli/opencl/overloads.ts";
import { readLibrary } from "../../cli/formats/library.ts";
import { compile } from "../formats/samples.ts";
import { llvmPrefix } from "../support/llvm.ts";

const libraryOf = (signatures: string[], triple = "spir64--", flags: string[] = []) => {
  const definitions = signatures.map((signature) => `__attribute__((overloadable)) void ${signature} {}`);
  const text = `#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n${definitions.join("\n")}`;
  return readLibrary(compile(text, triple, ["-w", "-nogpulib", "-include", "opencl-c-base.h", ...flags]), "a.bc");
};
const signatures = (family: string, type = /float/) =>
  requiredOverloads(family)
    .map(({ parameters }) => `${family}(${parameters})`)
    .filter((signature) => type.test(signature) && !/half|double/.test(signature.replace(type, "")));
const lacked = (library: ReturnType<typeof libraryOf>) =>
  checkOverloads(library, { overloads: "error" }).errors.map(({ signature }) => signature);

test("the table is what clang's opencl-c.h declares", () => {
  const args = "--target=spir64-- -cl-no-stdinc -include opencl-c.h -E -P -x cl -".split(" ");
  // The first names every address space, and the second adds ctz.
  const header = ["-cl-std=CL1.2", "-cl-std=CL2.0"]
    .map((version) =>
      execFileSync(join(llvmPrefix, "bin/clang"), [version, ...args], { input: "", maxBuffer: 1 << 26 }),
    )
    .join("");
  const declared = new Map<string, Set<string>>();
  for (const [, family, list] of header
    .replace(/__attribute__\(\(.*?\)\)/g, "")
    .matchAll(/(\w+)\s*\(([^()]*)\)\s*;/g)) {
    const parameters = list.split(",").map((parameter) => {
      const plain = parameter
        .replace(/\b(const|volatile)\b/g, "")
        .replace("unsigned ", "u")
        .trim();
      const [, space, type, star] = /^(?:(?:__)?(global|local|private|constant)\s+)?(\w+)\s*(\*?)/.exec(plain) ?? [];
      return star ? `__${space ?? "generic"} ${type}*` : type;
    });
    declared.set(family, (declared.get(family) ?? new Set()).add(parameters.join(", ")));
  }
  // Generic pointers, and the extension for integer dot products.
  const optional = /__generic|^dot\(u?char4/;
  for (const family of overloadedBuiltins) {
    const theirs = [...(declared.get(family) ?? [])].filter((list) => !optional.test(`${family}(${list})`));
    const ours = requiredOverloads(family).map(({ parameters }) => parameters);
    expect.soft(ours.sort(), family).toEqual(theirs.sort());
  }
});

test.each(["spir--", "spir64--", "amdgcn--", "nvptx64--"])("tells address spaces apart on %s", (triple) => {
  const gone = [
    "fract(float3, __private float3*)",
    "remquo(float, float, __local int*)",
    "vload2(size_t, __constant float*)",
  ];
  const all = ["fract", "remquo"].flatMap((family) => signatures(family));
  const loads = requiredOverloads("vload2").flatMap(({ parameters, needs }) =>
    needs.length ? [] : `vload2(${parameters})`,
  );
  expect(
    lacked(
      libraryOf(
        [...all, ...loads].filter((each) => !gone.includes(each)),
        triple,
      ),
    ),
  ).toEqual(gone);
});

test.each(["spir64--", "amdgcn--", "nvptx64--"])("takes generic pointers for all spaces on %s", (triple) => {
  const generic = new Set(signatures("modf").map((signature) => signature.replace(/__\w+/, "__generic")));
  expect(lacked(libraryOf([...generic].slice(1), triple, ["-cl-std=CL2.0"]))).toEqual(signatures("modf").slice(0, 3));
});

test("asks for an optional type only of a library that has it somewhere", () => {
  expect(lacked(libraryOf(signatures("sin")))).toEqual([]);
  expect(lacked(libraryOf([...signatures("sin"), ...signatures("cos"), ...signatures("cos", /double/)]))).toEqual(
    signatures("sin", /double/),
  );
});

describe("a gap", () => {
  const library = libraryOf([...signatures("sin").slice(2), ...signatures("cos").slice(1)]);
  const coverage = { without: [], lacking: { scalars: "sin", nothing: "tan", everything: "*" } };
  const release = { overloadsOf: "r", released: { coverage, hasAllSources: true } };
  const all = ["cos(float)", "sin(float)", "sin(float2)"];

  test.each<[string, Expectations, object]>([
    ["that nothing promises is nothing", {}, {}],
    ["beside a promised signature is nothing", { exports: ["sin(float4)"] }, {}],
    ["in a promised family warns", { exports: ["c*"] }, { warnings: ["cos(float)"] }],
    ["is ignored on request", { exports: ["cos"], overloads: "ignore" }, {}],
    ["fails on request", { overloads: "error" }, { errors: all }],
    ["fails on request, also beside borrowed lists", { overloads: "error", advisory: true }, { errors: all }],
    [
      "only warns against another release's record",
      { ...release, advisory: true },
      { warnings: ["sin(float2)", ...signatures("tan")], accepted: all.slice(0, 2) },
    ],
    [
      "fails if the release had not got it",
      release,
      { errors: ["sin(float2)"], accepted: all.slice(0, 2), dropped: signatures("tan") },
    ],
    ["never fails a target without a record", { overloadsOf: "r" }, { accepted: all }],
  ])("%s", (_, expected, outcome) => {
    const gaps = Object.entries(checkOverloads(library, expected)).filter(([, list]) => list.length > 0);
    expect(Object.fromEntries(gaps.map(([kind, list]) => [kind, list.map((gap) => gap.signature ?? gap)]))).toEqual(
      outcome,
    );
  });
});
