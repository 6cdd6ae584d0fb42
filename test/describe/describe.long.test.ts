// Following a tree's own CMake, and keeping what it said.
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { execaSync } from "execa";
import { expect, test } from "vitest";
import { built, clcforge, clcforgePath } from "../support/cli.ts";
import { disassemble } from "../support/ir.ts";
import { llvmPrefix } from "../support/llvm.ts";
import { scratch, seededCache, writeFiles } from "../support/scratch.ts";
import { cmake, irOf, manifestOf, pathWith, tools, treeWith } from "./small-tree.ts";

test("a build follows the tree, its variables and whatever file its CMake reads, and asks only when one changes", async () => {
  const [source, PATH] = [treeWith(), pathWith("ninja")];
  const log = join(scratch(), "log");
  writeFileSync(
    join(PATH, "cmake"),
    `#!/bin/sh\n[ "$1" = --version ] || echo >>${log}\nexec ${execaSync("which", ["cmake"]).stdout} "$@"\n`,
    {
      mode: 0o755,
    },
  );
  const build = (...args: string[]) => built([source, ...tools, ...args], { env: { PATH } });
  const first = await build();
  expect(first.stderr).toMatch(/following this tree's CMake: .*a new target 'small'/);
  expect(await irOf(first)).toContain("ret i32 41");

  const asked = readFileSync(log, "utf8");
  writeFiles(source, { "a.cl": "int a(void) { return ANSWER + 2; }\n" });
  expect(await irOf(await build())).toContain("ret i32 43");
  expect(readFileSync(log, "utf8")).toBe(asked);

  writeFiles(source, { "names.txt": "a\nb\n" });
  expect(await irOf(await build())).toContain("ret i32 7");
  const defined = await build("-DANSWER:STRING=98", "-D", "UNREAD=1");
  expect(await irOf(defined)).toContain("ret i32 100");
  expect(defined.stderr).toContain("does not read -D UNREAD");
  expect(manifestOf(defined).cmake).toMatchObject({ status: "followed", variables: { ANSWER: "98" } });
  expect(readdirSync(source).sort()).toEqual(["CMakeLists.txt", "a.cl", "b.cl", "names.txt"]);
});

test("a saved description builds without CMake, and a later patch is reported until it is reviewed", async () => {
  const source = treeWith();
  const config = join(source, "clcforge.json");
  expect((await clcforge(["describe", source, ...tools, "-D", "ANSWER=5", "-o", config])).stdout).toBe(config);
  const withoutCMake = { env: { PATH: pathWith() } };
  const prefix = scratch();
  const saved = await clcforge(
    ["install", source, ...tools, "--prefix", prefix, "--no-verify", "--strict"],
    withoutCMake,
  );
  expect(saved.stdout, saved.stderr).toBe(join(prefix, "lib/small/small.bc"));
  expect(await disassemble(saved.stdout, llvmPrefix)).toContain("ret i32 5");

  writeFiles(source, { "CMakeLists.txt": cmake('message(STATUS "no command changes")') });
  expect((await built([source, ...tools, "--no-verify"])).stderr).not.toContain("warning");
  const accepting = ["--no-verify", "--accept", "unfollowed:CMakeLists.txt"];
  expect(await clcforge(["build", source, ...tools], withoutCMake)).toMatchObject({
    exitCode: 2,
    stderr: expect.stringMatching(
      /'CMakeLists.txt'.*cannot tell.*'cmake' is not on the PATH.*doctor --install.*\n.*--accept unfollowed:CMakeLists.txt$/,
    ),
  });
  const unknown = await built([source, ...tools, ...accepting], withoutCMake);
  expect(manifestOf(unknown).cmake.status).toBe("unknown");
  expect((await clcforge(["doctor", source, ...tools], withoutCMake)).stdout).toContain("without 'cmake'");

  writeFiles(source, { "CMakeLists.txt": cmake("list(APPEND flags -ffp-contract=off)") });
  const drifted = await clcforge(["build", source, ...tools]);
  expect([drifted.exitCode, drifted.stderr]).toEqual([
    2,
    expect.stringMatching(/differs from it: -ffp-contract=off on 1 compile/),
  ]);
  const accepted = await built([source, ...tools, ...accepting]);
  expect(manifestOf(accepted)).toMatchObject({
    cmake: { status: "differs", differences: ["-ffp-contract=off on 1 compile"] },
    accepted: ["unfollowed:CMakeLists.txt"],
  });
  const installed = () => clcforge(["install", "--from", accepted.out, "--prefix", scratch()]);
  expect((await installed()).exitCode).toBe(0);
  // As a build that only warned of the difference has left it.
  const manifest = join(accepted.out, "clcforge-manifest.json");
  writeFileSync(manifest, readFileSync(manifest, "utf8").replace(/"accepted": \[[^\]]*\],/, ""));
  expect(await installed()).toMatchObject({ exitCode: 2, stderr: expect.stringContaining("own CMake differs") });

  const description = JSON.parse(readFileSync(config, "utf8"));
  description.cmake.reviewed = JSON.parse(/"cmake": (\{.*\})/.exec(drifted.stderr)![1]).reviewed;
  writeFileSync(config, JSON.stringify(description));
  expect(manifestOf(await built([source, ...tools, "--no-verify", "--strict"], withoutCMake)).cmake).toBeUndefined();
});

