// Seeded patches to cut-down trees, twice over with one cache. Each library must equal that of the tree's own CMake, unless
// the build fails, and at most one in ten may.
import { appendFileSync, existsSync, readFileSync, renameSync } from "node:fs";
import { join } from "node:path";
import { execa, execaSync } from "execa";
import fc from "fast-check";
import { expect, test } from "vitest";
import { clcforge } from "../support/cli.ts";
import { expectEqualLibraries } from "../support/equal.ts";
import { copyOf, replacing, trim } from "../support/patches.ts";
import { llvm, realCache } from "../support/real.ts";
import { scratch, writeFiles } from "../support/scratch.ts";
import { configureUpstream, releaseArgs } from "../support/upstream.ts";

const probe = (name: string, value: number | string) =>
  `__attribute__((overloadable)) int ${name}(int x) { return x + ${value}; }\n`;

const upTo22 = {
  target: "spirv64-mesa3d-",
  file: "spirv64-mesa3d-.spv",
  flags: "build_flags",
  anchor: "set( LIBCLC_ARCH_OBJFILE_DIR",
};
const trees = {
  19: { ...upTo22, list: "spirv64/lib/SOURCES", goal: upTo22.file },
  22: { ...upTo22, list: "opencl/lib/spirv/SOURCES", goal: "all" },
  23: {
    target: "spirv64-unknown-unknown",
    file: "spirv64-unknown-unknown/libclc.spv",
    flags: "target_compile_flags",
    anchor: "set(compile_flags\n",
    list: "opencl/lib/spirv/CMakeLists.txt",
    goal: "all",
  },
};

class Patched {
  readonly top = scratch();
  readonly root = join(this.top, "libclc");
  readonly release: number;
  readonly facts;
  readonly #hooks = new Set<string>();

  constructor(release: number) {
    this.release = release;
    this.facts = trees[release];
    renameSync(copyOf(release), this.root);
    trim(this.root);
    const macros = ["FILE", "GIT", "GLOB", "ENV", "SUB", "LLVM", "EXISTS", "OPTION"].map((name) => `P_${name}`);
    const defaults = macros.map((name) => `#ifndef ${name}\n#define ${name} 0\n#endif\n`).join("");
    this.addSource(
      "probe",
      defaults + probe("probe", macros.map((name, index) => `${name} * ${index + 2}`).join(" + ")),
    );
  }

  beside = (name: string) => this.facts.list.replace(/[^/]*$/, name);

  addSource(name: string, text: string) {
    writeFiles(this.root, { [this.beside(`${name}.cl`)]: text });
    const line = this.release === 23 ? `libclc_add_sources(\${LIBCLC_OPENCL_TARGET} FILES ${name}.cl)` : `${name}.cl`;
    appendFileSync(join(this.root, this.facts.list), `\n${line}\n`);
  }

