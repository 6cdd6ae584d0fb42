import {
  chmodSync,
  cpSync,
  existsSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
} from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { describe, expect, test } from "vitest";
import { awkward, description, listing, manifestOf, project } from "../delivery/project.ts";
import { repository } from "../support/cli.ts";
import { llvmPrefix, llvmTool, translator } from "../support/llvm.ts";
import { scratch, seededCache, writeFiles } from "../support/scratch.ts";

const compat = join(repository, "cmake-compat");
const cache = seededCache();
const cmake = (args: string[], env = {}) => execa("cmake", args, { env: { CLCFORGE_CACHE_DIR: cache, ...env } });
const generators = ["Ninja", "Unix Makefiles"];

async function dropIn(root: string, variables: Record<string, string>, generator = "Ninja") {
  const folder = join(scratch(), "my b'uild");
  const all = { LIBCLC_SOURCE_DIR: root, LLVM_DIR: llvmPrefix, CMAKE_INSTALL_PREFIX: "/usr", ...variables };
  const definitions = Object.entries(all).map(([name, value]) => `-D${name}=${value}`);
  await cmake(["-S", compat, "-B", folder, "-G", generator, "-Werror=dev", ...definitions]);
  return folder;
}

describe("the drop-in project", () => {
  test.each(generators)("builds, tests and installs under %s and a cross toolchain", async (generator) => {
    const root = join(scratch(), `${awkward};"]=]`);
    renameSync(project(), root);
    const sysroot = scratch({
      "cross.cmake": `set(CMAKE_SYSTEM_NAME Linux)
        set(CMAKE_SYSTEM_PROCESSOR riscv64)
        set(CMAKE_C_COMPILER /no/such/cc)
        set(CMAKE_SYSROOT "\${CMAKE_CURRENT_LIST_DIR}")
        set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM ONLY)`,
    });
    const tools = join(scratch(), "native tools");
    symlinkSync(join(llvmPrefix, "bin"), tools);
    const variables = {
      CMAKE_TOOLCHAIN_FILE: join(sysroot, "cross.cmake"),
      CMAKE_MAKE_PROGRAM: generator === "Ninja" ? "ninja" : "make",
      LLVM_DIR: sysroot,
      LIBCLC_CUSTOM_LLVM_TOOLS_BINARY_DIR: tools,
      LIBCLC_TARGETS_TO_BUILD: "gpu;spirv64",
      LLVM_SPIRV: translator,
      CMAKE_INSTALL_DATADIR: "lib",
      CMAKE_INSTALL_INCLUDEDIR: `/${awkward}`,
    };
    const [folder, stage] = [await dropIn(root, variables, generator), scratch()];
    await cmake(["--build", folder]);
    expect((await execa("ctest", { cwd: folder })).stdout).toContain("0 tests failed out of 3");
    await cmake(["--install", folder], { DESTDIR: stage });
    const libraries = ["extra.bc", "mesa64.spv", "oland/gpu.bc", "tahiti-gpu.a", "tahiti-gpu.bc", "verde/gpu.bc"];
    const files = [
      ...["deep/more.h", "factor.h"].map((name) => `${awkward}/mine/${name}`),
      ...libraries.map((name) => `usr/lib/clc/${name}`),
    ];
    expect(Object.keys(listing(stage))).toEqual(files);
    expect(readFileSync(join(folder, "install_manifest.txt"), "utf8")).toBe(files.map((name) => `/${name}`).join("\n"));
  });

  test("ctest fails on a bad library, but not on a known defect", async () => {
    const open = { triple: "spir--", sources: { files: ["open.cl"] }, checks: { knownDefects: { unresolved: ["g"] } } };
    const files = (target: object) => ({ "clcforge.json": description({ targets: { open: target } }) });
    const root = project({ ...files(open), "open.cl": "int g(); int f() { return g(); }" });
    const folder = await dropIn(root, {});
    await cmake(["--build", folder]);
    await execa("ctest", { cwd: folder });
    writeFiles(root, files({ ...open, checks: {} }));
    await expect(execa("ctest", { cwd: folder })).rejects.toThrow("1 tests failed");
    await expect(cmake(["--build", folder])).rejects.toThrow("clcforge build failed");
  });

  test("passes on CMAKE_BUILD_PARALLEL_LEVEL, Ninja's -j and the options for a build", async () => {
    const spy = scratch({
      "spy.cjs": 'require("fs").appendFileSync(__dirname + "/log", process.argv.join(" ") + "\\n");',
    });
    const folder = await dropIn(project(), { LIBCLC_TARGETS_TO_BUILD: "clspv", CLCFORGE_BUILD_ARGS: "-k;--explain" });
    await cmake(["--build", folder], { CMAKE_BUILD_PARALLEL_LEVEL: "7", NODE_OPTIONS: `--require=${spy}/spy.cjs` });
    expect(readFileSync(join(spy, "log"), "utf8")).toMatch(/ build .* -k --explain --jobs=7$/m);
    for (const jobs of [["-j1"], ["-v", "-j", "3"]]) {
      await execa("ninja", ["-C", folder, ...jobs], { env: { NODE_OPTIONS: `--require=${spy}/spy.cjs` } });
      expect(readFileSync(join(spy, "log"), "utf8")).toContain(` --jobs=${jobs.at(-1).at(-1)}\n`);
    }
  });

  test("takes subnormal support and one triple, and installs only what is configured now", async () => {
    const everyTarget = { when: [{ if: { runtimeSubnormal: true }, companions: ["extra"] }] };
    const folder = await dropIn(project({ "clcforge.json": description({ everyTarget, install: {} }) }), {
      ENABLE_RUNTIME_SUBNORMAL: "ON",
      LLVM_DEFAULT_TARGET_TRIPLE: "clspv64",
    });
    await cmake(["--build", folder]);
    expect(manifestOf(folder).libraries.map(({ name }) => name)).toEqual(["clspv64", "extra"]);
    await cmake([folder, "-DENABLE_RUNTIME_SUBNORMAL=OFF"]);
    await cmake(["--build", folder]);
    const prefix = scratch();
    await cmake(["--install", folder, "--prefix", prefix]);
    expect(Object.keys(listing(prefix))).toEqual(["share/clc/clspv64.bc"]);
  });

  describe("on a tree with CMake files", () => {
    const files = {
      "CMakeLists.txt": `project(libclc)
        enable_language( CLC )
        # IN_COMMENT
        set(LIBCLC_TARGET \${LLVM_DEFAULT_TARGET_TRIPLE})
        find_program(LLVM_TOOL_\${tool} \${tool})
        message(\${CMAKE_INSTALL_PREFIX} \${CMAKE_INSTALL_MANDIR} \${CMAKE_C_COMPILER} \${\${arch}_FLAGS})`,
      "cmake/More.cmake": 'option(PATCHED "" OFF)',
      "obj/CMakeFiles/x.cmake": "IN_BUILD_FOLDER",
    };

    /** Gives the options of the build. Whether clcforge then follows a --define is not the project's business. */
    async function configured(variables: Record<string, string>, more = {}) {
      const bin = scratch({
        node: `#!/bin/sh
          for word; do shift; case $word in --define=*) ;; *) set -- "$@" "$word";; esac; done
          exec ${process.execPath} "$@"`,
      });
      chmodSync(join(bin, "node"), 0o755);
      const root = join(scratch(), `${awkward}[x];*`);
      renameSync(project({ ...files, ...more }), root);
      const folder = await dropIn(root, { CLCFORGE_NODE: join(bin, "node"), ...variables });
      const options = (name: string) => {
        const script = readFileSync(join(folder, "CMakeFiles/clcforge-libclc-build.cmake"), "utf8");
        return script.match(new RegExp(`(?<=\\[--${name}=).*?(?=\\]=\\])`, "g")) ?? [];
      };
      return { folder, options };
    }

    test("hands on what the recipe sets and the tree reads, also when configured again", async () => {
      const unread = { IN_COMMENT: "1", IN_BUILD_FOLDER: "1", PATCH: "1", CMAKE_C_COMPILER: "cc" };
      const { folder, options } = await configured({ ...unread, CMAKE_BUILD_TYPE: "Release" });
      expect(options("define")).toEqual([]);
      const read = [
        "CMAKE_BUILD_TYPE=Release",
        `CMAKE_CLC_FLAGS=-DA="${awkward}" -g`,
        "CMAKE_CLC_FLAGS_RELEASE=-O1",
        "CMAKE_INSTALL_MANDIR=m",
        "PATCHED=a;b",
        "r600_FLAGS=",
      ];
      await cmake([folder, ...read.map((definition) => `-D${definition}`)]);
      expect(options("define").sort()).toEqual(read);
      await cmake([folder, "-UPATCHED"]);
      expect(options("define").sort()).toEqual(read.filter((definition) => !definition.startsWith("PATCHED")));
    });

    test("takes each tool that the recipe names, and the target that the tree would", async () => {
      const tools = scratch();
      for (const name of ["clang", "opt"]) symlinkSync(llvmTool(name), join(tools, `my-${name}`));
      const triples = { LLVM_DEFAULT_TARGET_TRIPLE: "clspv", LLVM_RUNTIMES_TARGET: "clspv64" };
      const { options } = await configured({
        ...triples,
        LLVM_TOOL_clang: join(tools, "my-clang"),
        LLVM_TOOL_opt: join(tools, "my-opt"),
      });
      expect(["clang", "target", "define"].map(options)).toEqual([[join(tools, "my-clang")], ["clspv"], []]);
      expect(["llvm", "tool"].map(options)).toEqual([[realpathSync(llvmPrefix)], [`opt=${join(tools, "my-opt")}`]]);
      const newer = { "cmake/More.cmake": "set(LIBCLC_TARGET ${LLVM_RUNTIMES_TARGET})" };
      expect((await configured(triples, newer)).options("target")).toEqual(["clspv64"]);
    });
  });

  test.each([
    [{ LIBCLC_TARGETS_TO_BUILD: "clspw" }, "did you mean 'clspv'"],
    [{ LIBCLC_SOURCE_DIR: "" }, "name the libclc tree"],
    [{ LLVM_DIR: cache }, "lies in no prefix that has bin/llvm-link"],
  ])("refuses %j when configured", (variables, message) =>
    expect(dropIn(project(), variables)).rejects.toThrow(message),
  );
});

