import { readFileSync, readlinkSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { describe, expect, test } from "vitest";
import { definitions, disassemble } from "../support/ir.ts";
import { llvmTool } from "../support/llvm.ts";
import { buildOf, builtin, project, projectWith, tryBuild } from "../support/project.ts";
import { writeFiles } from "../support/scratch.ts";

const namesIn = async (out: string, file = "one.bc") => (await definitions(join(out, file))).map(({ name }) => name);
const irOf = (out: string, file = "one.bc") => disassemble(join(out, file));

describe("sources", () => {
  const layered = { "own/SOURCES": "b.cl\nsub/a.cl\n", "own/b.cl": builtin("ownB"), "own/sub/a.cl": builtin("ownA") };

  test.each([
    ["entry", ["ownB", "ownA", "a"]],
    ["name", ["ownB", "ownA"]],
  ])("are overridden by %s, and linked in list order", async (overrideBy, names) => {
    const { out } = await buildOf(
      projectWith({ sources: { folders: ["absent?", "own", "lib"], overrideBy } }, layered),
    );
    expect(await namesIn(out)).toEqual(names);
  });

  test("need not exist where they lose", async () => {
    const files = {
      "own/SOURCES": "gone.cl\n",
      "own/gone.cl": builtin("here"),
      "lib/SOURCES": "gone.cl\na.cl\nb.cl\n",
    };
    expect(await namesIn((await buildOf(projectWith({ sources: { folders: ["own", "lib"] } }, files))).out)).toEqual([
      "here",
      "a",
      "b",
    ]);
  });

  test("come from globs, generators and preprocessed IR", async () => {
    const settings = {
      sources: { first: ["made.cl"], folders: [], files: ["lib/*.@(cl|ll)"], exclude: ["./lib/b.cl"], irFirst: true },
      generators: { "made.cl": { run: ["python3", "{src}/make.py", "{name}"], stdout: true } },
      flags: { clang: { add: ["-DANSWER=42"] } },
      preprocessIr: true,
    };
    const files = {
      "make.py": "import sys\nprint('int made_%s(void) { return 1; }' % sys.argv[1])\n",
      "lib/z.ll": 'target triple = "spir64-unknown-unknown"\ndefine i32 @z() {\n  ret i32 ANSWER\n}\n',
    };
    const { out } = await buildOf(projectWith(settings, files));
    expect(await namesIn(out)).toEqual(["z", "made_one", "a"]);
    expect(await irOf(out)).toContain("ret i32 42");
  });

  test("take flags of their own", async () => {
    const files = { "lib/a.cl": builtin("a", "N"), "lib/b.cl": builtin("b", "N") };
    const settings = {
      flags: { clang: { add: ["-DN=11"] } },
      perFile: { "**/b.cl": { without: ["-DN=11"], flags: ["-DN=22"] } },
    };
    expect(await irOf((await buildOf(projectWith(settings, files))).out)).toMatch(
      /@a[^]*ret i32 11[^]*@b[^]*ret i32 22/,
    );
  });

  test("can include a generated header", async () => {
    const settings = {
      generators: { "n.h": { run: ["echo", "#define N 77"], stdout: true } },
      includes: { add: ["{folderOf:n.h}"] },
    };
    const { out } = await buildOf(projectWith(settings, { "lib/a.cl": `#include <n.h>\n${builtin("a", "N")}` }));
    expect(await irOf(out)).toContain("ret i32 77");
  });
});

test("a rule's m4 includes are tracked", async () => {
  const rule = {
    run: ["m4", "-DWIDTH={width}", "-I{src}/m4", "{input}"],
    stdout: true,
    includes: "m4",
    produces: ".ll",
  };
  const folder = project(
    { targets: { "w{width}": { matrix: { width: [4, 8] }, sources: { files: ["t.m4"] }, rules: { ".m4": rule } } } },
    {
      "t.m4": "include(`n.m4')dnl\ndefine i32 @w() {\n  ret i32 eval(WIDTH * N)\n}\n",
      "m4/n.m4": "define(`N', 10)dnl\n",
    },
  );
  expect(await irOf((await buildOf(folder)).out, "w8.bc")).toContain("ret i32 80");
  expect((await buildOf(folder)).actions.run).toBe(0);
  writeFiles(folder, { "m4/n.m4": "define(`N', 11)dnl\n" });
  expect(await irOf((await buildOf(folder)).out, "w4.bc")).toContain("ret i32 44");
});

describe("libraries", () => {
  const caller = { "user.cl": "int a(int);\nint user(int x) { return a(x) * 2; }\n" };
  const user = { extends: "base", sources: { folders: [], files: ["user.cl"] } };

  test("can take another as a flag's argument", async () => {
    const flags = { clang: { add: [["-Xclang", "-mlink-builtin-bitcode", "-Xclang", "{target:one}"]] } };
    const folder = project({ targets: { one: { extends: "base" }, user: { ...user, flags } } }, caller);
    expect(await irOf((await buildOf(folder, "-t", "user")).out, "user.bc")).toMatch(/add i32 %\w+, 2\n/);
    writeFiles(folder, { "include/lib.h": "#define STEP 5\n" });
    expect(await irOf((await buildOf(folder, "-t", "user")).out, "user.bc")).toMatch(/add i32 %\w+, 10\n/);
  });

  test("go through their steps in order, and can deliver an archive and aliases", async () => {
    const link = { run: ["llvm-link", "--internalize", "--only-needed", "-o", "{output}", "{input}", "{layer:inner}"] };
    const settings = {
      ...user,
      layers: { inner: { sources: { folders: ["lib"] } } },
      steps: [link, "opt", { linkonce: { dropMetadata: ["opencl.ocl.version"] } }],
      archive: { layers: ["inner"] },
      devices: { x: ["y"] },
    };
    const { out } = await buildOf(projectWith(settings, caller));
    const ir = await irOf(out, "x-one.bc");
    expect(ir.match(/^define.*@\w+/gm)).toEqual([expect.stringMatching(/linkonce_odr.*@user/)]);
    expect(ir).not.toContain("opencl.ocl.version");
    expect(readlinkSync(join(out, "y-one.bc"))).toBe("x-one.bc");
    expect((await execa(llvmTool("llvm-ar"), ["t", join(out, "x-one.a")])).stdout).toBe("user.cl.bc\na.cl.bc\nb.cl.bc");
  });

  test("take --clang-arg and --opt-arg as they are, and follow a file that one names", async () => {
    const folder = project({}, { "lib/a.cl": builtin("a", "N + sizeof(TEXT)"), "n.h": "#define N 100\n" });
    const args = [
      "--clang-arg",
      '-DTEXT="{a} $b"',
      "--clang-arg=-include",
      `--clang-arg=${folder}/n.h`,
      "--opt-arg=-strip-named-metadata",
    ];
    const ir = await irOf((await buildOf(folder, ...args, "--no-verify")).out);
    expect(ir).toContain("ret i32 107");
    expect(ir).not.toContain("llvm.ident");
    writeFiles(folder, { "n.h": "#define N 200\n" });
    expect(await irOf((await buildOf(folder, ...args, "--no-verify")).out)).toContain("ret i32 207");
  });
});

describe("a mistake is refused before any compile", () => {
  const constant = (value: unknown, more = {}) => ({ constants: { c: { type: "i8", value, ...more } } });
  test.each([
    [{ sources: { files: ["lib/*.clc"] } }, /clcforge.json:\d+: targets.one: the glob 'lib\/\*.clc' matches no file/],
    [{ sources: { folders: ["gone"] } }, /the list '.*gone\/SOURCES' is missing/],
    [{ sources: { files: ["include/lib.h"] } }, /nothing builds 'include\/lib.h'; add a rule for '.h'/],
    [{ flags: { opt: ["{target:one}"] } }, /targets form a cycle: one -> one/],
    [
      { sources: { files: ["g.cl"] }, generators: { "g.cl": { run: ["cat", "{generated:g.cl}"], stdout: true } } },
      /generators form a cycle/,
    ],
    [
      { sources: { files: ["g.cl"] }, generators: { "g.cl": { run: ["no-such-tool"], stdout: true } } },
      /'no-such-tool' is not on the PATH/,
    ],
    [{ steps: [{ run: ["opt", "{input}"] }] }, /writes nowhere/],
    [{ steps: [{ run: ["opt", "{layer:x}", "{output}"] }] }, /unknown layer 'x'/],
    [{ flags: { clang: ["--no-such-flag"] } }, /refuses the flags: .*--no-such-flag/],
    [{ devices: { x: [], y: [] }, output: "same.bc" }, /'x-one' and 'y-one' would both write 'same.bc'/],
    [constant(256), /is an i8, which cannot hold 256/],
    [constant("gfx90", { table: { gfx900: 1 } }), /cannot be 'gfx90', did you mean 'gfx900'/],
  ])("%j", async (settings, message) => {
    const { exitCode, stderr } = await tryBuild(projectWith(settings), "-v");
    expect(stderr).toMatch(message);
    expect(stderr).not.toMatch(/\[\d+\/\d+\]/);
    expect(exitCode).toBe(2);
  });
});

test("the tree is left as it was", async () => {
  const folder = project();
  const listing = async () => (await execa("find", [folder, "-printf", "%p %T@ %s\n"])).stdout;
  const before = await listing();
  const { out } = await buildOf(folder);
  expect(readFileSync(join(out, "one.bc")).length).toBeGreaterThan(0);
  expect(await listing()).toBe(before);
});