  /** Adds CMake code that sets `value`, and passes that to every compile. Once it is there, only its surroundings change. */
  hook(name: string, code: string) {
    if (this.#hooks.has(name)) return;
    this.#hooks.add(name);
    const text = `set(value 0)\n${code}\nlist(APPEND ${this.facts.flags} -DP_${name}=\${value})\n`;
    replacing("CMakeLists.txt", this.facts.anchor, `${text.replaceAll("$", "$$$$")}$&`)(this.root);
  }
}

const here = "${CMAKE_CURRENT_SOURCE_DIR}";
const kinds: Record<string, (tree: Patched, n: number) => void> = {
  "a file outside"(tree, n) {
    writeFiles(tree.top, { "site/value": String(n) });
    tree.hook("FILE", `file(READ ${tree.top}/site/value value)`);
  },
  "git's revision"(tree, n) {
    const git = (...args) =>
      execaSync("git", ["-c", "user.name=t", "-c", "user.email=t@example.invalid", ...args], { cwd: tree.root });
    git("init");
    git("commit", "--allow-empty", "-m", String(n));
    const counting = `COMMAND git rev-list --count HEAD WORKING_DIRECTORY ${here}`;
    tree.hook("GIT", `execute_process(${counting} OUTPUT_VARIABLE value OUTPUT_STRIP_TRAILING_WHITESPACE)`);
  },
  "a glob beside the tree"(tree, n) {
    writeFiles(tree.top, { [`vendor/${n}.txt`]: "" });
    tree.hook("GLOB", `file(GLOB found ${here}/../vendor/*.txt)\nlist(LENGTH found value)`);
  },
  "the environment"(tree, n) {
    process.env.VENDOR_VALUE = String(n);
    tree.hook("ENV", "set(value $ENV{VENDOR_VALUE})");
  },
  "a sub-folder"(tree, n) {
    writeFiles(tree.root, { "vendor/CMakeLists.txt": `set(value ${n} PARENT_SCOPE)\n` });
    tree.hook("SUB", "add_subdirectory(vendor)");
  },
  "LLVM's package"(tree) {
    tree.hook("LLVM", "list(LENGTH LLVM_TARGETS_TO_BUILD value)");
  },
  "a file that appears"(tree, n) {
    if (n % 2) writeFiles(tree.top, { mark: "" });
    tree.hook("EXISTS", `if(EXISTS ${here}/../mark)\nset(value 1)\nendif()`);
  },
  "a listed source"(tree, n) {
    tree.addSource(`more${n}`, probe(`more${n}`, n));
  },
  "an odd list"(tree, n) {
    if (tree.release === 23) {
      const option = `libclc_set_source_options(-cl-fast-relaxed-math ../../../clc/lib/generic/common/clc_degrees.cl probe.cl)\n`;
      return appendFileSync(join(tree.root, tree.facts.list), option);
    }
    const list = tree.beside(n % 2 ? "SOURCES_." : `SOURCES_${tree.release}.1`);
    writeFiles(tree.root, { [list]: `odd${n}.cl\n`, [tree.beside(`odd${n}.cl`)]: probe(`odd${n}`, n) });
  },
};

const histories = process.env.CLCFORGE_FULL_MATRIX ? 8 : 1;
const seed = Number(process.env.CLCFORGE_SEED ?? 1);
const patch = fc.tuple(fc.constantFrom(...Object.keys(kinds)), fc.integer({ min: 1, max: 9999 }));

test("each library is that of the tree's own CMake", async () => {
  const refusals: string[] = [];
  let builds = 0;
  for (const release of [19, 22, 23]) {
    const pairs = fc.sample(fc.tuple(patch, patch, patch, patch), { seed: seed + release, numRuns: histories });
    for (const [a, b, c, d] of pairs) {
      const tree = new Patched(release);
      const { target, file, goal } = tree.facts;
      const out = scratch();
      // The second round changes what an earlier patch looks at, and now and then adds another.
      for (const round of [
        [a, b, c],
        [[a[0], a[1] + 1], [b[0], b[1] + 1], ...(d[1] % 2 ? [d] : [])],
      ]) {
        for (const [kind, n] of round) kinds[kind](tree, n);
        const args = [...releaseArgs(release, tree.root), "-t", target, "-o", out, "--as-published", "--no-verify"];
        const { exitCode, stderr } = await clcforge(["build", ...args, ...realCache()]);
        builds++;
        if (exitCode !== 0) {
          refusals.push(`${release}, ${round.join("; ")}: ${stderr}`);
          continue;
        }
        const theirs = scratch();
        await configureUpstream(release, target, theirs, [], tree.root);
        await execa("ninja", ["-C", theirs, goal]);
        await expectEqualLibraries(join(out, file), join(theirs, file), llvm(release), tree.root);
      }
    }
  }
  console.log(`${builds - refusals.length} of ${builds} patched trees were followed`);
  expect(refusals.length, refusals.join("\n")).toBeLessThanOrEqual(builds / 10);
});

test.each([
  [
    "a define",
    "target_compile_definitions( prepare_builtins PRIVATE LinkOnceODRLinkage=WeakODRLinkage )",
    "the flag -DLinkOnce",
  ],
  ["a source", "target_sources( prepare_builtins PRIVATE utils/more.cpp )", "the source 'more.cpp'"],
])("%s for prepare_builtins is not passed over", async (_, line, change) => {
  const root = copyOf(19);
  trim(root);
  writeFiles(root, { "utils/more.cpp": "" });
  appendFileSync(join(root, "CMakeLists.txt"), `${line}\n`);
  const { exitCode, stderr } = await clcforge(["build", ...releaseArgs(19, root), "-t", "clspv", ...realCache()]);
  expect([exitCode, stderr]).toEqual([2, expect.stringContaining(`builds prepare_builtins with ${change}`)]);
});

test.each(["3.20", "4"])(
  "CMake %s installs a patched tree, and configures the drop-in with no warning",
  async (version) => {
    const fetch = join(import.meta.dirname, "../../.ci/fetch");
    const cmake = join((await execa(fetch, ["conda", `cmake=${version}`])).stdout, "bin/cmake");
    const [root, bin, prefix] = [copyOf(19), scratch(), scratch()];
    trim(root);
    appendFileSync(join(root, "CMakeLists.txt"), "set( VENDOR mine )\n");
    await execa("ln", ["-s", cmake, bin]);
    const args = [...releaseArgs(19, root), "-t", "spirv64", "--no-verify", "--prefix", prefix, ...realCache()];
    const { stderr } = await clcforge(["install", ...args], { env: { PATH: `${bin}:${process.env.PATH}` } });
    const installed = ["share/clc/spirv64-mesa3d-.spv", "include/clc/clc.h"].map((name) =>
      existsSync(join(prefix, name)),
    );
    expect(installed, stderr).toEqual([true, true]);
    expect(readFileSync(join(prefix, "share/pkgconfig/libclc.pc"), "utf8")).toContain("libexecdir");

    const dropIn = [
      "-S",
      join(import.meta.dirname, "../../cmake-compat"),
      "-B",
      scratch(),
      `-DLIBCLC_SOURCE_DIR=${copyOf(19)}`,
    ];
    expect((await execa(cmake, dropIn)).stderr).toBe("");
  },
);