test("clcforge_add_library takes the current folder, and options that stay whole", async () => {
  const root = project({
    "CMakeLists.txt": `cmake_minimum_required(VERSION 3.20)
      project(p NONE)
      find_package(clcforge 0.1 REQUIRED)
      clcforge_add_library(lib TARGETS clspv spirv LLVM "${llvmPrefix}" OUTPUT_DIRECTORY libs EXCLUDE_FROM_ALL
        ARGS [[--clang-arg=-DTEXT="$(HOME); it's"]] BUILD_ARGS --no-verify)`,
  });
  const folder = scratch();
  await cmake(["-S", root, "-B", folder, `-DCMAKE_PREFIX_PATH=${compat}`]);
  await cmake(["--build", folder]);
  expect(existsSync(join(folder, "libs"))).toBe(false);
  await cmake(["--build", folder, "--target", "lib"]);
  const options = { verify: false, clangArgs: [`-DTEXT="$(HOME); it's"`] };
  expect(manifestOf(join(folder, "libs")).libraries).toMatchObject([
    { name: "clspv", options },
    { name: "mesa32", options },
  ]);
});

describe.each(generators)("find_package under %s", (generator) => {
  test("is found by the package's prefix, and evaluates generator expressions at build time", async () => {
    const root = project({
      "CMakeLists.txt": `cmake_minimum_required(VERSION 3.20)
        project(mine NONE)
        find_package(clcforge 0.1 REQUIRED)
        add_executable(compiler IMPORTED)
        set_target_properties(compiler PROPERTIES IMPORTED_LOCATION "${llvmTool("clang")}")
        clcforge_add_library(lib TARGETS clspv LLVM $<TARGET_FILE_DIR:compiler>/..
          ARGS --clang $<TARGET_FILE:compiler> --clang-arg -DA "$<$<CONFIG:Debug>:--clang-arg;-DB C>"
            $<$<CONFIG:Debug>:--clang-arg;-DD> $<$<CONFIG:Release>:--clang-arg=-DE>
          BUILD_ARGS $<1:--no-verify>)\n`,
    });
    const folder = scratch();
    await cmake([
      "-S",
      root,
      "-B",
      folder,
      "-G",
      generator,
      "-Werror=dev",
      "-DCMAKE_BUILD_TYPE=Debug",
      `-DCMAKE_PREFIX_PATH=${repository}`,
    ]);
    await cmake(["--build", folder]);
    expect(manifestOf(join(folder, "lib.clc")).libraries[0].options).toMatchObject({
      clangArgs: ["-DA", "-DB C", "-DD"],
      verify: false,
    });
  });

  test("rebuilds what depends on a library exactly when the library changes", async () => {
    const [root, folder] = [join(scratch(), "my project"), join(scratch(), "my build")];
    cpSync(join(repository, "examples/cmake"), root, { recursive: true });
    await cmake(["-S", root, "-B", folder, "-G", generator, "-Werror=dev", `-Dclcforge_DIR=${compat}`]);
    const build = async () => {
      await cmake(["--build", folder]);
      return statSync(join(folder, "builtins.tar")).mtimeMs;
    };
    const first = await build();
    writeFiles(root, { "builtins/gain.h": "// The same.\n#define GAIN 2.0f\n" });
    expect(await build()).toBe(first);
    writeFiles(root, { "builtins/gain.h": "#define GAIN 3.0f\n" });
    const second = await build();
    expect(second).toBeGreaterThan(first);
    writeFiles(root, { "builtins/more.cl": "int more() { return 1; }\n" });
    expect(await build()).toBeGreaterThan(second);
    rmSync(join(folder, "builtins.clc/gpu.bc"));
    await build();
    expect(existsSync(join(folder, "builtins.clc/gpu.bc"))).toBe(true);

    const text = readFileSync(join(root, "builtins/clcforge.json"), "utf8");
    writeFiles(root, { "builtins/clcforge.json": text.replace('"triple"', '"output": "renamed.bc", "triple"') });
    await build();
    const prefix = scratch();
    await cmake(["--install", folder, "--prefix", prefix]);
    expect(Object.keys(listing(prefix))).toEqual(["share/kernels/renamed.bc"]);
  });
});
