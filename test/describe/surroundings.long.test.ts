// A tree's CMake sees the user's real surroundings, and its answer is kept only while all that it looked at holds.
import { cpSync, readdirSync, readFileSync, renameSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { built, clcforge } from "../support/cli.ts";
import { buildOf, projectWith } from "../support/project.ts";
import { scratch, writeFiles } from "../support/scratch.ts";
import { bareLlvm, irOf, pathWith, tools, treeWith } from "./small-tree.ts";

/** The tree lies in a folder of its own, so that a test can put files beside it. */
function placed(code: string) {
  const top = scratch();
  renameSync(treeWith(code), join(top, "tree"));
  return { top, source: join(top, "tree") };
}

const answering = (condition: string) => `if(${condition})\nset(flags -DANSWER=2)\nendif()`;
const answerOf = async (args: string[], env?: object) =>
  Number(/ret i32 (\d+)/.exec(await irOf(await built([...args, ...tools, "--no-verify"], env && { env })))[1]);

/** CMake code, and the files that change its answer from 41 to 2. */
const lookingAround = [
  [
    "a file outside",
    "file(STRINGS ${CMAKE_SOURCE_DIR}/../site more)\nlist(APPEND flags ${more})",
    { site: "-UANSWER\n-DANSWER=2" },
  ],
  ["a file that was absent", answering("EXISTS ${CMAKE_SOURCE_DIR}/../mark"), { mark: "" }],
  ["a glob beside it", `file(GLOB found ../vendor/*.txt)\n${answering("found")}`, { "vendor/new.txt": "" }],
  ["a recursive glob", `file(GLOB_RECURSE found *.mark)\n${answering("found")}`, { "tree/deep/er/a.mark": "" }],
  [
    "an optional module",
    "include(${CMAKE_SOURCE_DIR}/../own.cmake OPTIONAL)",
    { "own.cmake": "set(flags -DANSWER=2)" },
  ],
  ["a sub-folder", "add_subdirectory(sub)", { "tree/sub/CMakeLists.txt": "set(flags -DANSWER=2 PARENT_SCOPE)" }],
  [
    "a program",
    `execute_process(COMMAND cat \${CMAKE_SOURCE_DIR}/../site OUTPUT_VARIABLE said)\n${answering("said")}`,
    { site: "yes" },
  ],
];

test.each(lookingAround)("a change to %s is followed, and fails a kept description", async (_, code, change) => {
  const { top, source } = placed(code);
  writeFiles(top, { site: "", "tree/sub/CMakeLists.txt": "" });
  const config = join(scratch(), "kept.json");
  expect((await clcforge(["describe", source, ...tools, "-o", config])).exitCode).toBe(0);
  expect([await answerOf([source]), await answerOf([source, "--config", config])]).toEqual([41, 41]);
  writeFiles(top, change);
  expect(await answerOf([source])).toBe(2);
  await expect(answerOf([source, "--config", config])).rejects.toThrow("this tree's CMake differs from it");
});

test("the environment reaches CMake, also through a program that it runs", async () => {
  const { source } = placed(answering('"$ENV{VENDOR_MODE}" STREQUAL fast'));
  expect([await answerOf([source], {}), await answerOf([source], { VENDOR_MODE: "fast" })]).toEqual([41, 2]);
  const indirect = placed(
    `execute_process(COMMAND printenv VENDOR_MODE OUTPUT_VARIABLE said)\n${answering("said")}`,
  ).source;
  expect([await answerOf([indirect], {}), await answerOf([indirect], { VENDOR_MODE: "1" })]).toEqual([41, 2]);
});

test("a source that the tree's CMake writes into the tree is built as it was written", async () => {
  const { source } = placed('file(WRITE ${CMAKE_SOURCE_DIR}/a.cl "int a(void) { return 2; }")');
  expect(await answerOf([source])).toBe(2);
});

test("LLVM's real package answers where it is installed, and the stand-in refuses by name", async () => {
  const { source } = placed(answering("X86 IN_LIST LLVM_TARGETS_TO_BUILD"));
  const path = join(source, "CMakeLists.txt");
  writeFileSync(path, readFileSync(path, "utf8").replace("NONE", "C CXX"));
  expect(await answerOf([source])).toBe(2);

  const { exitCode, stderr } = await clcforge(["build", source, "--llvm", bareLlvm()]);
  expect([exitCode, stderr]).toEqual([2, expect.stringMatching(/CMakeLists.txt:8: .* reads LLVM_TARGETS_TO_BUILD/)]);
});

test("the stand-in lets a tree name LLVM's headers for its own program, but not for a library", async () => {
  const onBare = (code: string) => clcforge(["build", treeWith(code), "--llvm", bareLlvm(), "--no-verify"]);
  const forProgram = "include_directories(${LLVM_INCLUDE_DIR})\nadd_definitions(${LLVM_DEFINITIONS})";
  expect((await onBare(forProgram)).exitCode).toBe(0);
  for (const code of [
    "list(APPEND flags -I${LLVM_INCLUDE_DIRS})",
    'separate_arguments(flags UNIX_COMMAND "${LLVM_DEFINITIONS}")',
  ])
    expect((await onBare(code)).stderr, code).toMatch(/CMakeLists.txt:8: .* reads LLVM_\w+, which clcforge cannot/);
});

test("a description names a command that cannot be tracked without its temporary folder", async () => {
  const source = treeWith("execute_process(COMMAND ${CMAKE_AR} t ./none.a)");
  const { stdout } = await clcforge(["describe", source, ...tools]);
  expect(JSON.parse(stdout).cmake.untracked).toBe("execute_process(COMMAND llvm-ar) in CMakeLists.txt");
});

test("doctor names the CMake that a tree needs, and how to get it", async () => {
  const source = treeWith();
  const path = join(source, "CMakeLists.txt");
  writeFileSync(path, readFileSync(path, "utf8").replace("3.20", "99.1"));
  const bin = pathWith("cmake", "ninja");
  symlinkSync("/bin/true", join(bin, "micromamba"));
  const { stdout } = await clcforge(["doctor", source, ...tools], { env: { PATH: bin } });
  expect(stdout).toMatch(/needs CMake 99.1 or newer, and .* is \d[^]*conda-forge '?cmake\\?>=99.1/);
});

test("a generator is run again after an edit to a module that it imports, or a file that it opens", async () => {
  const generators = { "made.cl": { run: ["python3", "{src}/tools/make.py"], stdout: true } };
  const root = projectWith(
    { sources: { folders: [], files: ["made.cl"] }, generators },
    {
      "tools/make.py": `import os, sys
here = os.path.dirname(os.path.realpath(__file__))
sys.path.append(here + "/../shared code")
from tables import sizes
print("int made(void) { return %d; }" % (sizes.N + int(open(here + "/offset.txt").read())))\n`,
      "shared code/tables/sizes.py": "N = 100\n",
      "tools/offset.txt": "1",
    },
  );
  const value = async (tree = root) => /ret i32 (\d+)/.exec(await irOf(await buildOf(tree)))[1];
  expect(await value()).toBe("101");
  const copy = scratch();
  cpSync(root, copy, { recursive: true });
  writeFiles(copy, { "shared code/tables/sizes.py": "N = 300\n" });
  expect(await value(copy)).toBe("301");
  writeFiles(root, { "tools/offset.txt": "2" });
  expect(await value()).toBe("102");
  expect(readdirSync(root, { recursive: true }).join()).not.toContain("__pycache__");
});