test("a layout says that it does not follow the tree's install folder, and a mistyped target gets no summary", async () => {
  const source = treeWith();
  const install = (...args: string[]) => clcforge(["install", source, ...tools, "--prefix", scratch(), ...args]);
  const note = "has a new install folder 'PREFIX/lib/small', which only the layout 'upstream' follows; 'embed' keeps";
  expect((await install("--layout", "embed")).stderr).toContain(note);
  expect((await install()).stderr).not.toContain("only the layout");
  expect((await clcforge(["build", source, ...tools, "-t", "smal"])).stderr).toMatch(/^clcforge: unknown target.*$/);
});

test("a file that no build reads is not looked at again, and a new one that CMake finds is", async () => {
  const source = treeWith(
    "file(GLOB more RELATIVE ${CMAKE_SOURCE_DIR} *.extra)\nif(more)\nlist(APPEND names b)\nendif()",
  );
  writeFiles(source, { "notes.md": "" });
  const args = [source, ...tools, "--cache-dir", seededCache(), "-o", scratch(), "--json"];
  for (let round = 0; round < 3; round++) await built(args, { cwd: source });
  const log = join(scratch(), "log");
  execaSync("strace", ["-f", "-o", log, "-e", "trace=%file", process.execPath, clcforgePath, "build", ...args], {
    cwd: source,
  });
  expect(readFileSync(log, "utf8")).toContain("/a.cl");
  expect(readFileSync(log, "utf8")).not.toContain("/notes.md");
  writeFiles(source, { "x.extra": "" });
  expect(await irOf(await built(args, { cwd: source }))).toContain("ret i32 7");
});

test("a source and a flag that configuring writes are followed, whatever their text", async () => {
  const source = treeWith(`file(WRITE \${CMAKE_BINARY_DIR}/made/value.h "#define VALUE /* {name} %d */ 12\\n")
set(flags -I\${CMAKE_BINARY_DIR}/made -include value.h "-DANSWER=VALUE + 1")`);
  expect(await irOf(await built([source, ...tools]))).toContain("ret i32 13");
});

test.each([
  ['message(FATAL_ERROR "no luck")', /CMakeLists.txt:8 \(message\):\s+no luck/],
  ["list(APPEND optimise | tee log)", /needs a shell for '\|':\n.*opt -O3/],
  ["add_custom_target(extra ALL COMMAND touch ${CMAKE_BINARY_DIR}/stamp)", /no description can express.*\n +touch /],
  ['install(CODE "message(hello)")', /install\(CODE \.\.\.\)/],
  ["execute_process(COMMAND sleep 100)", /stopped after 2 s/],
])("%s is refused, with no guess in its place", async (line, message) => {
  const [source, out] = [treeWith(line), join(scratch(), "out")];
  const limit = line.includes("sleep") ? ["--time-limit", "2"] : [];
  const { exitCode, stderr } = await clcforge(["build", source, ...tools, "-o", out, ...limit]);
  expect(stderr).toMatch(message);
  expect([exitCode, existsSync(join(out, "small.bc"))]).toEqual([2, false]);
  expect(readFileSync(join(source, "a.cl"), "utf8")).toContain("ANSWER");
});

test("a tree of no known release is refused without cmake", async () => {
  const { exitCode, stderr } = await clcforge(["build", treeWith(), ...tools], { env: { PATH: pathWith() } });
  expect([exitCode, stderr]).toEqual([2, expect.stringMatching(/only its own CMake.*doctor --install/)]);
});

test("a -D that names a tool is that option, and cannot contradict it", async () => {
  const [source, prefix] = [treeWith(), scratch()];
  mkdirSync(join(prefix, "lib/cmake/llvm"), { recursive: true });
  writeFiles(prefix, { "bin/llvm-link": "" });
  const named = await clcforge(["describe", source, `-DLLVM_DIR=${prefix}/lib/cmake/llvm`]);
  expect(named.stderr).toContain(`--llvm: '${prefix}'`);
  const both = await clcforge(["describe", source, ...tools, `-DLLVM_DIR=${prefix}/lib/cmake/llvm`]);
  expect([both.exitCode, both.stderr]).toEqual([2, expect.stringContaining("-D LLVM_DIR means --llvm")]);
});

test("a tree that takes its programs from LLVM's and clang's packages, and installs outside the prefix, builds", async () => {
  const source = treeWith(`find_package(Clang HINTS \${LLVM_DIR}/../clang)
    include(AddLLVM)
    llvm_update_compile_flags(libraries)
    set(optimise $<TARGET_FILE:opt> -O3 -o small.bc linked.bc)
    add_custom_command(OUTPUT b.bc DEPENDS b.cl
      COMMAND $<TARGET_FILE:clang> -target spir64-- -c -emit-llvm \${flags} -o b.bc \${CMAKE_SOURCE_DIR}/b.cl)
    set(objects b.bc)
    install(FILES \${CMAKE_BINARY_DIR}/small.bc DESTINATION /opt/elsewhere)`);
  const result = await built([source, ...tools]);
  expect(await clcforge(["install", "--from", result.out, "--prefix", scratch()])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining("this tree's CMake installs into '/opt/elsewhere', outside the prefix"),
  });
  expect(await irOf(result)).toMatch(/ret i32 7[^]*ret i32 41/);
});
