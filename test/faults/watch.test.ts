import { execa } from "execa";
import { cpSync, existsSync, mkdirSync, readdirSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { scratch } from "../support/scratch.ts";
import { api, common, description, generatedBy, source, startingFiles, workplace } from "./project.ts";
import { fileChanges, watching } from "./watching.ts";

const count = (text: string, part: string) => text.split(part).length - 1;

test("after each kind of change, the library equals a cold build's", async () => {
  const watch = await watching();
  await watch.catchesUp();
  const kinds = /source$|precompiled header|link|described flag|restore a header/;
  for (const { apply } of fileChanges.filter(({ name }) => kinds.test(name))) {
    watch.change(apply(startingFiles));
    await watch.catchesUp();
  }
  expect((await watch.stop()).exitCode).toBe(130);
  expect(readdirSync(watch.temporary)).toEqual([]);
});

test("a save by rename keeps the plan and the precompiled header, and an edit of that header does not", async () => {
  const watch = await watching();
  await watch.catchesUp();
  const inside = (folder: string) => readdirSync(folder).map((name) => join(folder, name));
  const precompiled = () =>
    inside(watch.temporary)
      .flatMap(inside)
      .filter((folder) => existsSync(join(folder, ".preamble.d")));
  const before = precompiled();
  expect(before).toHaveLength(1);
  for (const value of [5, 6]) {
    watch.write({ "lib/.a.cl.swp": "", "lib/.a.cl.new": source("a", value) });
    renameSync(join(watch.root, "lib/.a.cl.new"), join(watch.root, "lib/a.cl"));
    watch.change({ ...startingFiles, "lib/a.cl": source("a", value) }, true);
    await watch.catchesUp();
  }
  expect(precompiled()).toEqual(before);
  watch.change({ ...watch.files(), "include/common.h": common(2) });
  await watch.catchesUp();
  expect(precompiled()).not.toEqual(before);
  expect(count(watch.log(), " with LLVM ")).toBe(1);
  expect(watch.log()).not.toContain("not cached");
});

test("it gets over a broken description, a header that was never right, and one that is missing", async () => {
  const broken = { "lib/a.cl": `#include "../far/new.h"\n${source("a", 3)}`, "far/new.h": "nonsense\n" };
  const watch = await watching({ ...broken, "clcforge.json": "{" });
  await watch.says("failed in");
  watch.change({ ...watch.files(), "clcforge.json": description() });
  await watch.says("nonsense");
  await watch.catchesUp();
  watch.change({ ...watch.files(), "far/new.h": '#include "sub/later.h"\n' });
  await watch.says("file not found");
  await watch.catchesUp();
  watch.change({ ...watch.files(), "far/sub/later.h": "\n" });
  await watch.catchesUp();
});

test("it finds a missing header whose folders are made some time before it", async () => {
  const watch = await watching({ "lib/a.cl": `#include "../far/sub/later.h"\n${source("a", 3)}` });
  await watch.catchesUp();
  for (const folder of ["far", "far/sub"]) {
    mkdirSync(join(watch.root, folder));
    await sleep(300);
  }
  await watch.catchesUp();
  watch.change({ ...watch.files(), "far/sub/later.h": "\n" });
  await watch.catchesUp();
});

test("it follows a git checkout, and a folder that is replaced", async () => {
  const watch = await watching();
  const git = (...args: string[]) =>
    execa("git", ["-c", "user.name=t", "-c", "user.email=t@t", ...args], { cwd: watch.root });
  for (const args of [["init"], ["add", "."], ["commit", "-m", "first"]]) await git(...args);
  watch.change({ ...startingFiles, "special/SOURCES": "a.cl\n", "special/a.cl": source("a", 7) });
  await watch.catchesUp();
  for (const args of [
    ["add", "."],
    ["commit", "-m", "second"],
    ["checkout", "HEAD~"],
  ])
    await git(...args);
  watch.change(startingFiles, true);
  await watch.catchesUp();

  const [lib, copy] = [join(watch.root, "lib"), scratch()];
  cpSync(lib, copy, { recursive: true });
  rmSync(lib, { recursive: true });
  cpSync(copy, lib, { recursive: true });
  for (const value of [5, 6]) {
    watch.change({ ...startingFiles, "lib/a.cl": source("a", value) });
    await watch.catchesUp();
  }
});

test("a save in mid-build stops the tools, and starts again", async () => {
  const watch = await watching(generatedBy('touch "$TMPDIR/started"; sleep 1000'));
  await expect.poll(() => readdirSync(watch.temporary), { timeout: 120_000 }).toContain("started");
  watch.change({ ...watch.files(), "make.sh": "echo 'int a(void) { return 1; }'" });
  await watch.catchesUp();
});

test("its own output and cache, in a folder that a glob searches, start no round", async () => {
  const files = { "clcforge.json": description({ sources: { files: ["**/?.cl"] } }) };
  const watch = await watching(files, "-o", "made/here", "--cache-dir", "cache/here");
  await watch.says("done in");
  watch.write({ "lib/SOURCES": "Nothing reads this.\n" });
  await sleep(500);
  expect(watch.log()).not.toContain("changed");
});

test("the API names what has changed, and rejects when it is stopped", async () => {
  const { root, llvm, cacheDir, outputDir, write } = await workplace();
  const stop = new AbortController();
  const rounds: unknown[] = [];
  const work = async ({ signal, changed }) => {
    const { actions } = await api.build({ source: root, llvm, cacheDir, outputDir, verify: false, signal });
    rounds.push([changed, actions.run]);
  };
  const onIdle = () => (rounds.length === 1 ? write({ "lib/a.cl": source("a", 5) }) : stop.abort());
  await expect(api.watch(work, { signal: stop.signal, onIdle })).rejects.toThrow(api.InterruptedError);
  expect(rounds).toEqual([
    [[], 4],
    [[join(root, "lib/a.cl")], 2],
  ]);
  await expect(api.watch(async () => undefined)).rejects.toThrow("pass the round's signal");
});
