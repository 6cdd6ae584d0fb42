import { spawnSync } from "node:child_process";
import { readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { whileLocked } from "../../cli/delivery/folder-lock.ts";
import { parseManifest } from "../../cli/delivery/manifest.ts";
import { InputError } from "../../cli/support/errors.ts";
import { built, clcforge } from "../support/cli.ts";
import { llvmMajor } from "../support/llvm.ts";
import { scratch, writeFiles } from "../support/scratch.ts";
import { description, listing, manifestOf, manifestPath, project, tools } from "./project.ts";

const names = (out: string) => manifestOf(out).libraries.map(({ name }) => name);

function expectTrueManifest(out: string) {
  const { libraries, headers } = manifestOf(out);
  const files = [...libraries.flatMap(({ files }) => files), ...headers];
  const onDisk = listing(out);
  expect(Object.keys(onDisk).sort()).toEqual(
    [...files.map(({ path }) => path), ...libraries.flatMap(({ aliases }) => aliases), "clcforge-manifest.json"].sort(),
  );
  for (const { path, sha256 } of files) expect(onDisk[path], path).toBe(sha256);
}

test("lists everything under -o, with how it was made, and the same wherever the tree lies", async () => {
  const [first, second] = await Promise.all(
    [project(), project()].map((root) =>
      built([root, ...tools, "--clang-arg", `-I${root}/api`, "--clang-arg=-Iinc/x"]),
    ),
  );
  expectTrueManifest(first.out);
  const text = readFileSync(manifestPath(first.out), "utf8");
  expect(text).toBe(readFileSync(manifestPath(second.out), "utf8"));
  expect(text).not.toMatch(/"\/|-I\//);
  expect(manifestOf(first.out).libraries.find(({ name }) => name === "mesa64")).toMatchObject({
    shortNames: ["spirv64"],
    policy: "default",
    toolchain: { llvm: expect.stringMatching(`^${llvmMajor}\\.`), llvmSpirv: expect.any(String) },
    options: { spirvRoute: "translator", incremental: false, clangArgs: ["-I.../api", "-Iinc/x"] },
  });
});

test("a later build adds to it, each library with its own options", async () => {
  const [root, out] = [project(), scratch()];
  await built([root, ...tools, "-o", out, "-t", "clspv"]);
  await built([root, ...tools, "-o", out, "-t", "clspv64", "--incremental"]);
  expectTrueManifest(out);
  expect(manifestOf(out).libraries.map(({ name, options }) => [name, options.incremental])).toEqual([
    ["clspv", false],
    ["clspv64", true],
  ]);
});

test("a build with nothing to do leaves it alone, and notices any loss", async () => {
  const [root, out] = [project(), scratch()];
  const build = () => built([root, ...tools, "-o", out, "-t", "gpu"]);
  await build();
  const [whole, { ino, mtimeMs }] = [listing(out), statSync(manifestPath(out))];
  await build();
  await build();
  expect(statSync(manifestPath(out))).toMatchObject({ ino, mtimeMs });
  for (const damage of [
    () => rmSync(manifestPath(out)),
    () => writeFileSync(manifestPath(out), "{"),
    () => rmSync(join(out, "include/mine/deep/more.h")),
    () => rmSync(join(out, "verde/gpu.bc")),
  ]) {
    damage();
    await build();
    expect(listing(out)).toEqual(whole);
    // This one saves the answer that the next damage must undo.
    await build();
  }
  writeFiles(root, { "api/new.h": "" });
  await build();
  expect(listing(out)).toHaveProperty(["include/mine/new.h"]);
  expectTrueManifest(out);
});

test("builds that share a folder at once leave it true", async () => {
  const [root, out] = [project(), scratch()];
  const requests = [["clspv"], ["clspv64"], ["spirv"], ["gpu"], ["gpu", "--clang-arg=-O0"], ["gpu", "--clang-arg=-g"]];
  await Promise.all(requests.map((request) => built([root, ...tools, "-o", out, "-t", ...request])));
  expect(names(out)).toEqual(["clspv", "clspv64", "extra", "mesa32", "tahiti-gpu"]);
  expectTrueManifest(out);
});

test("a folder's lock keeps a second holder out, and ends with the work", async () => {
  const folder = scratch();
  const isFree = () => spawnSync("flock", ["--nonblock", folder, "true"]).status === 0;
  expect(await whileLocked(folder, undefined, (isLocked) => [isLocked, isFree()])).toEqual([true, false]);
  expect(isFree()).toBe(true);
});

test("a failed build records what it delivered", async () => {
  const broken = { triple: "spir--", sources: { files: ["broken.cl"] } };
  const targets = { ...JSON.parse(description()).targets, broken };
  const [root, out] = [project({ "clcforge.json": description({ targets }), "broken.cl": "?" }), scratch()];
  expect((await clcforge(["build", root, ...tools, "-o", out, "-k", "-t", "broken,clspv"])).exitCode).toBe(1);
  expect(names(out)).toEqual(["clspv"]);
});

test("a manifest that is cut or changed anywhere is read, or refused as bad input", async () => {
  const text = readFileSync(manifestPath((await built([project(), ...tools, "-t", "gpu"])).out), "utf8");
  const edits = fc.tuple(fc.nat(text.length), fc.nat(40), fc.string({ maxLength: 4 }));
  fc.assert(
    fc.property(edits, ([at, length, insert]) => {
      try {
        expect(parseManifest(text.slice(0, at) + insert + text.slice(at + length), "m").version).toBe(1);
      } catch (error) {
        expect(error).toBeInstanceOf(InputError);
      }
    }),
    { seed: 1, numRuns: 500 },
  );
});
