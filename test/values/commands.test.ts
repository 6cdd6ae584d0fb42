// What `test` and `run` print and write, and what they refuse.
import { execFileSync } from "node:child_process";
import { chmodSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { describe, expect, test } from "vitest";
import { clcforge, clcforgePath, repository } from "../support/cli.ts";
import { llvmPrefix, llvmTool } from "../support/llvm.ts";
import { scratch, seededCache } from "../support/scratch.ts";
import { libraryOf, tested } from "../support/values.ts";

const llvm = ["--llvm", llvmPrefix];
const quick = [...llvm, "--samples", "5000"];
const scaling = (degrees: string, radians: string, name?: string) =>
  libraryOf(
    `B float degrees(float x) { return x * ${degrees}f; } B float radians(float x) { return x * ${radians}f; }`,
    { name },
  );
const [rightDegrees, rightRadians] = ["0x1.ca5dc2p+5", "0x1.1df46ap-6"];
const older = scaling("0x1.ca5ep+5", rightRadians, `it's <a> & "b".bc`);
const newer = scaling(rightDegrees, "0x1.1df48p-6");

test("a finding ends in a command that repeats it", async () => {
  const { stdout, exitCode } = await clcforge(["test", older, ...quick]);
  expect(stdout).toMatch(/^FAIL degrees\(float\) at \S+f: got -?0x\S+, wanted -?0x\S+, 3\d(?:\.\d)? ulp, bound 2$/m);
  const [, command] = /^ {2}clcforge (run .*)$/m.exec(stdout)!;
  expect([exitCode, stdout.split("\n").at(-1)]).toEqual([
    1,
    `${older}: 1 passed, 1 failed, 0 delegated, 0 not run, 0 with no test; 1 finding`,
  ]);
  const again = await execa(
    "sh",
    ["-c", `"$0" "$1" ${command} --cache-dir "$2"`, process.execPath, clcforgePath, seededCache()],
    { reject: false },
  );
  expect([again.exitCode, again.stdout]).toEqual([1, expect.stringMatching(/ulp, bound 2: wrong$/)]);
});

test("run shows the value, the right one and the error", async () => {
  const { stdout, exitCode } = await clcforge(["run", newer, ...llvm, "degrees(1.0f)"]);
  expect([exitCode, stdout]).toEqual([
    0,
    "degrees(1.0f): degrees(float)\n  = 57.29578 (0x1.ca5dc2p+5), right value 57.29578 (0x1.ca5dc2p+5), 0.175 ulp, bound 2",
  ]);
});

test("--against shows what got better and worse", async () => {
  const { stdout } = await clcforge(["test", newer, "--against", older, ...quick]);
  expect(stdout).toMatch(/^better +degrees\(float\) +fail \(.*\) -> pass/m);
  expect(stdout).toMatch(/^worse +radians\(float\) +pass \(.*\) -> fail/m);
});

test("--junit and --report keep names as text, and the page loads nothing", async () => {
  const cwd = scratch();
  await clcforge(["test", older, ...quick, "--junit", "a.xml", "--report", "a.html"], { cwd });
  const read = `import sys, xml.etree.ElementTree as x; s = x.parse("a.xml").getroot()[0]; c = s.findall("testcase"); print(s.get("name"), s.get("failures"), len(c), c[0][0].tag, s.find("properties/property").get("name"))`;
  expect(execFileSync("python3", ["-c", read], { cwd, encoding: "utf8" })).toBe(`${older} 1 2 failure device\n`);
  const page = readFileSync(join(cwd, "a.html"), "utf8");
  expect(page).toContain("&lt;a&gt; &amp;");
  expect(page).toContain("default-src 'none'");
  expect(page).not.toContain("<a> ");
});

describe("a source", () => {
  const source = (functions: object) =>
    scratch({
      "own.cl": `extern constant int scale;
        float lerp(float a, float b, float t) { return a + (b - a) * t; }
        double my_floor(double x) { return __builtin_floor(x) * scale; }
        __attribute__((overloadable)) int twice(int x) { return x * 2u + (x == 1024); }`,
      "clcforge.json": JSON.stringify({
        version: 1,
        extends: "families",
        targets: {
          own: {
            extends: "opencl",
            triple: "spir64--",
            sources: { files: ["own.cl"] },
            values: { functions, constants: { scale: 1 } },
          },
        },
      }),
    });

  test("is held to its description's references, and no output folder is made", async () => {
    const cwd = source({
      lerp: { like: "mix", takes: ["float", "float", "float"] },
      my_floor: { like: "floor", takes: ["double"] },
      twice: { reference: "2 * x" },
    });
    const { signatures } = await tested([".", ...quick], { cwd });
    expect(signatures.map(({ signature, verdict, faults }) => [signature, verdict, faults[0]?.call])).toEqual([
      ["lerp(float, float, float)", "pass", undefined],
      ["my_floor(double)", "pass", undefined],
      ["twice(int)", "fail", "twice(1024)"],
    ]);
    expect(readdirSync(cwd).sort()).toEqual(["clcforge.json", "own.cl"]);
  });

  test("is built for a call only as far as that needs, and a wrong name gets a suggestion", async () => {
    const cwd = source({ twice: { reference: "2 * x" } });
    const { exitCode, stderr } = await clcforge(["run", ".", "twice(1024)", "-v", ...llvm], { cwd });
    expect([exitCode, stderr]).toEqual([1, expect.stringContaining("/partial/")]);
    expect(await clcforge(["run", ".", "twise(1)", ...llvm], { cwd })).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining("did you mean 'twice'?"),
    });
  });

  test("gives rules to names that spell out a family and a type", async () => {
    const values = {
      names: { "my_*_f32": "float", "my_*_f64": "double" },
      functions: { twice: { reference: "2 * x", takes: ["T"] } },
    };
    const cwd = scratch({
      "clcforge.json": JSON.stringify({
        version: 1,
        targets: { a: { triple: "spir64--", sources: { files: ["a.cl"] }, values } },
      }),
      "a.cl": `float my_twice_f32(float x) { return x + x; }
        double my_twice_f64(double x) { return x * x; }
        double my_ldexp_f64(double x, int n) { return x; }
        float my_modf_f32(float x, float *whole) { *whole = x; return 0; }
        float my_other_f32(float x) { return x; }`,
    });
    const { signatures } = await tested([".", ...quick], { cwd });
    expect(signatures.map(({ signature, verdict }) => `${signature} ${verdict}`)).toEqual([
      "my_ldexp_f64(double, int) fail",
      "my_modf_f32(float, float*) fail",
      "my_twice_f32(float) pass",
      "my_twice_f64(double) fail",
    ]);
  });

  test.each([
    [{}, /no builtin that has a test/],
    [{ twice: { reference: "2 * sine(x)" } }, /twice\(int\): .*unknown function 'sine', did you mean 'sin/],
    [{ twice: { reference: "x + y" } }, /unknown name 'y'/],
    [{ twice: { like: "flor" } }, /did you mean 'floor'/],
    [{ twice: { ulp: 1 } }, /'twice' needs a 'reference'/],
    [{ lerp: { like: "mix" } }, /'lerp' is not mangled.*'takes'/],
    [{ twice: { reference: "x", ulp: -1 } }, /clcforge\.json:1/],
  ])("with the rules %j is refused", async (functions, message) => {
    const { exitCode, stderr } = await clcforge(["test", source(functions), ...quick]);
    expect([exitCode, stderr]).toEqual([2, expect.stringMatching(message)]);
  });
});

