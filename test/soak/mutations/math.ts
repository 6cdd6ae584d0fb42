// Plants a fault in libclc 19's math sources, by changing one token.
// A change that `test` misses is harmful if an independent sweep, or thirty times the samples, finds a wrong value.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { expect } from "vitest";
import { bareLoop } from "../../support/bare-loop.ts";
import { llvmTool } from "../../support/llvm.ts";
import { debianPackage, llvm, tree } from "../../support/real.ts";
import { scratch } from "../../support/scratch.ts";
import { tested } from "../../support/values.ts";

const root = tree("libclc-19");
const math = join(root, "generic/lib/math");
const prefix = llvm(19);
const rest = join(debianPackage("libclc-19"), "usr/lib/clc/nvptx64--.bc");

/** With their bounds in ulp. */
const unary = {
  acos: 4,
  acosh: 4,
  asin: 4,
  asinh: 4,
  atan: 5,
  atanh: 5,
  cbrt: 2,
  cos: 4,
  cosh: 4,
  erf: 16,
  erfc: 16,
  exp: 3,
  exp2: 3,
  exp10: 3,
  expm1: 3,
  log1p: 2,
  sin: 4,
  sinh: 4,
  tan: 5,
  tanh: 5,
};
const bounds = { ...unary, atan2: 6, fmod: 0, hypot: 4, pow: 16, remainder: 0 };
const swaps = {
  "+": "-",
  "-": "+",
  "*": "+",
  "/": "*",
  "<": ">",
  ">": "<",
  "<=": "<",
  ">=": ">",
  "==": "!=",
  "!=": "==",
  "&": "|",
  "|": "&",
  "<<": ">>",
  ">>": "<<",
  "^": "|",
};

const sourcesOf = (name: string) => [`clc_${name}.cl`, `${name}.cl`].map((file) => join(math, file)).filter(existsSync);
const typesOf = (name: string) =>
  (["float", "double"] as const).map((type) => ({ name, type, arguments: name in unary ? 1 : 2 }));

function mutated(text: string, [place, digit, shift]: number[]) {
  const skipped = String.raw`/\*[^]*?\*/|//.*|^\s*#.*|[A-Za-z_]\w*`;
  const token = new RegExp(
    String.raw`${skipped}|(\d[\w.]*(?:(?<=[ep])[-+]\w+)?|<<|>>|[<>=!]=|&&|\|\||[-+*/<>&|^])`,
    "gm",
  );
  const tokens = [...text.matchAll(token)].filter(([, own]) => own && (own in swaps || /^\d/.test(own)));
  const { 0: before, index } = tokens[place! % tokens.length]!;
  const digits = [...before.matchAll(/(?!0x)\d/g)];
  const at = digits[digit! % digits.length]?.index ?? 0;
  const after =
    swaps[before] ?? before.slice(0, at) + ((Number(before[at]) + 1 + (shift! % 9)) % 10) + before.slice(at + 1);
  const line = text.slice(0, index).split("\n").length;
  return {
    text: text.slice(0, index) + after + text.slice(index + before.length),
    change: `${line}: ${before} to ${after}`,
  };
}

/** Undefined if it does not compile. */
async function libraryWith(name: string, text: string) {
  const cwd = scratch({ "changed.cl": text });
  const flags = [
    "--target=nvptx64--",
    "-nogpulib",
    "-O2",
    "-w",
    "-fno-builtin",
    "-cl-no-stdinc",
    "-D__CLC_INTERNAL",
    `-I${root}/generic/include`,
    `-I${math}`,
  ];
  const compile = (source: string, output: string) =>
    execa(llvmTool("clang", prefix), [...flags, "-c", "-emit-llvm", source, "-o", output], { cwd, reject: false });
  const objects = ["changed.cl", ...sourcesOf(name).slice(1)].map((source, index) => [source, `${index}.bc`] as const);
  for (const [source, object] of objects) if ((await compile(source, object)).failed) return undefined;
  await execa(llvmTool("llvm-link", prefix), [...objects.map(([, object]) => object), "-o", "own.bc"], { cwd });
  await execa(llvmTool("llvm-link", prefix), ["own.bc", "--only-needed", rest, "-o", "library.bc"], { cwd });
  return join(cwd, "library.bc");
}

/** Of the scalar signatures alone, which can only make the count lower. */
function testOf(name: string, library: string, ...args: string[]) {
  const filters = typesOf(name).flatMap((each) => [
    "--filter",
    `${name}(${Array(each.arguments).fill(each.type).join(", ")})`,
  ]);
  return tested([library, "--llvm", prefix, "-j", "1", ...filters, ...args]);
}

async function sweep(name: string, library: string) {
  const counts: number[] = [];
  for (const looped of typesOf(name)) {
    const program = await bareLoop(library, looped, prefix, scratch());
    const { stdout, failed } = await execa(program, [looped.type === "float" ? "101" : "1009", String(bounds[name])], {
      reject: false,
      timeout: 300_000,
    });
    counts.push(failed ? Infinity : Number(stdout));
  }
  return counts;
}

function once<T>(work: (name: string) => Promise<T>) {
  const known = new Map<string, Promise<T>>();
  return (name: string) => known.get(name) ?? known.set(name, work(name)).get(name)!;
}

const dense = ["--seed", "2", "--samples", "8000000"];
const original = once(async (name) => (await libraryWith(name, readFileSync(sourcesOf(name)[0]!, "utf8")))!);
const baselineUnder = (...args: string[]) =>
  once(async (name) => {
    const file = join(scratch(), "baseline.json");
    const { stdout, counts } = await testOf(name, await original(name), ...args);
    expect(counts.notRun, name).toBe(0);
    writeFileSync(file, stdout);
    return ["--baseline", file];
  });
const [baseline, denseBaseline] = [baselineUnder(), baselineUnder(...dense)];
const originalSweep = once(async (name) => sweep(name, await original(name)));

async function fateOf(name: string, library: string) {
  if (readFileSync(library).equals(readFileSync(await original(name)))) return "harmless";
  if (!(await testOf(name, library, ...(await baseline(name)))).ok) return "caught";
  const before = await originalSweep(name);
  if ((await sweep(name, library)).some((count, index) => count > before[index]!)) return "missed";
  return (await testOf(name, library, ...(await denseBaseline(name)))).ok ? "harmless" : "missed";
}

export async function plantInMath([choice, ...rolls]: number[]) {
  const name = Object.keys(bounds)[choice! % Object.keys(bounds).length]!;
  const { text, change } = mutated(readFileSync(sourcesOf(name)[0]!, "utf8"), rolls);
  const library = await libraryWith(name, text);
  return library && { fate: await fateOf(name, library), change: `${name}, line ${change}` };
}
