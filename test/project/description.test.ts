import { readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import * as z from "zod";
import { FileView } from "../../cli/disk/file-view.ts";
import { resolveLibraries } from "../../cli/project/library.ts";
import { openProject } from "../../cli/project/project.ts";
import { descriptionSchema } from "../../cli/project/schema.ts";
import { selectTargets } from "../../cli/project/targets.ts";
import { fillReferences, fillVariables } from "../../cli/project/template.ts";
import { InputError } from "../../cli/support/errors.ts";
import { repository } from "../support/cli.ts";
import { scratch } from "../support/scratch.ts";

function open(description: object | string, files = {}) {
  const text = typeof description === "string" ? description : JSON.stringify({ version: 1, ...description }, null, 1);
  return openProject(new FileView(), { source: scratch({ "clcforge.json": text, ...files }) });
}

function libraries(description: object | string, { major = 19, targets = [] as string[], ...rest } = {}) {
  return selectTargets(open(description).targets, targets).flatMap((target) =>
    resolveLibraries(target, { llvm: { major, minor: 0 }, ...rest }),
  );
}

test("the build writes the JSON Schema of descriptions", async () => {
  const schema = JSON.stringify(z.toJSONSchema(descriptionSchema, { reused: "ref", target: "draft-7" }), null, 2);
  expect(readFileSync(join(repository, "targets/schema/clcforge.schema.json"), "utf8")).toBe(`${schema}\n`);
});

describe("settings", () => {
  test("go from families to the target to everyTarget", () => {
    const [library] = libraries({
      families: {
        a: { flags: { clang: ["-a", ["-Xclang", "-x"]] } },
        b: { extends: "a", flags: { clang: { add: ["-b"] } } },
      },
      targets: { t: { extends: "b", flags: { clang: { prepend: ["-t"], remove: [["-Xclang", "-x"]] } } } },
      everyTarget: { flags: { clang: { add: ["-e"], remove: ["-a", "-never-there"] } } },
    });
    expect(library.settings.flags.clang).toEqual(["-t", "-b", "-e"]);
  });

  test("of a release can be edited, the translator's flags included", () => {
    const edit = { flags: { "llvm-spirv": { remove: ["--spirv-ext=+SPV_KHR_fma"] } } };
    const [library] = libraries({ extends: "libclc-23", families: { spirv: edit } }, { targets: ["spirv64"] });
    expect(library.settings.flags["llvm-spirv"]).toEqual(["--spirv-max-version=1.1"]);
  });

  test.each([
    [15, ["-old"]],
    [16, ["-16", "-mid"]],
    [18, ["-mid"]],
    [19, []],
  ])("under a condition apply on LLVM %i", (major, flags) => {
    const when = Object.entries({ "<=15": "-old", ">15 <19": "-mid", "16": "-16" }).map(([llvm, flag]) => ({
      if: { llvm },
      flags: { opt: { add: [flag] } },
    }));
    expect(libraries({ targets: { t: { flags: { opt: [] }, when } } }, { major })[0].settings.flags.opt).toEqual(flags);
  });

  test("give one target for each cell of a matrix, whole or sparse", () => {
    const targets = {
      "w{w}-{m}": { matrix: { w: [4, 8], m: ["i1", "i8"] }, output: "{m}/{w}.bc" },
      "s{w}": { matrix: [{ w: 4 }, { w: 64 }] },
    };
    expect(libraries({ targets }).map(({ output }) => output)).toEqual([
      "i1/4.bc",
      "i8/4.bc",
      "i1/8.bc",
      "i8/8.bc",
      "s4.bc",
      "s64.bc",
    ]);
  });

  test("that are an empty object still count", () => {
    expect(libraries({ targets: { t: { archive: {} } } })[0].archive).toBe("t.a");
  });

  test("give one library for each device, with its aliases", () => {
    const found = libraries({ targets: { t: { devices: { x: ["y"], z: [] }, flags: { clang: ["-mcpu={device}"] } } } });
    expect(found.map(({ output, aliases, settings }) => [output, aliases, settings.flags.clang])).toEqual([
      ["x-t.bc", ["y-t.bc"], ["-mcpu=x"]],
      ["z-t.bc", [], ["-mcpu=z"]],
    ]);
  });
});

describe("a mistake names the file, the line and what was expected", () => {
  test.each([
    [
      '{\n"version": 1,\n"targets": { "t": {\n"tripel": "x" } } }',
      /clcforge.json:4: targets.t: unknown key 'tripel', did you mean 'triple'\?/,
    ],
    [
      '{\n"version": 1,\n"targets": { "t": { "flags": {\n"clang": "-O2" } } } }',
      /:4: targets.t.flags.clang: expected a list or an object/,
    ],
    [
      '{\n"version": 1,\n"targets": { "t": { "flags": { "opt": {\n"ad": [] } } } } }',
      /:4: targets.t.flags.opt: unknown key 'ad', did you mean 'add'/,
    ],
    [
      '{ "version": 1, "targets": { "t": { "inlining": "alway" } } }',
      /targets.t.inlining: expected 'always', 'never', 'default', 'clspv'/,
    ],
    [{ targets: { t: { includes: {} } } }, /targets.t.includes: expected a list, or one of prepend, add and remove/],
    ['{ "version": 2 }', /:1: version: expected 1; a higher version needs a newer clcforge/],
    ['{\n"version": 1\n"targets": {} }', /:3: not valid JSON: comma expected/],
    ['{ "version": 1, "targets": { "t": {},\n"t": {} } }', /:2: key 't' stands twice/],
    [{ extends: "libclc-20" }, /extends: no description 'libclc-20'; the known ones are .*libclc-19, libclc-21/],
    [{ extends: "./clcforge.json" }, /descriptions form a cycle/],
    [
      { families: { a: { extends: "b" }, b: { extends: "a" } }, targets: { t: { extends: "a" } } },
      /families form a cycle: a -> b -> a/,
    ],
    [
      { families: { base: {} }, targets: { t: { extends: "bsae" } } },
      /targets.t.extends: unknown family 'bsae', did you mean 'base'/,
    ],
    [
      { targets: { t: { variables: { width: 1 }, triple: "{widht}" } } },
      /targets.t: unknown variable 'widht'.*did you mean 'width'/,
    ],
    [{ targets: { t: { variables: { a: "{b}", b: "{a}" } } } }, /form a cycle/],
    [{ targets: { t: { matrix: { w: [1, 2] } } } }, /two targets are named 't'/],
    [
      { extends: "families", targets: { t: { extends: "opencl", flags: { opt: { remove: ["-O2"] } } } } },
      /cannot remove '-O2'.*did you mean '-O3'/,
    ],
  ])("%j", (description, message) => {
    expect(() => libraries(description)).toThrow(InputError);
    expect(() => libraries(description)).toThrow(message);
  });
});

describe("target names", () => {
  const releases = [15, 16, 17, 18, 19, 21, 22, 23].map((release) => `libclc-${release}`);

  test.each([...releases, "bundled"])("%s has the five short ones", (name) => {
    const chosen = selectTargets(open({ extends: name }).targets, ["clspv,clspv64;spirv", "spirv64", "amdgcn"]);
    const triples = chosen.map(
      (target) => resolveLibraries(target, { llvm: { major: 23, minor: 0 } })[0].settings.triple,
    );
    expect(triples.join(" ")).toMatch(/^spir(v32)?-\S* spirv?64-\S* spir(v32)?-\S* spirv?64-\S* amdgcn-\S*-amdhsa\S*$/);
  });

  test("any triple of a known family is a target of 23", () => {
    const found = libraries({ extends: "libclc-23" }, { targets: ["amdgcn-mesa-mesa3d,spirv32-x-vulkan,spirv64-x-y"] });
    expect(found.map(({ output, settings }) => [output, settings.triple, settings.inlining])).toEqual([
      ["amdgcn-mesa-mesa3d/libclc.bc", "amdgcn-mesa-mesa3d", "default"],
      ["spirv32-x-vulkan/libclc.bc", "spirv32-x-vulkan", "clspv"],
      ["spirv64-x-y/libclc.spv", "spirv64-x-y", "default"],
    ]);
    expect(() => libraries({ extends: "libclc-23" }, { targets: ["r600--"] })).toThrow(/unknown target 'r600--'/);
  });
});

test("a template keeps text that is no placeholder, and gives back an escaped one", () => {
  const plain = fc.stringMatching(/^([^{]|\{[0-9 ,])*$/);
  const property = fc.property(plain, plain, (text, value) => {
    const filled = fillVariables(`${text} {v} {{v}} {input}`, { v: value });
    expect(fillReferences(filled, (name) => `<${name}>`)).toBe(`${text} ${value} {v} <input>`);
  });
  fc.assert(property, { seed: 1 });
});