test.each([
  [["test", newer, "--filter", "degres"], /'degres' matches no builtin that has a test, did you mean 'degrees'\?/],
  [["test", join(repository, "README.md")], /README\.md.*not LLVM bitcode/],
  [["test", "absent.bc"], /'absent\.bc': there is no such file/],
  [["test", newer, "-t", "clspv"], /-t is for a source/],
  [["test", newer, "--baseline", join(repository, "package.json")], /holds no results of 'clcforge test'/],
  [["test", newer, "--report", newer], /is an input/],
  [["test", newer, "--samples", "many"], /expected a whole number/],
  [["run", newer, "degrees(1)"], /is degrees\(int\), which fits no overload.*\n {2}degrees\(float\)/],
  [["run", newer, "degres(1.0f)"], /did you mean 'degrees'/],
  [["run", newer, "degrees(1.0f"], /expected '\)' at the end/],
  [["run", newer], /name at least one call/],
])("%j exits with 2", async (args, message) => {
  const { exitCode, stderr } = await clcforge([...args, ...llvm]);
  expect([exitCode, stderr]).toEqual([2, expect.stringMatching(message)]);
  expect(stderr).not.toMatch(/\n +at /);
});

test("without MPFR, test names the next step, and doctor the package", async () => {
  // Clang prefers a linker on the PATH that is named after its triple.
  const linker = `${execFileSync(llvmTool("clang"), ["-dumpmachine"], { encoding: "utf8" }).trim()}-ld`;
  const bin = scratch({ [linker]: "#!/bin/sh\necho 'ld: cannot find -lmpfr' >&2; exit 1\n" });
  chmodSync(join(bin, linker), 0o755);
  const env = { PATH: `${bin}:${process.env.PATH}`, CLCFORGE_CACHE_DIR: scratch() };
  const { exitCode, stderr } = await clcforge(["test", newer, ...quick], { env });
  expect([exitCode, stderr]).toEqual([2, expect.stringMatching(/needs MPFR.*-lmpfr.*doctor --install/)]);
  const doctor = await clcforge(["doctor", "--bundled", "-t", "clspv"], { env });
  expect([doctor.exitCode, doctor.stdout]).toEqual([
    0,
    expect.stringMatching(/Value tests: .*needs MPFR[^]*(libmpfr-dev|mpfr)/),
  ]);
});

test("the harness compiles without a warning", () => {
  const folder = join(repository, "cli/values/harness");
  const sources = readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((name) => name.endsWith(".c"));
  expect(sources).toContain("judge.c");
  execFileSync(llvmTool("clang"), ["-std=gnu11", "-Wall", "-Wextra", "-Werror", "-fsyntax-only", ...sources], {
    cwd: folder,
  });
});
