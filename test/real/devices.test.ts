// The value tests on Mesa's and PoCL's CPU devices, and the PTX of the CUDA route as NVIDIA's assembler sees it.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { beforeAll, describe, expect, test } from "vitest";
import { built, clcforge } from "../support/cli.ts";
import { debianPackage, llvm, llvmSpirv, realCache, required, tree } from "../support/real.ts";
import { scratch } from "../support/scratch.ts";
import { libraryOf, tested } from "../support/values.ts";

const tools = () => ["--llvm", llvm(19), "--llvm-spirv", llvmSpirv(19), ...realCache()];
const filters = (...patterns: string[]) => patterns.flatMap((pattern) => ["--filter", pattern]);

describe("OpenCL", () => {
  let ours, planted, small;
  beforeAll(async () => {
    ours = (await built([tree("libclc-19"), "-t", "spirv64", ...tools()])).outputs[0].path;
    // The head of ln 2, with which exp reduces its argument.
    const words = new Uint32Array(new Uint8Array(readFileSync(ours)).buffer);
    const changed = words.map((word) => ((word & 0x7fffffff) === 0x3f317180 ? word + 64 : word));
    planted = join(scratch({ "planted.spv": new Uint8Array(changed.buffer) }), "planted.spv");
    small = libraryOf(`B int2 vload2(size_t i, const constant int *p) { return (int2)(p[2 * i], p[2 * i + 1]); }
      B void vstore2(int2 v, size_t i, local int *p) { p[2 * i] = v.x; p[2 * i + 1] = v.y; p[2 * i + 2] = 0; }
      B float half_sin(float x) { return sin(x); }
      B double sign(double x) { return x > 0 ? 1.0 : x < 0 ? -1.0 : x == 0 ? x : 0.0; }`);
  });

  describe.each([
    ["rusticl", () => "/etc/OpenCL/vendors/rusticl.icd"],
    ["Portable Computing Language", () => join(required("CLCFORGE_POCL"), "etc/OpenCL/vendors")],
  ])("on %s", (driver, vendors) => {
    const on = (library, ...args) =>
      tested([library, "--on", "opencl", "--device", driver, "--samples", "20000", ...tools(), ...args], {
        env: { OCL_ICD_VENDORS: vendors(), POCL_CACHE_DIR: scratch(), MESA_SHADER_CACHE_DISABLE: "true" },
      });

    test("libclc 19's exp passes, and fails with a planted fault: it is the library that runs", async () => {
      const right = await on(ours, ...filters("exp(float)", "sincos(float, *)"), "--subnormals", "flush");
      expect(right.place.device).toContain(driver);
      expect(right.counts).toEqual({ pass: 4, fail: 0, delegated: 0, notRun: 0, untested: 0 });
      const wrong = await on(planted, ...filters("exp(float)"));
      expect(wrong.of("exp(float)").faults.find(({ kind }) => kind === "accuracy").error).toBeGreaterThan(100);
    });

    test("subnormals must be kept only if the device claims to keep them", async () => {
      const { faults } = (await on(ours, ...filters("exp(float)"))).of("exp(float)");
      expect(faults.map(({ kind }) => kind)).toEqual(driver === "rusticl" ? [] : ["subnormal"]);
    });

    test("other address spaces work, and what the driver does or lacks is no pass", async () => {
      const result = await on(small);
      const of = (family) => result.signatures.find((each) => each.family === family);
      expect(of("vload2").verdict).toBe("pass");
      expect(of("vstore2").faults).toMatchObject([{ kind: "overwrite" }]);
      expect(of("half_sin").delegatedTo).toEqual(["sin"]);
      expect(of("sign")).toMatchObject(
        driver === "rusticl"
          ? { verdict: "not run", reason: expect.stringContaining("no double precision") }
          : { verdict: "pass" },
      );
    });
  });

  test("Mesa takes our build as its own libclc, and has no device with an empty file there", async () => {
    const script = 'mount --bind "$1" /usr/lib/clc/spirv64-mesa3d-.spv && exec "$2" results';
    const kit = scratch();
    await clcforge(["test", small, "--on", "opencl", "--kit", kit, ...filters("half_sin"), ...tools()]);
    const runWith = (library) =>
      execa("unshare", ["--map-root-user", "--mount", "sh", "-c", script, "sh", library, join(kit, "run")], {
        cwd: kit,
        env: { OCL_ICD_VENDORS: "/etc/OpenCL/vendors/rusticl.icd", MESA_SHADER_CACHE_DISABLE: "true" },
        reject: false,
      });
    await runWith(ours);
    expect((await tested([small, "--results", join(kit, "results"), ...tools()])).counts.delegated).toBe(1);
    expect((await runWith(join(scratch({ empty: "" }), "empty"))).stderr).toContain("no OpenCL device");
  });
});

describe("CUDA", () => {
  async function assembled(library, args, env = {}) {
    const kit = scratch();
    const { stdout, stderr } = await clcforge(
      ["test", library, "--on", "cuda", "--kit", kit, "--json", ...realCache(), ...args],
      { env },
    );
    expect(stdout, stderr).not.toBe("");
    const codes = readdirSync(kit).filter((name) => name.endsWith(".code"));
    for (const code of codes)
      await execa(join(required("CLCFORGE_CUDA_TOOLS"), "bin/ptxas"), ["-arch=sm_90", code, "-o", "cubin"], {
        cwd: kit,
      });
    return { ...JSON.parse(stdout), list: readFileSync(join(kit, "kit"), "utf8") };
  }

  test.each(["libclc-19", "libclc-22"])("ptxas takes the kernels and the sweeps of %s", async (name) => {
    const library = join(debianPackage(name), "usr/lib/clc/nvptx64--nvidiacl.bc");
    const chosen = filters("erfc(float)", "modf(float, *)", "vload3(*double*)");
    const { signatures, notRun } = await assembled(library, ["--exhaustive", ...chosen]);
    expect([signatures >= 8, notRun]).toEqual([true, 0]);
  });

  test("libdevice is linked, and its work is delegated", async () => {
    const library = libraryOf("float __nv_tanhf(float); B float tanh(float x) { return __nv_tanhf(x); }", {
      triple: "nvptx64--",
    });
    const { list } = await assembled(library, [], { CUDA_PATH: required("CLCFORGE_CUDA_TOOLS") });
    expect(list).toContain('"delegatedTo":["__nv_tanhf"]');
  });
});
