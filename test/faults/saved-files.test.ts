// Lists and descriptions as people and their editors save them.
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { llvmTool } from "../support/llvm.ts";
import { checkout, coldWith, description, source, startingFiles, workplace } from "./project.ts";

const pretty = JSON.stringify(JSON.parse(description()), null, 2);
const plain = { "lib/SOURCES": "a.cl\nsub/d.cl\n", "clcforge.json": pretty, "lib/sub/d.cl": source("d", 3) };

let place: Awaited<ReturnType<typeof workplace>>;
beforeAll(async () => void (place = await workplace(plain)));

function buildWith(files: Record<string, string | Uint8Array>) {
  place.write({ ...plain, ...files });
  return place.build();
}

test.each<[string, (text: string, comment: string) => string]>([
  ["CRLF", (text) => text.replaceAll("\n", "\r\n")],
  ["CR", (text) => text.replaceAll("\n", "\r")],
  ["a byte-order mark", (text) => `\ufeff${text}`],
  ["no last newline", (text) => text.trimEnd()],
  ["blank lines and stray spaces", (text) => `\n${text.replaceAll("\n", " \t\n\n  ")}`],
  ["comments", (text, comment) => `${comment} été\n${text.replaceAll("\n", ` ${comment} b.cl\n`)}`],
  ["\\ separators", (text, comment) => text.replaceAll("/", comment === "#" ? "\\" : "\\\\")],
])("%s: the same library", async (_, save) => {
  const files = { "lib/SOURCES": save(plain["lib/SOURCES"], "#"), "clcforge.json": save(pretty, "//") };
  expect((await buildWith(files)).library).toBe(await coldWith(plain));
});

test.each<[string, string | Uint8Array, string]>([
  ["lib/SOURCES", Buffer.from("\ufeffa.cl\n", "utf16le"), "SOURCES' is not UTF-8 text; save it as UTF-8"],
  ["lib/SOURCES", Buffer.from("a.cl\n", "utf16le"), "SOURCES' is not UTF-8 text; save it as UTF-8"],
  ["lib/SOURCES", Buffer.from("é.cl\n", "latin1"), "SOURCES' is not UTF-8 text; save it as UTF-8"],
  ["lib/SOURCES", "a.cl\nsub/dd.cl\n", "SOURCES:2: no file 'sub/dd.cl', did you mean 'ROOT/lib/sub/d.cl'?"],
  ["lib/SOURCES", "a.cl\n\nSub/D.cl\n", "SOURCES:3: no file 'Sub/D.cl', did you mean 'ROOT/lib/sub/d.cl'?"],
  ["lib/SOURCES", "a.cl b.cl\n", "SOURCES:1: no file 'a.cl b.cl'"],
  ["lib/SOURCES", "sub\n", "SOURCES:1: no file 'sub'"],
  ["lib/SOURCES", "a.cl/x.cl\n", "SOURCES:1: no file 'a.cl/x.cl'"],
  [
    "clcforge.json",
    '{\n"extends": "a\\d.json"}',
    "clcforge.json:2: not valid JSON: invalid escape character; write a path with /",
  ],
  ["clcforge.json", '{"version": 1,\r\n"version": 1}', "clcforge.json:2: key 'version' stands twice"],
  ["clcforge.json", description({ triple: "\0" }), "clcforge.json:1: no path or argument can hold '\\u0000'"],
  ["clcforge.json", "", "clcforge.json:1: not valid JSON"],
])("%s saved as %j is refused with the cause", async (name, content, message) => {
  await expect(buildWith({ [name]: content })).rejects.toMatchObject({
    exitCode: 2,
    message: expect.stringContaining(message.replace("ROOT", place.root)),
  });
});

test("any name is a file's name: it builds, is cached, and its header is tracked", async () => {
  const names = ["é漢 x.cl", "-o.cl", "@list.cl", "-Xclang/@x.cl", "$(x) 'y' \"z\".cl", "a#b;c,d=e.cl"];
  const text = (index: number) => source(`f${index}`, "ODD").replace("BUILTIN", '#include "ü $#.h"\nBUILTIN');
  const files = Object.fromEntries(names.map((name, index) => [`lib/${name}`, text(index)]));
  const odd = await workplace({ ...files, "lib/SOURCES": names.join("\n"), "include/ü $#.h": "#define ODD 11\n" });
  for (const value of [11, 13]) {
    odd.write({ "include/ü $#.h": `#define ODD ${value}\n` });
    await odd.build();
    const ir = execFileSync(llvmTool("llvm-dis"), [odd.library, "-o", "-"], { encoding: "utf8" });
    expect(ir.match(new RegExp(`mul nsw i32 %\\w+, ${value}`, "g"))).toHaveLength(names.length);
    expect((await odd.build()).actions.run).toBe(0);
  }
});

test("a link that Git wrote as a one-line file is followed", async () => {
  const files = { "clcforge.json": description({ sources: { folders: ["alias/lib"] } }) };
  const linked = await workplace({ ...files, alias: "./\r\n" });
  expect((await linked.build()).library).toBe(await coldWith());
  linked.write({ alias: "alias/alias" });
  await expect(linked.build()).rejects.toThrow("SOURCES' is missing");
});

test("a checkout's place, spaces in it, and the number of jobs leave the bytes alone", async () => {
  const folder = `a b/${"long name ".repeat(20)}/é`;
  const moved = Object.fromEntries(
    Object.entries(startingFiles).map(([path, content]) => [`${folder}/${path}`, content]),
  );
  const root = join(await checkout(moved), folder);
  const elsewhere = await workplace();
  const options = { source: root, outputDir: join(root, "build folder"), jobs: 8 };
  expect((await elsewhere.build(options)).library).toBe(await coldWith());
  expect((await elsewhere.build(options)).actions.run).toBe(0);
});
