// One pass through the commands that touch the most of Node. CI runs this file on the newest Node too.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { clcforge, clcforgePath } from "../support/cli.ts";
import { llvmPrefix } from "../support/llvm.ts";
import { scratch, seededCache } from "../support/scratch.ts";

const llvm = ["--llvm", llvmPrefix];

async function expectToPass(cwd: string, ...args: string[]) {
  const { exitCode, stdout, stderr } = await clcforge(args, { cwd });
  expect(exitCode, stderr).toBe(0);
  expect(stderr).not.toMatch(/\(node:\d+\)/);
  return stdout;
}

test("a new project builds, passes its value tests and installs", async () => {
  const cwd = scratch();
  await expectToPass(cwd, "init");
  expect(await expectToPass(cwd, "build", "-t", "clspv", ...llvm)).toContain("clspv.bc");
  expect(await expectToPass(cwd, "test", "-t", "clspv", ...llvm)).toContain(" 0 failed");
  expect(await expectToPass(cwd, "install", "--from", "build", "--prefix", "usr")).toContain("usr/share/clc/clspv.bc");
});

test("a tree's own CMake is followed", async () => {
  const cwd = scratch({
    "a.cl": "int one(void) { return 1; }\n",
    "CMakeLists.txt": `cmake_minimum_required(VERSION 3.20)
      project(mine NONE)
      add_custom_command(OUTPUT a.bc COMMAND clang -target spir-- -DMINE -c -emit-llvm -o a.bc \${CMAKE_SOURCE_DIR}/a.cl)
      add_custom_command(OUTPUT mine.bc DEPENDS a.bc COMMAND llvm-link -o mine.bc a.bc)
      add_custom_target(libraries ALL DEPENDS mine.bc)\n`,
  });
  expect(await expectToPass(cwd, "describe", ...llvm)).toContain("-DMINE");
});

test("--watch sees a save, whatever the environment asks of other tools' watchers", async () => {
  const targets = { a: { triple: "spir--", sources: { files: ["a.cl"] } } };
  const cwd = scratch({
    "clcforge.json": JSON.stringify({ version: 1, targets }),
    "a.cl": "int a(void) { return 1; }\n",
  });
  const env = { CHOKIDAR_USEPOLLING: "true", CLCFORGE_CACHE_DIR: seededCache() };
  const child = execa(process.execPath, [clcforgePath, "build", "--watch", ...llvm], { cwd, env, reject: false });
  let rounds = 0;
  for await (const line of child.iterable({ from: "stderr" })) {
    if (!line.endsWith("watching for changes")) continue;
    if (++rounds === 1) writeFileSync(join(cwd, "a.cl"), "int second(void) { return 2; }\n");
    else child.kill("SIGINT");
  }
  expect(await expectToPass(cwd, "inspect", "build/a.bc")).toContain("second");
});
