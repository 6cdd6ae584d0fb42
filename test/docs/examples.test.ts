// Runs the manual's examples, and follows its links. `libclc` in them is a tree of stubs with libclc's targets.
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { transform } from "esbuild";
import { execa } from "execa";
import { expect, test } from "vitest";
import { clcforge, clcforgePath, repository } from "../support/cli.ts";
import { scratch, seededCache } from "../support/scratch.ts";
import { clspvFamilies, mesaFamilies, stubsOf } from "../support/stubs.ts";
import { blocksOf, docs, pages, pagesForAnyTree, runExamples, textOf } from "./shell-examples.ts";

const target = (family: string, triple: string, short: string) => ({
  extends: ["opencl", family],
  triple,
  shortNames: [short],
});
const smallLibclc = {
  version: 1,
  extends: "families",
  everyTarget: { sources: { files: ["*.cl"] }, inliningMacro: { name: "DEF" } },
  targets: {
    "clspv--": target("clspv", "spir--", "clspv"),
    "clspv64--": target("clspv", "spir64--", "clspv64"),
    "spirv-mesa3d-": target("spirv", "spir--", "spirv"),
    "spirv64-mesa3d-": target("spirv", "spir64--", "spirv64"),
  },
};
const cache = seededCache();

function workplace() {
  const cwd = scratch({
    "libclc/clcforge.json": JSON.stringify(smallLibclc),
    "libclc/exp.cl": "DEF __attribute__((overloadable)) float half_exp(float x) { return 1.0f + x; }\n",
    "libclc/stubs.cl": stubsOf([...new Set([...mesaFamilies, ...clspvFamilies])], "DEF"),
    "kernel.cl": "kernel void k(global float *x) { *x = half_exp(*x); }\n",
    "bin/.keep": "",
  });
  symlinkSync(clcforgePath, join(cwd, "bin/clcforge"));
  mkdirSync(join(cwd, "node_modules"));
  symlinkSync(repository, join(cwd, "node_modules/clcforge"));
  return { cwd, env: { PATH: `${cwd}/bin:${process.env.PATH}`, CLCFORGE: repository, CLCFORGE_CACHE_DIR: cache } };
}

test.each(pagesForAnyTree)("the commands in %s, in order", (page) => runExamples(page, workplace()));

test("the programs in api.md, in order", async () => {
  const place = workplace();
  for (const block of blocksOf("reference/api.md", "ts")) {
    const { code } = await transform(block, { loader: "ts" });
    await execa(process.execPath, ["--input-type=module"], { ...place, input: code });
  }
  expect(existsSync(join(place.cwd, "stage/usr/include/builtins/clspv.h"))).toBe(true);
});

test("the CMake lines are the example project's", () => {
  const example = readFileSync(join(repository, "examples/cmake/CMakeLists.txt"), "utf8").split("\n");
  expect(example).toEqual(expect.arrayContaining(blocksOf("guides/cmake-and-ci.md", "cmake")[0].split("\n")));
});

test("the layout in packaging.md installs", async () => {
  const { install } = JSON.parse(blocksOf("guides/packaging.md", "json")[0]);
  const root = scratch({
    "clcforge.json": JSON.stringify({ ...smallLibclc, install }),
    "exp.cl": "int one(void) { return 1; }\n",
    "generic/include/acme.h": "",
  });
  const { stdout } = await clcforge(["install", "-t", "spirv64", "--prefix", "p", "--layout", "acme"], { cwd: root });
  expect(stdout.replaceAll(`${root}/p/`, "").split("\n")).toEqual([
    "include/acme/acme.h",
    "include/acme/spirv64_mesa3d.h",
    "lib/acme/spirv64-mesa3d-.spv",
    "share/pkgconfig/acme.pc",
  ]);
});

const descriptions = pages.flatMap((page) =>
  blocksOf(page, "json").flatMap((block) => (/^\{\s*"version": 1/.test(block) ? [[page, block]] : [])),
);
test.each(descriptions)("a description in %s loads", async (_, block) => {
  const release = block.includes('"detected"') ? ["--release", "22"] : [];
  const { exitCode, stderr } = await clcforge(["targets", scratch({ "clcforge.json": block }), ...release]);
  expect(exitCode, stderr).toBe(0);
});

test("every command has an example in --help", async () => {
  const list = (await clcforge(["--help"])).stdout.split("Commands:")[1].split("Examples:")[0];
  const commands = list.match(/(?<=^ {2})(?!help)\w+/gm)!;
  expect(commands).toContain("install");
  for (const command of commands) {
    const { stdout } = await clcforge([command, "--help"]);
    expect.soft(stdout, command).toMatch(new RegExp(`Examples?:\\n.*clcforge ${command}`));
  }
});

test.each(pages)("the links of %s lead somewhere", (page) => {
  const prose = textOf(page).replace(/^```.*?^```|`[^`\n]*`/gms, "");
  for (const [, file, anchor] of prose.matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)) {
    const path = file ? join(dirname(page), file) : page;
    expect.soft(existsSync(join(docs, path)), path).toBe(true);
    if (!anchor || !existsSync(join(docs, path))) continue;
    const headings = textOf(path).match(/(?<=^#+ ).*/gm)!;
    const anchors = headings.map((text) =>
      text
        .toLowerCase()
        .replace(/[^\w -]/g, "")
        .replaceAll(" ", "-"),
    );
    expect.soft(anchors, path).toContain(anchor);
  }
});

test("each message in troubleshooting.md is one that clcforge has", () => {
  const sources = readdirSync(join(repository, "cli"), { recursive: true, encoding: "utf8" }).filter((name) =>
    name.endsWith(".ts"),
  );
  const code = sources.map((name) => readFileSync(join(repository, "cli", name), "utf8")).join();
  const messages = textOf("guides/troubleshooting.md").match(/(?<=^\| `)[^`]+/gm)!;
  expect(messages.filter((message) => !code.includes(message))).toEqual([]);
});
