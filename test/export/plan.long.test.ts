import { existsSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { awkward, description, listing, project, tools } from "../delivery/project.ts";
import { description as gpuDescription, workplace } from "../faults/project.ts";
import { built, clcforge } from "../support/cli.ts";
import { scratch, writeFiles } from "../support/scratch.ts";

const ninja = async (out: string) => (await execa("ninja", ["-C", out])).stdout;

async function exported(root: string, out = join(scratch(), `${awkward};"`)) {
  const { stdout, stderr } = await clcforge(["plan", root, ...tools, "--format", "ninja", "-o", out]);
  expect(stdout, stderr).toBe(join(out, "build.ninja"));
  return out;
}

async function expectAsBuilt(root: string, out: string) {
  await ninja(out);
  const { outputs, out: direct } = await built([root, ...tools]);
  for (const path of outputs.flatMap(({ path, aliases }) => [path, ...aliases]))
    expect(readFileSync(out + path.slice(direct.length)).equals(readFileSync(path)), path).toBe(true);
  expect(await ninja(out)).toContain("no work to do");
}

const odd = {
  extends: "families",
  targets: {
    ...JSON.parse(description()).targets,
    odd: {
      extends: "opencl",
      triple: "spir64--",
      output: `x $y|z:;'".bc`,
      flags: { clang: { add: ["-g", `-DTEXT="it's $HOME; *"`] } },
      generators: {
        "made.cl": { run: ["printenv", "CODE"], env: { CODE: "int made() { return '$'; }" }, stdout: true },
      },
      rules: { ".m4": { run: ["m4", "-I{src}/odd", "{input}"], stdout: true, includes: "m4", produces: ".cl" } },
      sources: { files: ["made.cl", "odd/*.cl", "odd/*.m4"] },
    },
  },
};
const oddFiles = {
  "clcforge.json": description(odd),
  "odd/a b$c.cl": "constant char text[] = TEXT;\n",
  "odd/macro.m4": "include(`my value.inc')int value() { return VALUE; }\n",
  "odd/my value.inc": "define(`VALUE', 1)",
};

test("the Ninja file gives a build's libraries, with any characters, and after edits", async () => {
  const root = join(scratch(), `${awkward};"`);
  renameSync(project(oddFiles), root);
  const out = await exported(root);
  await expectAsBuilt(root, out);
  await exported(root, out);
  expect(await ninja(out)).toContain("no work to do");
  writeFiles(root, { "api/factor.h": "#define FACTOR 3\n" });
  writeFiles(root, { "odd/my value.inc": "define(`VALUE', 2)" });
  await expectAsBuilt(root, out);
});

test("another tree in the same folder is built anew, though its files are older", async () => {
  const [other, first] = [project({ "api/factor.h": "#define FACTOR 5\n" }), project()];
  const out = await exported(first);
  await ninja(out);
  await expectAsBuilt(other, await exported(other, out));
});

test("the Ninja file delivers no library that fails its checks", async () => {
  const targets = { open: { triple: "spir--", sources: { files: ["open.cl"] } } };
  const root = project({ "clcforge.json": description({ targets }), "open.cl": "int g(); int f() { return g(); }" });
  const out = await exported(root);
  await expect(ninja(out)).rejects.toThrow(/error: .*'g'/);
  expect(existsSync(join(out, "open.bc"))).toBe(false);
});

test("the JSON's commands, run in order, make its files", async () => {
  const [root, cwd] = [project(), scratch()];
  const plan = JSON.parse((await clcforge(["plan", root, ...tools, "-t", "spirv64"], { cwd })).stdout);
  expect(plan).toMatchObject({ version: 1, directory: join(cwd, "build"), mounts: { src: root } });
  for (const { command } of plan.actions) await execa(command[0], command.slice(1), { cwd: plan.directory });
  const { outputs } = await built([root, ...tools, "-t", "spirv64"]);
  expect(readFileSync(join(plan.directory, plan.libraries[0].files["mesa64.spv"]))).toEqual(
    readFileSync(outputs[0].path),
  );
});

test("compile-commands names real files, with commands that work", async () => {
  const root = project();
  const { stdout } = await clcforge(["plan", root, ...tools, "-t", "clspv", "--format", "compile-commands"]);
  const [entry, ...others] = JSON.parse(stdout);
  expect([entry.file, others]).toEqual([join(root, "lib/twice.cl"), []]);
  expect(entry.arguments).toEqual(expect.arrayContaining([entry.file, `-I${root}/api`]));
  await execa(entry.arguments[0], entry.arguments.slice(1), { cwd: entry.directory });
  expect(existsSync(join(entry.directory, entry.output))).toBe(true);
});

test("refuses a line break in Ninja, and a folder whose files are in the way", async () => {
  const [root, out] = [project(), scratch()];
  const refused = await clcforge(["plan", root, ...tools, "--format", "ninja", "-o", out, "--clang-arg=-DA=1\n2"]);
  expect(refused).toMatchObject({ exitCode: 2, stderr: expect.stringContaining("cannot hold the line break") });
  writeFileSync(join(out, "src"), "mine");
  expect((await clcforge(["plan", root, ...tools, "-o", out])).stderr).toContain("src' is in the way");
  expect(Object.keys(listing(out))).toEqual(["src"]);
});

test("targets --matrix has a job for each target that was asked for, and needs no toolchain", async () => {
  const matrix = async (...args: string[]) =>
    (await clcforge(["targets", project(), "--matrix", ...args], { env: { PATH: scratch() } })).stdout;
  const all = JSON.parse(await matrix()).include.map(({ target }) => target);
  expect(all).toEqual(["clspv", "clspv64", "mesa32", "mesa64", "gpu"]);
  expect(await matrix("-t", "spirv,gpu", "--llvm", "19")).toBe(
    '{"include":[{"llvm":19,"target":"mesa32"},{"llvm":19,"target":"gpu"}]}',
  );
});

test("Ninja settles, and follows a header, whatever characters their paths hold", async () => {
  const place = await workplace({
    "clcforge.json": gpuDescription({ includes: ["R&D's;", "include"] }),
    "R&D's;/deep/base.h": "#define BASE 1\n",
  });
  await clcforge(["plan", ...place.args.slice(1), "--format", "ninja"]);
  const ninja = async () => (await execa("ninja", ["-C", place.outputDir])).stdout;
  await ninja();
  expect(await ninja()).toContain("no work to do");
  place.write({ "R&D's;/deep/base.h": "#define BASE 2\n" });
  expect(await ninja()).toContain("compile src/lib/a.cl");
  expect(await ninja()).toContain("no work to do");
});
