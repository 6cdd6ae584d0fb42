import { execa } from "execa";
import { cpSync, existsSync, readdirSync, readFileSync, rmSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { built, clcforge, clcforgePath } from "../support/cli.ts";
import { llvmTool } from "../support/llvm.ts";
import { scratch } from "../support/scratch.ts";
import { awkward, description, listing, manifestOf, manifestPath, project, tools } from "./project.ts";

let out: string;
let made: Record<string, string>;

beforeAll(async () => {
  const root = project();
  // These tests are about places, so the one function stands for a library that meets every layout's needs.
  const accepted = ["exports", "mangled", "inlining", "marker", "linkage", "minLlvm"].map((name) => `--accept=${name}`);
  out = (await built([root, ...tools, ...accepted])).out;
  made = listing(out);
  rmSync(root, { recursive: true });
});

/** With no tool on the PATH, and the tree gone. */
async function installFrom(args: string[], { from = out, stage = scratch() } = {}) {
  const env = { DESTDIR: stage, PATH: scratch() };
  return { ...(await clcforge(["install", "--from", from, "--prefix", "/usr", ...args], { env })), stage };
}

async function installed(args: string[]) {
  const { exitCode, stderr, stage } = await installFrom(args);
  expect(exitCode, stderr).toBe(0);
  return listing(join(stage, "usr"));
}

function copyOfBuild(edit: (manifest) => unknown = () => {}) {
  const copy = scratch();
  cpSync(out, copy, { recursive: true, verbatimSymlinks: true });
  const manifest = manifestOf(copy);
  edit(manifest);
  writeFileSync(manifestPath(copy), JSON.stringify(manifest));
  return copy;
}

async function expectRefusal(message: RegExp, args: string[], places: { from?: string; stage?: string } = {}) {
  const { stage = scratch() } = places;
  const before = readdirSync(stage, { recursive: true });
  const { exitCode, stderr } = await installFrom(args, { ...places, stage });
  expect(stderr).toMatch(message);
  expect(exitCode).toBe(2);
  expect(readdirSync(stage, { recursive: true })).toEqual(before);
}

describe("layouts", () => {
  test("a relative prefix is refused beside DESTDIR", async () => {
    const { exitCode, stderr, stage } = await installFrom(["--prefix", "usr"]);
    expect([exitCode, stderr, listing(stage)]).toEqual([2, expect.stringContaining("must be an absolute path"), {}]);
  });

  test("upstream: libraries, archives, headers and relative aliases, each listed, whatever the umask", async () => {
    const stage = scratch();
    const command = [process.execPath, clcforgePath, "install", "--from", out, "--prefix", "/usr", "-t", "gpu"];
    const { stdout } = await execa("sh", ["-c", 'umask 077; exec "$@"', "sh", ...command], { env: { DESTDIR: stage } });
    const files = listing(stage);
    expect(files).toStrictEqual({
      "usr/include/mine/deep/more.h": made["include/mine/deep/more.h"],
      "usr/include/mine/factor.h": made["include/mine/factor.h"],
      "usr/share/clc/extra.bc": made["extra.bc"],
      "usr/share/clc/oland/gpu.bc": "-> ../tahiti-gpu.bc",
      "usr/share/clc/tahiti-gpu.a": made["tahiti-gpu.a"],
      "usr/share/clc/tahiti-gpu.bc": made["tahiti-gpu.bc"],
      "usr/share/clc/verde/gpu.bc": "-> ../tahiti-gpu.bc",
    });
    expect(stdout.split("\n")).toEqual(Object.keys(files).map((name) => join(stage, name)));
    const modes = ["usr/share", "usr/share/clc/verde/gpu.bc"].map((name) => statSync(join(stage, name)).mode & 0o777);
    expect(modes).toEqual([0o755, 0o644]);
  });

  test("Mesa's two", async () => {
    expect(await installed(["--layout", "mesa", "--layout", "mesa-fork"])).toStrictEqual({
      "share/clc/spirv-mesa3d-.spv": made["mesa32.spv"],
      "share/clc/spirv64-mesa3d-.spv": made["mesa64.spv"],
      "share/clc/spirv32-unknown-unknown/libclc.spv": "-> ../spirv-mesa3d-.spv",
      "share/clc/spirv64-unknown-unknown/libclc.spv": "-> ../spirv64-mesa3d-.spv",
      "share/mesa-clc/spirv-mesa3d-.spv": made["mesa32.spv"],
      "share/mesa-clc/spirv64-mesa3d-.spv": made["mesa64.spv"],
      "share/pkgconfig/libclc.pc": expect.any(String),
      "share/pkgconfig/mesa-libclc.pc": expect.any(String),
    });
  });

  test.each([
    ["clspv-flat", "clspv--.bc", "clspv64--.bc"],
    ["clspv-spir", "spir--/libclc.bc", "spir64--/libclc.bc"],
    ["clspv-unknown", "clspv-unknown-unknown/libclc.bc", "clspv64-unknown-unknown/libclc.bc"],
    ["clspv-vulkan", "spirv32-unknown-vulkan/libclc.bc", "spirv64-unknown-vulkan/libclc.bc"],
  ])("%s", async (layout, narrow, wide) => {
    expect(await installed(["--layout", layout, "--datadir", "lib"])).toStrictEqual({
      [`lib/clc/${narrow}`]: made["clspv.bc"],
      [`lib/clc/${wide}`]: made["clspv64.bc"],
    });
  });

  test("clang: by name up to 22, and by triple and device from 23", async () => {
    const builtBy = async (llvm: string) => {
      const from = copyOfBuild(({ libraries }) => {
        for (const { toolchain } of libraries) toolchain.llvm = llvm;
        libraries.find(({ target }) => target === "gpu").aliases = ["verde-gpu.bc"];
      });
      const { stage } = await installFrom(["--layout", "clang", "-t", "clspv,spirv,gpu"], { from });
      return listing(join(stage, `usr/lib/clang/${parseInt(llvm)}/lib`));
    };
    expect(await builtBy("22.1.0")).toMatchObject({ "libclc/clspv.bc": made["clspv.bc"] });
    expect(await builtBy("23.1.0")).toStrictEqual({
      "amdgcn--/tahiti/libclc.a": made["tahiti-gpu.a"],
      "amdgcn--/tahiti/libclc.bc": made["tahiti-gpu.bc"],
      "amdgcn--/verde/libclc.bc": "-> ../tahiti/libclc.bc",
      "spir--/extra.bc": made["extra.bc"],
      "spir--/libclc.bc": made["clspv.bc"],
      "spir--/libclc.spv": made["mesa32.spv"],
    });
  });

  test("optional targets neither narrow a build nor are needed, and texts are filled in", async () => {
    const libraries = ["clspv", "absent"].map((target) => ({ target, optional: true, to: "{prefix}/{file}" }));
    const texts = [{ to: "{datadir}/a.txt", text: "{prefix} {includedir}/x {{datadir}} {other} {a:b} $#\n" }];
    const layouts = { some: { libraries }, words: { libraries: [], texts } };
    const root = project({ "clcforge.json": description({ install: { layouts } }) });
    const [from, prefix] = [scratch(), scratch()];
    await clcforge(["install", root, ...tools, "-o", from, "--prefix", prefix, "--layout=some", "--layout=words"]);
    expect(Object.keys(listing(prefix))).toEqual(["clspv.bc", "share/a.txt"]);
    expect(readFileSync(join(prefix, "share/a.txt"), "utf8")).toBe(
      `${prefix} ${prefix}/include/x {datadir} {other} {a:b} $#\n`,
    );
    expect(existsSync(join(from, "mesa64.spv"))).toBe(true);
  });

  test.each(["c", "c++"])("embed gives %s the library's bytes", async (language) => {
    const { stage } = await installFrom(["--layout", "embed", "--includedir", "/inc"]);
    const cwd = scratch({
      main: `#include <stdio.h>
        #include <builtins/tahiti_gpu.h>
        #include <builtins/tahiti_gpu.h>
        int main(void) { return !fwrite(builtins_tahiti_gpu, sizeof builtins_tahiti_gpu, 1, stdout); }\n`,
    });
    const flags = [`-std=${language}11`, "-Wall", "-pedantic", "-Werror", `-I${stage}/inc`];
    await execa(llvmTool("clang"), [...flags, "-x", language, "main"], { cwd });
    const { stdout } = await execa(join(cwd, "a.out"), { encoding: "buffer", stripFinalNewline: false });
    expect(readFileSync(join(out, "tahiti-gpu.bc")).equals(stdout)).toBe(true);
  });

  test("a description's own, which builds only what it places, and lasts in the manifest", async () => {
    const layouts = { mine: { libraries: [{ target: "clspv64", to: "{prefix}/opt/{target}.lib" }] } };
    const root = project({ "clcforge.json": description({ install: { layouts } }) });
    const [from, prefix] = [scratch(), scratch()];
    const { stdout } = await clcforge(["install", root, ...tools, "-o", from, "--prefix", prefix, "--layout", "mine"]);
    expect(stdout).toBe(`${prefix}/opt/clspv64.lib`);
    expect(Object.keys(listing(from))).toEqual(["clcforge-manifest.json", "clspv64.bc"]);
    const { stage } = await installFrom(["--layout", "mine"], { from });
    expect(Object.keys(listing(stage))).toEqual(["usr/opt/clspv64.lib"]);
  });
});

describe("pkg-config", () => {
  test.each([
    ["/usr", "share", "/usr/share/clc"],
    ["/usr", "/opt/data", "/opt/data/clc"],
    ["/usr", "lib/deep", "/usr/lib/deep/clc"],
    ["/", "share", "/share/clc"],
    ["/my prefix", "share", "/my prefix/share/clc"],
    [`/${awkward};`, "share", `/${awkward};/share/clc`],
    ['/a"b c', "share", '/a"b c/share/clc'],
  ])("prints the real folder of the prefix %s and the data folder %s", async (prefix, datadir, folder) => {
    const { stage } = await installFrom(["--layout", "mesa", "--prefix", prefix, "--datadir", datadir]);
    const env = { PKG_CONFIG_LIBDIR: join(stage, folder, "../pkgconfig") };
    const ask = async (question: string) => (await execa("pkg-config", [question, "libclc"], { env })).stdout;
    expect(await ask("--variable=libexecdir")).toBe(folder);
    if (/^[\w/]+$/.test(folder)) {
      const { stdout } = await execa("pkg-config", ["--define-prefix", "--variable=libexecdir", "libclc"], { env });
      expect(stdout).toBe(join(stage, folder));
    }
    expect(existsSync(join(stage, folder, "spirv64-mesa3d-.spv"))).toBe(true);
    const words = (await ask("--libs")).match(/(\\.|\S)+/g)!.map((word) => word.replace(/\\(.)/g, "$1"));
    expect(words).toEqual([`-L${folder}`]);
  });

  const withText = (text: string) => {
    const texts = [{ to: "{datadir}/pkgconfig/libclc.pc", text: `${text}\nName: a\nDescription: b\nVersion: 1\n` }];
    return copyOfBuild(({ layouts }) => (layouts.text = { libraries: [], texts }));
  };
  const flags = "\nLibs: -L${libexecdir}";

  test.each([
    ["our own", ["mesa"], ""],
    ["a text", ["text"], `libexecdir={datadir}/clc${flags}`],
    ["a text with a prefix", ["text"], "prefix={prefix}\nlibexecdir=${{prefix}}/share/clc\nLibs: -L{datadir}/clc"],
    ["a text that shares another layout's file", ["text", "mesa"], `includedir={includedir}${flags}`],
  ])("%s names an awkward prefix, and follows a move", async (_, layouts, text) => {
    const from = withText(text);
    const ask = async (prefix: string, ...question: string[]) => {
      const { stage, exitCode, stderr } = await installFrom(
        ["--prefix", prefix, ...layouts.map((name) => `--layout=${name}`)],
        { from },
      );
      expect(exitCode, stderr).toBe(0);
      const env = { PKG_CONFIG_LIBDIR: join(stage, prefix, "share/pkgconfig") };
      const { stdout } = await execa("pkg-config", [...question, "libclc"], { env });
      return stdout.match(/(\\.|\S)+/g)!.map((word) => word.replace(/\\(.)/g, "$1").replace(stage, "/moved"));
    };
    expect(await ask(`/${awkward}`, "--libs")).toEqual([`-L/${awkward}/share/clc`]);
    expect(await ask("/usr", "--define-prefix", "--libs")).toEqual(["-L/moved/usr/share/clc"]);
    expect(await ask("/", "--define-prefix", "--libs")).toEqual(["-L/moved/share/clc"]);
  });

  test("a text is refused a folder that it cannot hold, or another layout's variable", async () => {
    const from = withText("libexecdir={datadir}/other");
    await expectRefusal(/cannot hold the folder '\/a/, ["--layout=text", "--prefix", "/a\\b"], { from });
    await expectRefusal(/two layouts give 'libexecdir'.*\/other' and '.*\/clc'/, ["--layout=text", "--layout=mesa"], {
      from,
    });
  });

  test.each(["/a${b}", "/a\nb", "/a\\b", `/a'b"c`])("refuses the prefix %j", (prefix) =>
    expectRefusal(/a \.pc file cannot hold the folder '\/a/, ["--layout", "mesa", "--prefix", prefix]),
  );
});

describe("refused, with nothing installed", () => {
  test("a library that is changed or gone", async () => {
    const from = copyOfBuild();
    writeFileSync(join(from, "tahiti-gpu.bc"), "other");
    await expectRefusal(/tahiti-gpu\.bc' does not match/, [], { from });
    rmSync(join(from, "mesa64.spv"));
    await expectRefusal(/mesa64\.spv' is missing/, [], { from });
  });

  test("a prefix in which one file cannot be written", async () => {
    await expectRefusal(/cannot write '.*usr\/include\/mine/, [], { stage: scratch({ "usr/include": "" }) });
    await expectRefusal(/it is a folder/, [], { stage: scratch({ "usr/share/clc/mesa64.spv/x": "" }) });
  });

  test("bad requests", async () => {
    await expectRefusal(/'clspv-flat' needs 'clspv64'/, ["--layout", "clspv-flat", "-t", "clspv"]);
    await expectRefusal(/unknown layout 'messa', did you mean 'mesa'/, ["--layout", "messa"]);
    await expectRefusal(/'gpv' was not built in .* did you mean 'gpu'/, ["-t", "gpv"]);
    await expectRefusal(/leave out --inlining/, ["--inlining", "never"]);
    await expectRefusal(/--prefix is empty/, ["--prefix", ""]);
    await expectRefusal(/there is no '.*clcforge-manifest.json'/, [], { from: scratch() });
    await expectRefusal(/needs a newer clcforge/, [], { from: copyOfBuild((manifest) => (manifest.version = 2)) });
  });

  const placing = (to: string) => (manifest) => (manifest.layouts.upstream = { libraries: [{ to }] });
  test.each<[string, (manifest) => unknown, RegExp]>([
    ["a file", ({ libraries }) => (libraries[0].files[0].path = "../../../x"), /files.0.path/],
    ["an alias", ({ libraries }) => (libraries[0].aliases = ["/x"]), /aliases.0/],
    ["a header", ({ headers }) => (headers[0].path = "include/../../x"), /headers.0.path/],
    ["a layout", placing("{datadir}/../../{file}"), /libraries.0.to/],
    ["a layout with no folder", placing("/{file}"), /libraries.0.to/],
    [
      "a target's name",
      (manifest) => [placing("{prefix}/{target}")(manifest), (manifest.libraries[0].target = "../x")],
      /'\.\.\/x' leads outside/,
    ],
    ["a path under a link", ({ libraries }) => (libraries[0].aliases = ["a", "a/b"]), /both a file and a folder/],
    ["two libraries at one path", placing("{prefix}/one"), /would be both 'clspv.bc' and 'clspv64.bc'/],
  ])("a manifest that leads astray by %s", (_, edit, message) =>
    expectRefusal(message, [], { from: copyOfBuild(edit) }),
  );

  test.each([
    [["--layout", "mesa", "-t", "clspv"], /needs 'spirv' or 'spirv64'/],
    [["--datadir", "file/share"], /file' is not a folder/],
  ])("before the build: %j", async (args, message) => {
    const [prefix, output] = [scratch({ file: "" }), join(scratch(), "out")];
    const { stderr } = await clcforge(["install", project(), ...tools, "-o", output, "--prefix", prefix, ...args]);
    expect(stderr).toMatch(message);
    expect(existsSync(output)).toBe(false);
  });
});

test("a link in a file's place is replaced, not written through", async () => {
  const stage = scratch({ "usr/share/clc/keep": "kept" });
  symlinkSync("keep", join(stage, "usr/share/clc/clspv.bc"));
  await installFrom([], { stage });
  expect(readFileSync(join(stage, "usr/share/clc/keep"), "utf8")).toBe("kept");
  expect(listing(stage)["usr/share/clc/clspv.bc"]).toBe(made["clspv.bc"]);
});

test("on a disk without links, aliases are copies", async () => {
  const noLinks = `import fs from "node:fs";
    import { syncBuiltinESMExports } from "node:module";
    const real = fs.symlinkSync;
    fs.symlinkSync = (target, path) => {
      if (path.startsWith(process.env.DISK)) throw Object.assign(new Error("no links"), { code: "EPERM" });
      real(target, path);
    };
    syncBuiltinESMExports();`;
  const disk = scratch({ "no-links.mjs": noLinks });
  const env = { DISK: disk, NODE_OPTIONS: `--import=${disk}/no-links.mjs` };
  await clcforge(["install", project(), ...tools, "-t", "gpu", "-o", `${disk}/out`, "--prefix", disk], { env });
  expect(listing(disk)).toMatchObject({
    "out/verde/gpu.bc": made["tahiti-gpu.bc"],
    "share/clc/verde/gpu.bc": made["tahiti-gpu.bc"],
  });
});
