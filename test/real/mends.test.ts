// The mends of libclc's releases: each ends its defect, and stays out of a tree that a patch has healed.
import { describe, expect, test } from "vitest";
import { manifestOf } from "../delivery/project.ts";
import { built, clcforge } from "../support/cli.ts";
import { copyOf, replacing, trim } from "../support/patches.ts";
import { llvm, realCache } from "../support/real.ts";
import { writeFiles } from "../support/scratch.ts";
import { releaseArgs } from "../support/upstream.ts";
import { tested } from "../support/values.ts";

const build = (release: number, target: string, source?: string, ...more: string[]) =>
  built([...releaseArgs(release, source), ...realCache(), "-t", target, ...more]);
const mendsOf = ({ out }) => manifestOf(out).libraries[0].mends?.map(({ name }) => name) ?? [];

const cells: [number, string, string[], string[]][] = [
  [15, "clspv", ["half-ldexp", "ep-log", "tan"], ["ldexp(half, int)", "acosh(double)"]],
  [15, "spirv64", ["half-ldexp"], ["ldexp(half, int)"]],
  [19, "clspv", ["ep-log"], ["acosh(double)"]],
  [16, "clspv64", ["half-ldexp", "ep-log", "tan"], ["ldexp(half, int)", "acosh(double)"]],
  [17, "clspv", ["half-ldexp", "ep-log", "clspv-marker"], ["ldexp(half, int)", "acosh(double)"]],
  [18, "clspv64", ["half-ldexp", "ep-log", "clspv-marker"], ["ldexp(half, int)", "acosh(double)"]],
  [18, "spirv", ["half-ldexp"], []],
];

test.each(process.env.CLCFORGE_FULL_MATRIX ? cells : cells.slice(0, 3))(
  "libclc %i's %s has no unresolved helper, and the builtins that needed one are right",
  async (release, target, mends, signatures) => {
    const result = await build(release, target, undefined, "--strict");
    expect(mendsOf(result)).toEqual(mends);
    for (const signature of signatures) {
      const { of } = await tested([
        result.outputs[0].path,
        "--filter",
        signature,
        "--samples",
        "20000",
        ...realCache(),
      ]);
      expect(of(signature).verdict, signature).toMatch(/^(pass|delegated)$/);
    }
  },
);

describe("a patched tree", () => {
  test("22 keeps its mend under an unrelated patch, and loses it once the helper is defined", async () => {
    const source = copyOf(22);
    replacing("CMakeLists.txt", "-O0 -finline-hint-functions", "$& -DUNRELATED")(source);
    const only = ["--only", "fma"];
    expect(mendsOf(await build(22, "spirv64", source, ...only, "--strict"))).toEqual(["flush-denormal"]);
    replacing("clc/include/clc/math/math.h", "_CLC_OVERLOAD _CLC_INLINE float __clc_flush", "static $&")(source);
    expect(mendsOf(await build(22, "spirv64", source, ...only, "--strict"))).toEqual([]);
    replacing("clc/include/clc/math/math.h", "static _CLC_OVERLOAD _CLC_INLINE", "static inline")(source);
    expect(mendsOf(await build(22, "spirv64", source, ...only, "--strict"))).toEqual([]);
  });

  test("23 loses each mend with its defect", async () => {
    const source = copyOf(23);
    const mends = async () => mendsOf(await build(23, "spirv64", source, "--only", "fma", "--only", "exp"));
    replacing("cmake/modules/AddLibclc.cmake", /(-mllvm )?--spirv-ext=\+SPV_KHR_fma/g, "")(source);
    expect(await mends()).toEqual(["software-fma", "mad"]);
    replacing("opencl/lib/spirv/CMakeLists.txt", "  math/fma.cl", "  vulkan/math/fma.cl")(source);
    replacing("clc/lib/generic/math/clc_mad.inc", "FP_CONTRACT ON", "FP_CONTRACT OFF")(source);
    expect(await mends()).toEqual([]);
  });

  test("23 without its extension and without the other mends has a call cycle, which fails the build", async () => {
    const source = copyOf(23);
    replacing("cmake/modules/AddLibclc.cmake", /(-mllvm )?--spirv-ext=\+SPV_KHR_fma/g, "")(source);
    const everyTarget = { mends: { mad: null } };
    writeFiles(source, { "clcforge.json": JSON.stringify({ version: 1, extends: "libclc-23", everyTarget }) });
    const args = [...releaseArgs(23, source), ...realCache(), "-t", "spirv64", "--only", "fma", "--from-cmake"];
    const { exitCode, stderr } = await clcforge(["build", ...args]);
    expect([exitCode, stderr]).toEqual([1, expect.stringContaining("'fma(float, float, float)' calls itself")]);
  });

  test("a patched prepare-builtins.cpp stops the targets that it would have changed, and no other", async () => {
    const source = copyOf(19);
    trim(source);
    replacing("utils/prepare-builtins.cpp", "LinkOnceODRLinkage", "WeakODRLinkage")(source);
    const { exitCode, stderr } = await clcforge(["build", source, "--llvm", llvm(19), "-t", "clspv", ...realCache()]);
    expect([exitCode, stderr]).toEqual([2, expect.stringContaining("--accept unfollowed:utils/prepare-builtins.cpp")]);
    expect(manifestOf((await build(19, "spirv64", source, "--no-verify")).out).libraries[0].cmake).toBeUndefined();
  });
});
