import fc from "fast-check";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { compareLibraries, type Disassembler } from "../../cli/inspect/compare.ts";
import { textDiff } from "../../cli/inspect/text-diff.ts";
import { readLibrary } from "../../cli/formats/library.ts";
import { assemble, compile, disassemble, pipe, sampleSource, spirvSample } from "../formats/samples.ts";
import { scratch } from "../support/scratch.ts";

const disassembler: Disassembler = async (_, modules) => modules.map(({ bytes }) => disassemble(bytes));
const compare = (a: Uint8Array, b: Uint8Array) =>
  compareLibraries(readLibrary(a, "a"), readLibrary(b, "b"), disassembler);

async function differences(a: Uint8Array, b: Uint8Array) {
  const { equal, properties, symbols } = await compare(a, b);
  expect(equal).toBe(properties.length + symbols.length === 0);
  const aspects = ["declaration", "attributes", "body"];
  return [
    ...properties.map(({ property }) => property),
    ...symbols.map((s) => [s.change, s.role, s.signature, ...aspects.filter((aspect) => aspect in s)].join(" ")),
  ].sort();
}

const bitcode = (source: string) => compile(source, "spir64--", ["-O1"]);

describe.each([
  ["bitcode", bitcode],
  ["SPIR-V", (source: string) => spirvSample(source)],
])("%s", (_, build) => {
  const against = (from: string | RegExp, to: string) =>
    differences(build(sampleSource), build(sampleSource.replace(from, to)));

  test("finds nothing in a copy", async () => expect(await against("", "")).toEqual([]));

  test("a new function renumbers everything, yet is the only difference", async () => {
    const added = `float first(__global int *p) { _Pragma("unroll 2") for (int i = 0; i < p[1]; i++) p[i] += 77; return 1.5f; }\n`;
    expect(await against("OVERLOAD float wave", `${added}OVERLOAD float wave`)).toEqual(["added export first"]);
  });

  test("finds a changed body, table and import", async () => {
    expect(await against("x > 9", "x > 8")).toContain("changed export wave(float) body");
    expect(await against("{1, 2, 3}", "{1, 2, 4}")).toEqual(["changed export table body"]);
    expect(await against(/missing_helper/g, "other")).toEqual([
      "added import other",
      "changed internal hidden body",
      "removed import missing_helper",
    ]);
  });

  test("finds a changed attribute", async () => {
    const [a, b] = ["", "__attribute__((always_inline))"].map((x) => build(`${x} int f(void) { return 1; }`));
    expect((await compare(a, b)).symbols).toMatchObject([{ name: "f", attributes: { added: ["alwaysinline"] } }]);
  });

  test("the same functions in another order still differ", async () => {
    const [f, g] = ["int f(void) { return 1; }", "int g(void) { return 2; }"];
    expect(await differences(build(f + g), build(g + f))).toEqual(["symbol order"]);
  });
});

const ir = `target triple = "spir"
  define i32 @"a b#0"(i32* %p) #0 { %v = load i32, i32* %p, !range !0
    ret i32 %v }
  attributes #0 = { nounwind "features"="+a, +b" }
  !named = !{!1}
  !0 = !{i32 0, i32 9}
  !1 = !{!"one"}`;

test.each([
  ['"spir"', '"spir64"', "target triple"],
  ['"one"', '"two"', "!named"],
  ["i32 9", "i32 8", "changed export a b#0 body"],
  ["define", "define linkonce_odr", "changed export a b#0 declaration"],
  ["+b", "+c", "changed export a b#0 attributes"],
])("sees %s become %s", async (from, to, difference) => {
  expect(await differences(assemble(ir), assemble(ir.replace(from, to)))).toEqual([difference]);
});

test("the path of a source does not count, though link-time optimisation hashes it", async () => {
  const source = "static __attribute__((noinline)) int f(int x) { return x * x; } int g(int x) { return f(x); }";
  const at = (path: string) =>
    pipe(
      "opt",
      ["-module-summary", "-o", "-"],
      disassemble(bitcode(source)).replace(/(?<=source_filename = ").*(?=")/, path),
    );
  expect(disassemble(at("a.cl")).split("^0 =")[1]).not.toBe(disassemble(at("b.cl")).split("^0 =")[1]);
  expect(await differences(at("a.cl"), at("b.cl"))).toEqual([]);
});

test("libraries of two formats are compared by their names", async () => {
  const [a, b] = ["int f(void) { return 1; }", "int g(void) { return 1; }"];
  expect(await differences(bitcode(a), spirvSample(a + b))).toEqual(["added export g", "format"]);
});

