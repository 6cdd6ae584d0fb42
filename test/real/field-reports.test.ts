// What went wrong for people who build libclc with CMake; a number is a thread in llvm/llvm-project.
// The reports on damaged files, generators and lists are in test/faults, and those on checks and installing with their commands.
import { appendFileSync, cpSync, existsSync, readdirSync, readFileSync, readlinkSync } from "node:fs";
import { realpathSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { describe, expect, test } from "vitest";
import { coldWith, common, workplace } from "../faults/project.ts";
import { prefixWith, writeScript } from "../faults/toolchains.ts";
import { built, clcforge, clcforgePath } from "../support/cli.ts";
import { llvmPrefix, llvmTool } from "../support/llvm.ts";
import { llvm, llvmSpirv, tree } from "../support/real.ts";
import { scratch, writeFiles } from "../support/scratch.ts";

const tools = ["--llvm", llvm(19), "--llvm-spirv", llvmSpirv(19), "--no-verify"];
const digests = ({ outputs }: { outputs: { sha256: string }[] }) => outputs.map(({ sha256 }) => sha256);

/** libclc 19 with one listed source and one generated function, so that a target takes a second. */
function smallLibclc(name = "libclc") {
  const root = join(scratch(), name);
  cpSync(tree("libclc-19"), root, { recursive: true, verbatimSymlinks: true });
  for (const path of readdirSync(root, { recursive: true }) as string[]) {
    if (/\/SOURCES[^/]*$/.test(path)) writeFileSync(join(root, path), "");
  }
  writeFiles(root, {
    "generic/lib/SOURCES": "integer/abs.cl\n",
    "clspv/lib/SOURCES": "../../generic/lib/integer/abs.cl\n",
    "generic/lib/gen_convert.py": 'print("int converted(int x) { return x; }")\n',
  });
  for (const folder of ["spirv", "spirv64"])
    writeFiles(root, { [`${folder}/lib/SOURCES`]: "../../generic/lib/integer/abs.cl\n" });
  return root;
}

describe("refused before any compile", () => {
  async function refusal(args: string[]) {
    const out = join(scratch(), "out");
    const { exitCode, stderr } = await clcforge(["build", ...args, "-o", out]);
    expect([exitCode, existsSync(out)]).toEqual([2, false]);
    return stderr;
  }

  test("Debian 1128822: a translator that is older than clang", async () => {
    const args = [tree("libclc-22"), "-t", "spirv", "--llvm", llvm(22), "--llvm-spirv", llvmSpirv(15)];
    expect(await refusal(args)).toMatch(/LLVM 15\.\d.* too old .* clang 22\.\d/);
  });

  test("138751: all targets and no translator for this LLVM", async () => {
    const source = smallLibclc();
    const message = await refusal([source, "--llvm", llvm(19)]);
    expect(message).toContain("cannot build 'spirv-mesa3d-', 'spirv64-mesa3d-'");
    const rest = /build the rest with -t (\S+)/.exec(message)![1]!;
    expect((await clcforge(["plan", source, "--llvm", llvm(19), "-t", rest, "--format", "json"])).exitCode).toBe(0);
  });

  test.each(["", "/usr"])("149437, 171300: --llvm-spirv '%s'", async (path) => {
    const args = [tree("libclc-19"), "-t", "spirv", "--llvm", llvm(19), "--llvm-spirv", path];
    expect(await refusal(args)).toContain(`--llvm-spirv: '${path}' is not a program`);
  });
});

test("149814: with no C++ compiler and no LLVM headers, definitions are linkonce_odr", async () => {
  const PATH = scratch();
  for (const name of ["python3", "prlimit"]) symlinkSync(`/usr/bin/${name}`, join(PATH, name));
  const args = [smallLibclc(), "-t", "clspv", "--llvm", prefixWith({}), "--no-verify"];
  const { outputs } = await built(args, { env: { PATH } });
  const { stdout } = await execa(llvmTool("llvm-dis"), [outputs[0].path, "-o", "-"]);
  expect(new Set(stdout.match(/^define \S+/gm))).toEqual(new Set(["define linkonce_odr"]));
});

test("155130: two checkouts, one job and eight, give the same bytes", async () => {
  const build = (name: string, jobs: string) =>
    built([smallLibclc(name), ...tools, "-t", "clspv,spirv,amdgcn", jobs, "--cache-dir", scratch()]);
  expect(digests(await build("one", "-j1"))).toEqual(digests(await build("another place", "-j8")));
});

test("127378: each target builds alone, from an empty cache", async () => {
  const source = smallLibclc();
  const { targets } = JSON.parse((await clcforge(["targets", source, "--json"])).stdout);
  expect(targets.length).toBeGreaterThan(10);
  for (const { name } of targets) {
    const { outputs } = await built([source, ...tools, "-t", name, "--cache-dir", scratch()]);
    expect(outputs.length, name).toBeGreaterThan(0);
  }
});

test("86965: an edited .inc gives what a clean build does", async () => {
  const source = smallLibclc();
  const args = [source, ...tools, "-t", "clspv"];
  const before = await built(args);
  const inc = join(source, "generic/lib/integer/abs.inc");
  writeFileSync(inc, readFileSync(inc, "utf8").replace("x > (", "x < ("));
  const after = await built([...args, "-o", before.out]);
  expect(digests(after)).not.toEqual(digests(before));
  expect(digests(after)).toEqual(digests(await built([...args, "--cache-dir", scratch()])));
});

describe("198260: everything is built again for", () => {
  // Mends add steps, and which ones depends on the version of LLVM.
  const args = [smallLibclc(), "-t", "clspv", "--as-published", "--no-verify", "-o", scratch()];

  test("another libLLVM at the same path", async () => {
    const env = { LD_LIBRARY_PATH: scratch() };
    const [, name, original] = /(libLLVM\S+) => (\S+)/.exec((await execa("ldd", [llvmTool("opt")])).stdout)!;
    const copy = join(env.LD_LIBRARY_PATH, name!);
    cpSync(realpathSync(original!), copy);
    const build = async () => (await built([...args, "--llvm", llvmPrefix], { env })).actions;
    await build();
    expect((await build()).run).toBe(0);
    appendFileSync(copy, "patched");
    // Two compiles, the link and opt. The generator and the linkage step load no LLVM.
    expect(await build()).toEqual({ run: 4, cached: 2 });
  });

  test("another clang at the same path", async () => {
    const prefix = prefixWith({ clang: 'exec "$REAL" "$@"' });
    const before = await built([...args, "--llvm", prefix]);
    writeScript(join(prefix, "bin/clang"), `exec ${llvmTool("clang")} "$@" -Dconverted=renamed`);
    expect(digests(await built([...args, "--llvm", prefix]))).not.toEqual(digests(before));
  });
});

test("89756: a link of more paths than a command line holds, with spaces in them", async () => {
  const { stdout: object } = await execa(llvmTool("llvm-as"), {
    input: "",
    encoding: "buffer",
    stripFinalNewline: false,
  });
  const folder = `${"a long name ".repeat(20)}/`.repeat(7);
  const count = Number((await execa("getconf", ["ARG_MAX"])).stdout) / folder.length + 1;
  const source = scratch({
    "clcforge.json": JSON.stringify({ version: 1, targets: { all_of_them: { sources: { files: ["**/*.bc"] } } } }),
    ...Object.fromEntries(Array.from({ length: count }, (_, index) => [`${folder}${index}.bc`, object])),
  });
  expect((await built([source, "--llvm", llvmPrefix, "--no-verify"])).actions.run).toBe(1);
});

test("147759: a checkout whose links are one-line files gives the same libraries", async () => {
  const source = smallLibclc();
  writeFiles(source, {
    "amdgcn-amdhsa/lib/SOURCES": "own.cl\n",
    "amdgcn-amdhsa/lib/own.cl": "int own(void) { return 1; }\n",
  });
  const args = [source, ...tools, "-t", "clspv64,amdgcn-mesa-mesa3d"];
  const linked = await built(args);
  for (const link of ["clspv64", "amdgcn-mesa3d"].map((name) => join(source, name))) {
    const target = readlinkSync(link);
    rmSync(link);
    writeFileSync(link, target);
  }
  expect(digests(await built(args))).toEqual(digests(linked));
});

describe("on a real disk", () => {
  const edit = { "include/common.h": common(2) };

  /** Runs a script, with the build as "$@", in a mount namespace of its own. */
  const withMounts = (script: string, args: string[], env = {}) =>
    execa("unshare", ["-rm", "sh", "-ec", script, "sh", process.execPath, clcforgePath, ...args], {
      env,
      reject: false,
    });

  test.each([
    ["full", (cache: string) => `mount -t tmpfs -o size=16k none ${cache}`, "ENOSPC"],
    ["read-only", (cache: string) => `mount --bind -o ro ${cache} ${cache}`, "EROFS"],
  ])("a %s cache costs one warning", async (_, mount, code) => {
    const place = await workplace();
    const { exitCode, stderr } = await withMounts(`${mount(place.cacheDir)}; "$@"`, place.args);
    expect(stderr.match(/warning.*/g)).toEqual([expect.stringContaining(code)]);
    expect([exitCode, readFileSync(place.library, "base64")]).toEqual([0, await coldWith()]);
  });

  test("wherever the temporary folder fills up, nothing wrong is delivered or cached", async () => {
    const exits = new Set();
    for (const pages of [1, 2, 3, 4, 5, 6, 8, 12, 24, 48, 52, 56, 60, 64, 256]) {
      const [place, TMPDIR] = [await workplace(), scratch()];
      const { exitCode, stderr } = await withMounts(
        `mount -t tmpfs -o size=${pages * 4}k none $TMPDIR; "$@"`,
        place.args,
        { TMPDIR },
      );
      exits.add(exitCode);
      expect(stderr).not.toContain("internal error");
      if (exitCode === 0) expect(readFileSync(place.library, "base64")).toBe(await coldWith());
      expect((await place.build()).library).toBe(await coldWith());
      place.write(edit);
      expect((await place.build()).library).toBe(await coldWith(edit));
    }
    expect(exits).toEqual(new Set([0, 1]));
  });
});
