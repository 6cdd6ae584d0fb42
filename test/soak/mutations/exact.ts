// Plants a fault in a builtin whose result is exact, by changing one word of its IR in libclc 19's nvptx64 library.
// A change that `test` misses is harmful if differ.c finds an input on which the result is another than before.
import { readFileSync, writeFileSync } from "node:fs";
import { machine } from "node:os";
import { join } from "node:path";
import { execa } from "execa";
import { demangle } from "../../../cli/formats/demangle.ts";
import { llvmTool } from "../../support/llvm.ts";
import { debianPackage, llvm } from "../../support/real.ts";
import { scratch } from "../../support/scratch.ts";
import { tested } from "../../support/values.ts";

const prefix = llvm(19);
const library = join(debianPackage("libclc-19"), "usr/lib/clc/nvptx64--.bc");
const tool = (name: string, cwd: string, ...args: string[]) => execa(llvmTool(name, prefix), args, { cwd });

// Each of these has a defined result for every input, so any difference is a fault.
const integer = /^(abs|abs_diff|add_sat|sub_sat|r?hadd|mad_hi|mul_hi|mad_sat|rotate|clz|upsample)\(/;
const relational = /^(is[a-z]+|signbit|any|all|select|bitselect)\(/;
const conversion = /^convert_(u?(char|short|int|long)\d*_sat\w*|(float|double)\d*_rt.)\(/;
const memory = /^v(load|store)\w*\((?!.*__(global|local|constant))/;
const kinds = { integer, relational, conversion, memory, "one lane": /^(?!v)\w+\(\w+(3|4|8|16)\b/ };

export const exactKinds = Object.keys(kinds);

const symbols = (await tool("llvm-nm", ".", "--defined-only", "--just-symbol-name", library)).stdout.split("\n");
const symbolsOf = (kind: string) =>
  symbols.filter((symbol) => {
    const text = demangle(symbol);
    return kinds[kind].test(text) && [integer, relational, conversion, memory].some((each) => each.test(text));
  });

const pairs =
  "add sub,and or,xor or,lshr ashr,sext zext,eq ne,slt sle,sgt sge,ult ule,ugt uge,slt ult,sgt ugt,oeq ueq,olt ole,ogt oge,une one,ord uno,sitofp uitofp";
const swaps = pairs.split(",").flatMap((pair) => [pair.split(" "), pair.split(" ").reverse()]);

/** A lane's own words are its number in an extraction or a shuffle, and its entry in a constant vector. */
function mutated(text: string, isOfOneLane: boolean, place: number, choice: number) {
  const number = String.raw`(?<![%#@!.\w<-]|align )-?\d+(?![.\w])`;
  const word = isOfOneLane
    ? String.raw`(?<=(?:<|<i\d+ [^>\n]*, )i\d+ |element .*, i\d+ )${number}(?=[,>\n])`
    : String.raw`\b(?:${swaps.map(([from]) => from).join("|")})\b|${number}(?! x )`;
  const lineAt = (index: number) => text.slice(text.lastIndexOf("\n", index) + 1, index);
  const words = [...text.matchAll(new RegExp(word, "g"))].filter(({ index }) => /^ {2}[^;]*$/.test(lineAt(index)));
  if (words.length === 0) return undefined;
  const { 0: before, index } = words[place % words.length]!;
  const others = /\d/.test(before)
    ? [1n, -1n].map((step) => String(BigInt(before) + step))
    : swaps.flatMap(([from, to]) => (from === before ? to! : []));
  const after = others[choice % others.length]!;
  return {
    text: text.slice(0, index) + after + text.slice(index + before.length),
    change: `${lineAt(index).trim().slice(-60)} [${before} to ${after}]`,
  };
}

const bytesOf = { half: 2, float: 4, double: 8, i8: 1, i16: 2, i32: 4, i64: 8 };
const typePattern = /<\d+ x \w+>|\b(?:i\d+|half|float|double|ptr|void)\b/g;

/** Its element's size in bytes, negative for a floating-point type. */
function shapeOf(type: string) {
  const element = /(\w+)>?$/.exec(type)![1]!;
  return (bytesOf[element] ?? 0) * (element.startsWith("i") ? 1 : -1);
}

/** Compiles the builtin for this machine, behind a function `name` that differ.c can call. */
async function compileCaller(cwd: string, name: string, text: string, symbol: string) {
  const definition = text.split("\n").find((line) => line.startsWith("define") && line.includes(`@${symbol}(`))!;
  const head = definition.replace(/\brange\(.*?\)/g, "");
  const [result, ...parameters] = head.match(typePattern)!;
  const offsetAt = parameters.indexOf("ptr") - 1;
  const lines = parameters.flatMap((type, index) => [
    `%p${index} = getelementptr i8, ptr %in, i32 ${128 * index}`,
    type === "ptr"
      ? `%a${index} = getelementptr i8, ptr %memory, i32 0`
      : `%${index === offsetAt ? "any" : `a${index}`} = load ${type}, ptr %p${index}`,
    ...(index === offsetAt ? [`%a${index} = and i64 %any, 3`] : []),
  ]);
  const passed = [...head.slice(head.indexOf("(", head.indexOf("@"))).split(", ")].map(
    (each, index) => `${parameters[index]} ${/signext|zeroext/.exec(each)?.[0] ?? ""} %a${index}`,
  );
  const call = `call ${result} @${symbol}(${passed.join(", ")})`;
  const body = [
    ...lines,
    ...(result === "void" ? [call] : [`%r = ${call}`, `store ${result} %r, ptr %out`]),
    "ret void",
  ];
  const own = text
    .replace(/"target-(cpu|features)"="[^"]*"|^target .*/gm, "")
    .replace(/^define (linkonce_odr |weak_odr )?(dso_local |hidden )?(?!internal)/gm, "define internal ");
  writeFileSync(
    join(cwd, `${name}.ll`),
    `${own}\ndefine void @${name}(ptr %in, ptr %out, ptr %memory) {\n${body.join("\n")}\n}\n`,
  );
  const host = [`-mtriple=${machine()}-linux-gnu`, "-mcpu=native", "-relocation-model=pic", "-filetype=obj"];
  await tool("llc", cwd, ...host, `${name}.ll`, "-o", `${name}.o`);
  const inMemory = /_half/.test(symbol) ? "half" : result === "void" ? parameters[0]! : result!;
  return [parameters[0]!, parameters[1] ?? "", parameters[2] ?? "", result!, inMemory].map((type) =>
    shapeOf(type || "void"),
  );
}

async function differs(cwd: string, symbol: string, before: string, after: string) {
  await compileCaller(cwd, "before", before, symbol);
  const shapes = await compileCaller(cwd, "after", after, symbol);
  const source = join(import.meta.dirname, "differ.c");
  await execa("gcc", ["-O2", source, "before.o", "after.o", "-lm", "-o", "differ"], { cwd });
  return (await execa("./differ", shapes.map(String), { cwd, reject: false, timeout: 60_000 })).failed;
}

async function passes(cwd: string, name: string, symbol: string) {
  const args = [join(cwd, name), "--llvm", prefix, "-j", "1", "--subnormals", "keep", "--filter", demangle(symbol)];
  return (await tested(args)).signatures.every(({ verdict }) => verdict === "pass" || verdict === "delegated");
}

/** Gives undefined if the change is no valid IR, or if the builtin was wrong to begin with. */
export async function plantInExact(kind: string, [which, place, choice]: number[]) {
  const [cwd, candidates] = [scratch(), symbolsOf(kind)];
  const symbol = candidates[which! % candidates.length]!;
  await tool("llvm-extract", cwd, `--func=${symbol}`, "--recursive", "--keep-const-init", library, "-o", "right.bc");
  await tool("llvm-dis", cwd, "right.bc");
  const text = readFileSync(join(cwd, "right.ll"), "utf8");
  const planted = mutated(text, kind === "one lane", place!, choice!);
  if (!planted) return undefined;
  writeFileSync(join(cwd, "changed.ll"), planted.text);
  const isValid = await tool("llvm-as", cwd, "changed.ll").then(
    () => true,
    () => false,
  );
  if (!isValid || !(await passes(cwd, "right.bc", symbol))) return undefined;
  const isCaught = !(await passes(cwd, "changed.bc", symbol));
  const fate = isCaught ? "caught" : (await differs(cwd, symbol, text, planted.text)) ? "missed" : "harmless";
  return { fate, change: `${demangle(symbol)}: ${planted.change}` };
}
