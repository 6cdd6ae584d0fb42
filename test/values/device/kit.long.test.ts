// The CUDA route and the kit, against a driver that stands in for NVIDIA's.
import { execFileSync } from "node:child_process";
import { cpSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { beforeAll, describe, expect, test } from "vitest";
import { clcforge, repository } from "../../support/cli.ts";
import { llvmPrefix, llvmTool } from "../../support/llvm.ts";
import { scratch } from "../../support/scratch.ts";
import { libraryOf, tested } from "../../support/values.ts";

const drivers = scratch();
const env = { LD_LIBRARY_PATH: drivers, CLCFORGE_DEVICE_SECONDS: "1" };
const quick = ["--llvm", llvmPrefix, "--samples", "2000"];
const both = (name) =>
  `B float ${name}(float x) { return __builtin_${name}f(x); } B double ${name}(double x) { return __builtin_${name}(x); }`;
let library;

beforeAll(() => {
  const include = `-I${repository}/cli/values/harness/device`;
  const source = join(import.meta.dirname, "stand-in-cuda.c");
  execFileSync(llvmTool("clang"), [include, "-shared", "-fPIC", source, "-lm", "-o", "libcuda.so.550.1"], {
    cwd: drivers,
  });
  symlinkSync("libcuda.so.550.1", join(drivers, "libcuda.so.1"));
  library = libraryOf(
    `${["fabs", "floor", "ceil", "trunc", "rint"].map(both).join("\n")}
    B float sqrt(float x) { return __builtin_sqrtf(x); }
    float __nv_tanhf(float); B float tanh(float x) { return __nv_tanhf(x); }`,
    { triple: "nvptx64--" },
  );
});

async function runKit(args: string[], more = {}) {
  const [made, moved, cwd] = [scratch(), scratch(), scratch()];
  const { stdout, stderr, exitCode } = await clcforge(
    ["test", library, ...quick, "--on", "cuda", "--kit", made, ...args],
    { env: { CUDA_PATH: made } },
  );
  expect(exitCode, stderr).toBe(0);
  cpSync(made, moved, { recursive: true });
  await execa(join(moved, "run"), ["results"], { cwd, env: { ...env, ...more }, extendEnv: false });
  return { kit: moved, results: join(cwd, "results"), stdout };
}

describe("a kit", () => {
  let kit, results, stdout, result;
  const judge = (file, ...args) => clcforge(["test", library, "--llvm", llvmPrefix, "--results", file, ...args]);
  beforeAll(async () => {
    ({ kit, results, stdout } = await runKit([
      "--filter",
      "*(double)",
      "--filter",
      "floor",
      "--filter",
      "ceil",
      "--filter",
      "tanh",
    ]));
    result = await tested([library, "--llvm", llvmPrefix, "--results", results]);
  });

  test("needs only the C library, and its results name the device and the kit's settings", () => {
    const needed = execFileSync(llvmTool("llvm-readelf"), ["-d", join(kit, "run")], { encoding: "utf8" }).match(
      /(?<=\[)lib\w+/g,
    );
    expect(needed!.filter((name) => !["libc", "libm", "libdl"].includes(name))).toEqual([]);
    expect(stdout).toContain("runs 7 of 8 signatures");
    expect(result.place).toEqual({ name: "cuda", device: "First GPU, driver 550.1 (CUDA 12.4)" });
    expect(result.settings.samples).toBe(2000);
  });

  test("fails a builtin for the device's error or a hang, names the call, and goes on", () => {
    expect(result.of("floor(double)").faults).toMatchObject([
      { kind: "crash", input: "2.5", signal: "CUDA_ERROR_ILLEGAL_ADDRESS" },
    ]);
    expect(result.of("ceil(double)").faults).toMatchObject([{ kind: "hang", input: "0.0" }]);
    for (const signature of ["floor(float)", "ceil(float)", "fabs(double)"])
      expect(result.of(signature).verdict, signature).toBe("pass");
    expect(result.exitCode).toBe(1);
  });

  test("gives the reason for what cannot run", () => {
    expect(result.of("trunc(double)").reason).toBe(
      "the driver refuses it (CUDA_ERROR_INVALID_PTX: line 1: no such instruction)",
    );
    expect(result.of("rint(double)").reason).toContain("the driver's compiler crashed");
    expect(result.of("tanh(float)").reason).toMatch(/imports __nv_tanhf.*libdevice/);
  });

  test("judges as many values as the host, and as the device does without a kit", async () => {
    const args = [library, ...quick, "--filter", "fabs(double)"];
    const direct = await tested([...args, "--on", "cuda"], { env });
    expect(direct.of("fabs(double)")).toEqual(result.of("fabs(double)"));
    expect((await tested(args)).of("fabs(double)").judged).toBe(result.of("fabs(double)").judged);
    expect((await tested([...args, "--on", "cuda"], { env })).actions.run).toBe(0);
    const other = await tested([...args, "--on", "cuda", "--device", "second"], { env });
    expect([other.place.device, other.actions.run]).toEqual(["Second GPU, driver 550.1 (CUDA 12.4)", 1]);
  });

  test("takes results as Windows saves them", async () => {
    const saved = join(
      scratch({ results: `\uFEFF${readFileSync(results, "utf8").replaceAll("\n", "\r\n")}` }),
      "results",
    );
    expect((await tested([library, "--llvm", llvmPrefix, "--results", saved])).libraries).toEqual(result.libraries);
  });

  test.each([
    ["it is cut short", (text) => text.slice(0, text.length - 200)],
    ["is missing", (text) => text.replace(/^job 1 0\n[^]*?^busy.*\n/m, "")],
    ["is damaged", (text) => text.replace(/^= /m, "= x")],
    ["needs a newer clcforge", (text) => text.replace("results 2", "results 3")],
    ["an older clcforge made the kit", (text) => text.replace("results 2", "results 1")],
    ["made for other tests", (text) => text.replace('"seed":1', '"seed":2')],
  ])("refuses results: %s", async (words, edit) => {
    const { exitCode, stderr } = await judge(
      join(scratch({ results: edit(readFileSync(results, "utf8")) }), "results"),
    );
    expect(stderr).toContain(words);
    expect(exitCode).toBe(2);
  });

  test("refuses another library, and other settings", async () => {
    const other = await clcforge(["test", libraryOf(both("fabs"), { triple: "nvptx64--" }), "--results", results]);
    expect([other.exitCode, other.stderr]).toEqual([2, expect.stringContaining("belong to another library")]);
    const changed = await judge(results, "--on", "cuda", "--samples", "2000", "--seed", "5");
    expect([changed.exitCode, changed.stderr]).toEqual([2, expect.stringContaining("--seed cannot change")]);
  });

  test.each([
    [{}, "NVIDIA's driver is not installed"],
    [{ ...env, CUDA_VISIBLE_DEVICES: "" }, "finds no GPU"],
    [{ ...env, CUDA_VISIBLE_DEVICES: "full" }, "CUDA_ERROR_OUT_OF_MEMORY"],
  ])("exits 2, and blames no builtin, for the machine's troubles", async (own, words) => {
    // An empty file hides a driver that this machine may have.
    const hidden = { LD_LIBRARY_PATH: scratch({ "libcuda.so.1": "" }), ...own };
    const { exitCode, stderr } = await execa(join(kit, "run"), ["results"], {
      cwd: scratch(),
      env: hidden,
      reject: false,
    });
    expect([exitCode, stderr.split("\n")]).toEqual([2, [expect.stringContaining(words)]]);
  });

  test("replaces an earlier kit and nothing else", async () => {
    const args = ["test", library, ...quick, "--on", "cuda", "--filter", "fabs(double)", "--kit"];
    writeFileSync(join(kit, "mine"), "");
    expect((await clcforge([...args, kit])).exitCode).toBe(0);
    expect(readdirSync(kit).sort()).toEqual(["0.code", "0.jobs", "kit", "mine", "run"]);
    expect((await clcforge([...args, scratch({ run: "mine" })])).stderr).toContain("holds other files");
  });
});

test("of every input, a sweep's suspects are confirmed, or counted where they are too many", async () => {
  const { results } = await runKit(["--exhaustive", "--filter", "sqrt", "--filter", "fabs(float)"], {
    CUDA_VISIBLE_DEVICES: "doubtful",
  });
  const result = await tested([library, "--llvm", llvmPrefix, "--results", results]);
  expect(result.of("sqrt(float)")).toMatchObject({ verdict: "fail", judged: 2 ** 32, wrong: 3 });
  expect(result.of("fabs(float)")).toMatchObject({ verdict: "fail", judged: 2 ** 32, wrong: 2 ** 20 });
});

test("a kit runs to its end on a GPU that serves one process at a time", async () => {
  const filters = ["--filter", "sqrt", "--filter", "fabs(float)"];
  const { results } = await runKit(["--exhaustive", ...filters], { CUDA_VISIBLE_DEVICES: "exclusive" });
  const { signatures } = await tested([library, "--llvm", llvmPrefix, "--results", results]);
  expect(signatures.map(({ judged }) => judged)).toEqual([2 ** 32, 2 ** 32]);
});

test("run makes one call, and doctor lists the devices", async () => {
  const { stdout } = await clcforge(["run", library, "--llvm", llvmPrefix, "--on", "cuda", "fabs(-2.0)"], { env });
  expect(stdout).toContain("= 2 (0x1p+1), right value 2");
  const { devices } = JSON.parse((await clcforge(["doctor", "--json"], { env })).stdout);
  expect(devices).toContainEqual({ on: "cuda", number: 1, name: "Second GPU, driver 550.1 (CUDA 12.4)" });
});

test.each([
  [["--on", "cuda", "--device", "9"], /no device is '9'.*\n.*0 {2}First GPU/],
  [["--device", "0"], /--on cuda, opencl or mesa/],
  [["--kit", "kit"], /add --on cuda/],
  [["--on", "opencl", "--kit", "kit"], /this one is for nvptx64.*--on cuda or --on host/],
])("%s exits 2 and names what would work", async (args, words) => {
  const { exitCode, stderr } = await clcforge(["test", library, ...args], { env });
  expect([exitCode, stderr]).toEqual([2, expect.stringMatching(words)]);
});

test("without a GPU, --on cuda points to the kit", async () => {
  const { exitCode, stderr } = await clcforge(["test", library, "--on", "cuda"], {
    env: { ...env, CUDA_VISIBLE_DEVICES: "" },
  });
  expect([exitCode, stderr]).toEqual([2, expect.stringMatching(/finds no GPU.*--kit DIR/)]);
});
