// How the driver's costs grow, on generated libraries of libclc's size and of ten times that.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { llvm } from "../test/support/real.ts";
import { jobs, measureClcforge, median, newFolder, repeat } from "./measure.ts";
import type { Result } from "./report.ts";

const libclcSources = 300;

function generateLibrary(count: number): string {
  const root = newFolder();
  const names = Array.from({ length: count }, (_, index) => `group${index % 20}/f${index}`);
  for (const [index, name] of names.entries()) {
    for (const part of ["lib", "include"]) mkdirSync(join(root, part, name, ".."), { recursive: true });
    writeFileSync(join(root, `include/${name}.h`), `int f${index}(int);\n`);
    writeFileSync(
      join(root, `lib/${name}.cl`),
      `#include <${name}.h>\nint f${index}(int x) { return x * ${index}; }\n`,
    );
  }
  writeFileSync(join(root, "lib/SOURCES"), names.map((name) => `${name}.cl\n`).join(""));
  const target = { extends: "opencl", triple: "spir64--", sources: { folders: ["lib"] }, includes: ["include"] };
  writeFileSync(join(root, "clcforge.json"), JSON.stringify({ version: 1, extends: "families", targets: { target } }));
  return root;
}

async function costsOf(count: number, runs: number): Promise<number[]> {
  const common = [generateLibrary(count), "--llvm", llvm(22), "--cache-dir", newFolder()];
  const build = ["build", ...common, "-j", jobs, "-o", newFolder()];
  const { driverMegabytes } = await measureClcforge(build);
  await measureClcforge(build);
  const seconds = async (args: string[]): Promise<number> =>
    median(await repeat(runs, async () => (await measureClcforge(args)).seconds));
  return [await seconds(["plan", ...common, "--format", "compile-commands"]), await seconds(build), driverMegabytes];
}

export async function* scale(runs: number): AsyncGenerator<Result> {
  const [small, large] = [await costsOf(libclcSources, runs), await costsOf(libclcSources * 10, runs)];
  for (const [index, what] of ["Planning time", "Time with nothing to do", "Peak memory"].entries()) {
    yield { what: `${what}, for 10 times the files`, value: `${(large[index]! / small[index]!).toFixed(1)}×` };
  }
}
