// The screen that runs on a GPU is plain C, so this machine can hold it against MPFR.
import { join } from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { sweepSource } from "../../../cli/values/device/cuda/sweep-source.ts";
import { harnessFlags, harnessFolder } from "../../../cli/values/harness.ts";
import { type Job, jobText } from "../../../cli/values/job.ts";
import { signatureOf } from "../../../cli/values/rules/signature.ts";
import { rulesWith } from "../../../cli/values/rules/table.ts";
import { llvmTool } from "../../support/llvm.ts";
import { scratch } from "../../support/scratch.ts";

const families = {
  f: `acos acosh acospi asin asinh atan atanh atanpi cbrt ceil cos cosh cospi erf erfc exp exp2 exp10 expm1 ilogb lgamma log
      log2 log10 log1p logb rint round rsqrt sin sinh sinpi sqrt tan tanh tanpi tgamma half_exp half_recip half_sin degrees sign
      normalize isnormal signbit convert_int_rtp convert_uchar_sat convert_long_sat_rte convert_ulong_sat convert_long
      convert_double convert_half_rtn`,
  fPf: "fract modf sincos",
  fPi: "frexp lgamma_r",
  fmPDh: "vstore_half_rte vstore_half_rtz vstore_half_rtp",
  i: "convert_float convert_float_rtn convert_short clz bit_reverse",
  DhDh: "atan2 atan2pi pow powr hypot fmod remainder fmax fdim nextafter dot",
  DhDhPi: "remquo",
  ss: "mul_hi rotate",
  Dv4_c: "abs any",
};
const samples = process.env.CLCFORGE_FULL_MATRIX ? 3000 : 120;

test("it clears no result that MPFR condemns, and doubts hardly any that is right", async () => {
  const rules = rulesWith();
  const jobs = Object.entries(families).flatMap(([parameters, names]) =>
    names.split(/\s+/).map((name, index): Job => ({
      signature: signatureOf(`_Z${name.length}${name}${parameters}`, rules)!,
      inputs: { kind: "sampled", edges: Math.ceil(samples / 2), samples, dense: 0, seed: 1 },
      arithmetics: [0],
      subnormals: index % 2 ? "keep" : "flush",
    })),
  );
  const sweeps = jobs.map(
    (job, index) => `${sweepSource(job, `job${index}`)}
      void job${index}_one(unsigned char *slots, void *scratch) { planted(slots); }
      static unsigned doubts${index}(uint32_t call) { return screen_call(&job${index}_sweep, call, 0).wrong; }`,
  );
  const cwd = scratch({
    jobs: jobs.map((job) => jobText(job, job.signature.symbol)).join(""),
    "sweeps.c": `void planted(unsigned char *);\n${sweeps.join("\n")}
      unsigned (*const doubts[])(uint32_t) = {${jobs.map((_, index) => `doubts${index}`)}};`,
  });
  const shared = ["edges", "exact", "inputs", "samples", "job", "number", "verdict"].map(
    (name) => `${harnessFolder}/${name}.c`,
  );
  const sources = ["sweeps.c", join(import.meta.dirname, "sweep-check.c"), ...shared];
  const flags = [
    ...harnessFlags,
    "-O0",
    "-w",
    "-Dalways_inline=unused",
    `-I${harnessFolder}`,
    `-I${harnessFolder}/device`,
  ];
  await execa(llvmTool("clang"), [...flags, ...sources, "-lmpfr", "-lm", "-o", "check"], { cwd });
  const { stdout, stderr } = await execa(join(cwd, "check"), ["jobs"], { cwd });
  const rows = stdout.split("\n").map((line, index) => [jobs[index]!.signature.text, ...line.split(" ").map(Number)]);
  expect(rows).toHaveLength(jobs.length);
  expect(
    rows.filter(([, missed, doubted, inputs]) => missed > 0 || doubted > inputs / 100),
    stderr,
  ).toEqual([]);
});