test("archives are compared member by member, the path of a source aside", async () => {
  function archive(...members: [string, string, string?][]) {
    const files = members.map(([name, result, path = "here"], index) => [
      `${index}/${name}.bc`,
      assemble(`source_filename = "${path}"\ndefine i32 @${name}${result[0]}() { ret i32 ${result} }`),
    ]);
    const folder = scratch(Object.fromEntries(files));
    pipe("llvm-ar", ["qc", join(folder, "x.a"), ...files.map(([name]) => join(folder, name as string))], "");
    return readFileSync(join(folder, "x.a"));
  }
  const original = archive(["f", "1"], ["f", "2"], ["g", "3"]);
  expect(await differences(original, archive(["f", "1", "there"], ["f", "2"], ["g", "3"]))).toEqual([]);
  expect(await differences(original, archive(["f", "1"], ["f", "20"], ["g", "3"]))).toEqual(["changed export f2 body"]);
  expect(await differences(original, archive(["g", "3"], ["f", "1"], ["f", "2"]))).toEqual(["member order"]);
  expect(await differences(original, archive(["f", "1"], ["f", "2"]))).toEqual(["member", "removed export g3"]);
});

describe("numbered symbols", () => {
  const helper = (name: string, code: string) => `define internal i32 @${name}(i32 %x) { %r = ${code}\n ret i32 %r }\n`;
  const caller = (name: string, first: string, second: string) =>
    `define i32 @${name}(i32 %x) { %r = call i32 @${first}(i32 %x)\n %s = call i32 @${second}(i32 %r)\n ret i32 %s }\n`;
  const [add, mul] = ["add i32 %x, 1", "mul i32 %x, 3"];

  describe.each([
    ["0", "1", "2"],
    ["h", "h.12", "h.3"],
  ])("@%s and @%s", (one, two, three) => {
    const original = () => assemble(helper(one, add) + helper(two, mul) + caller("f", one, two));

    test("that trade their numbers are no change", async () => {
      expect(
        await differences(original(), assemble(helper(one, mul) + helper(two, add) + caller("f", two, one))),
      ).toEqual([]);
    });

    test("that trade their places in a caller change that caller", async () => {
      const swapped = assemble(helper(one, mul) + helper(two, add) + caller("f", one, two));
      expect(await differences(original(), swapped)).toEqual(["changed export f body"]);
    });

    test("are followed through a change and a new neighbour", async () => {
      const edited = assemble(
        helper(one, "xor i32 %x, 9") + helper(two, add) + helper(three, "mul i32 %x, 4") + caller("f", two, three),
      );
      expect(await differences(original(), edited)).toEqual([
        `added internal ${one}.new`,
        `changed internal ${two} body`,
      ]);
      expect((await compare(original(), edited)).affected).toMatchObject([{ name: "f", through: [two] }]);
    });
  });
});

test("a changed table reaches its readers' callers, and no other export", async () => {
  const edited = sampleSource.replace("{1, 2, 3}", "{1, 2, 4}");
  for (const build of [
    (source: string) => compile(source, "spir64--", ["-O0"]),
    (source: string) => spirvSample(source),
  ]) {
    const { affected } = await compare(build(sampleSource), build(edited));
    expect(affected.map(({ signature }) => signature).filter((name) => !name.includes("entry"))).toEqual([
      "wave(float)",
    ]);
    expect(affected.map(({ name }) => name)).toContain("entry");
  }
});

test("the producer can be passed over, and hides nothing else", async () => {
  const lenient = (a: Uint8Array, b: Uint8Array) =>
    compareLibraries(readLibrary(a, "a"), readLibrary(b, "b"), disassembler, { ignoreProducer: true });
  const text = disassemble(compile(sampleSource, "spir64--", ["-O1", "-g"]));
  const other = text.replaceAll("clang version", "another clang");
  const spirv = spirvSample();
  const pairs = [
    [assemble(text), assemble(other)],
    [spirv, Buffer.from(spirv).fill(7, 8, 12)],
  ] as const;
  for (const [a, b] of pairs) expect([(await compare(a, b)).equal, (await lenient(a, b)).equal]).toEqual([false, true]);
  expect((await lenient(assemble(text), assemble(other.replace("9.000000e+00", "8.000000e+00")))).equal).toBe(false);
});

test("a text diff is empty only for equal texts, and turns the first into the second but for numbers", () => {
  const line = fc
    .tuple(fc.nat(5), fc.constantFrom("add", "mul"), fc.nat(5))
    .map(([to, code, from]) => `  %${to} = ${code} %${from}`);
  const blank = (lines: string[]) => lines.map((each) => each.replace(/%\d+/g, "%"));
  const property = fc.property(fc.array(line), fc.array(line), (before, after) => {
    const patch = textDiff(before, after);
    expect(patch === "").toBe(before.join() === after.join());
    const result = blank(before);
    for (const hunk of patch.split(/^(?=@@)/m).filter(Boolean)) {
      const [head, ...lines] = hunk.trimEnd().split("\n");
      const [, removed, start] = /,(\d+) \+(\d+)/.exec(head)!.map(Number);
      result.splice(start - 1, removed, ...blank(lines.filter((each) => each[0] !== "-").map((each) => each.slice(1))));
    }
    expect(result).toEqual(blank(after));
  });
  fc.assert(property, { seed: 3, numRuns: 500 });
});
