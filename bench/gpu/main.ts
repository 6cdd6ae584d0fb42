// `npm run bench:gpu -- kits`, and later `-- report RESULTS`. The GPU may be in another machine, which needs only its
// driver. docs/performance.md has the method.
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { program } from "commander";
import { execaSync } from "execa";
import type { BenchResult, TestResult } from "../../cli/index.ts";
import { llvm } from "../../test/support/real.ts";
import { releaseArgs } from "../../test/support/upstream.ts";
import { builtLibrary, jsonOf, repeated } from "../measure.ts";
import { ofOneArgument, timedSignatures } from "../timed-functions.ts";
import { peersChart } from "./chart.ts";
import { replaceByNvcc } from "./nvcc.ts";

const folder = "build/bench/gpu";
const kits = join(folder, "kits");
// A driver takes no PTX from an nvcc that is newer than itself.
const cuda = process.env.CUDA_PATH ?? execaSync(".ci/fetch", ["conda", "cuda-nvcc=13.0"]).stdout;
const libdevice = join(cuda, "nvvm/libdevice/libdevice.10.bc");
const reading = ["--llvm", llvm(23)];
const bundled = ["--bundled", "--llvm", llvm(22), "-t", "nvptx64"];
const timed = timedSignatures("float", "double");

const libraries = {
  portable: () => builtLibrary([...bundled, "--set", "layer=generic"], join(folder, "portable")),
  libclc: () => builtLibrary([...releaseArgs(23), "-t", "nvptx64-nvidia-cuda"], join(folder, "libclc")),
};

/** The words that name each library whose errors are swept. */
async function sweptLibraries(): Promise<Record<"ours" | "cuda" | "libclc", string[]>> {
  return {
    ours: bundled,
    cuda: [libdevice, ...reading],
    // libclc takes some functions from CUDA.
    libclc: [await libraries.libclc(), ...reading, "--with", libdevice],
  };
}

async function makeKits(): Promise<void> {
  rmSync(kits, { recursive: true, force: true });
  mkdirSync(kits, { recursive: true });
  const into = (name: string): string[] => ["--on", "cuda", "--kit", join(kits, name)];
  const ours = await builtLibrary(bundled, join(folder, "ours"));
  const chosen = [...reading, ...repeated("--filter", timed)];
  await jsonOf(["bench", ours, "--against", libdevice, ...chosen, ...into("times-cuda")]);
  await replaceByNvcc(join(kits, "times-cuda"), join(cuda, "bin/nvcc"));
  const against = ["--against", await libraries.libclc(), "--with", libdevice];
  await jsonOf(["bench", await libraries.portable(), ...against, ...chosen, ...into("times-libclc")]);

  const ofOneFloat = ofOneArgument.map((name) => `${name}(float)`);
  for (const [name, words] of Object.entries(await sweptLibraries())) {
    // libclc does not claim to keep subnormals.
    const flushing = name === "libclc" ? ["--subnormals", "flush"] : [];
    await jsonOf([
      "test",
      ...words,
      "--exhaustive",
      ...flushing,
      ...repeated("--filter", ofOneFloat),
      ...into(`errors-${name}`),
    ]);
  }
  console.log(
    `On a machine with an NVIDIA GPU, in a copy of ${kits}:\n  mkdir ../results; for kit in *; do $kit/run ../results/$kit; done`,
  );
}

async function report(results: string): Promise<void> {
  const timesOf = (name: string): Promise<BenchResult> =>
    jsonOf(["bench", "--results", join(results, `times-${name}`)]);
  const [againstCuda, againstLibclc] = [await timesOf("cuda"), await timesOf("libclc")];
  const untimed = [...againstCuda.timings, ...againstLibclc.timings].find(({ ratio }) => ratio === undefined);
  if (untimed) throw new Error(`${untimed.signature} has no time: ${untimed.reason ?? untimed.other?.reason}`);
  const swept = await sweptLibraries();
  const errorsOf = (name: keyof typeof swept): Promise<TestResult> =>
    jsonOf(["test", ...swept[name], "--results", join(results, `errors-${name}`)]);
  const errors = { ours: await errorsOf("ours"), cuda: await errorsOf("cuda"), libclc: await errorsOf("libclc") };
  writeFileSync("docs/peers.svg", peersChart(againstCuda, againstLibclc, errors));

  const means = ({ means }: BenchResult): string =>
    `${means!.float!.toFixed(2)} for float, ${means!.double!.toFixed(2)} for double`;
  const [slowest] = againstCuda.timings.toSorted((a, b) => b.ratio! - a.ratio!);
  console.log(`${againstCuda.place.device}
nvptx64's time over CUDA's: ${means(againstCuda)}, and at most ${slowest!.ratio!.toFixed(2)}, for ${slowest!.signature}
The portable sources' time over libclc 23's: ${means(againstLibclc)}
Chart: docs/peers.svg`);
}

program.command("kits").description(`write the kits into ${kits}`).action(makeKits);
program.command("report <results>").description("read the folder of their results").action(report);
await program.parseAsync();
