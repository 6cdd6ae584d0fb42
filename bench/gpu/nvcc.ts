// Puts nvcc's own code in the place of a timing kit's second library.
//
// `bench --against libdevice.10.bc` compiles CUDA's math with LLVM, which makes some functions slower than CUDA's users
// see them. These kernels have the loop of cli/values/ir/timed-loop.ts in CUDA C, and nvcc compiles them by default.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { groupSize } from "../../cli/values/ir/dialect.ts";
import { callsPerThread, generator } from "../../cli/values/ir/timed-loop.ts";
import type { TimesHeader } from "../../cli/values/timing/times-file.ts";
import { newFolder } from "../measure.ts";

const prelude = `
__device__ unsigned next(unsigned &state) { return state = state * ${generator.factor}u + ${generator.increment}u; }
__device__ float unknown(float x, unsigned zero) { return __uint_as_float(__float_as_uint(x) ^ zero); }
__device__ double unknown(double x, unsigned zero) { return __longlong_as_double(__double_as_longlong(x) ^ zero); }
__device__ float draw(unsigned &state, float scale, float base) {
  return __uint_as_float(next(state) >> 9 | 0x3f800000) * scale + base;
}
__device__ double draw(unsigned &state, double scale, double base) {
  unsigned bits = next(state);
  return __hiloint2double(bits >> 12 | 0x3ff00000, bits) * scale + base;
}
__device__ unsigned words(float x) { return __float_as_uint(x); }
__device__ unsigned words(double x) { return __double2loint(x) + __double2hiint(x); }
`;

function kernelOf({ type, range, sides }: TimesHeader["rows"][number], entry: string): string {
  const [low, high] = range.split(" to ").map(Number) as [number, number];
  const [name, ...parameters] = sides[0]!.signature.match(/\w+/g)!;
  const drawn = parameters.map((_, index) => `x${index}`);
  return `extern "C" __global__ void ${entry}(unsigned *memory, unsigned zero) {
    unsigned call = blockIdx.x * ${groupSize} + threadIdx.x, state = call * ${generator.seedFactor}u, sum = 0;
    state ^= state >> 15;
    ${type} scale = unknown((${type})${high - low}, zero), base = unknown((${type})${2 * low - high}, zero);
    for (int count = 0; count < ${callsPerThread}; count++) {
      ${type} ${drawn.map((x) => `${x} = draw(state, scale, base)`).join(", ")};
      sum += words(${name}${type === "float" ? "f" : ""}(${drawn.join(", ")}));
    }
    if (sum == (zero ^ 1592637481)) *memory = call;
  }`;
}

export async function replaceByNvcc(kit: string, nvcc: string): Promise<void> {
  const { rows } = JSON.parse(readFileSync(join(kit, "kit"), "utf8").split("\n")[2]!) as TimesHeader;
  const units = new Map<string, string>();
  for (const row of rows) {
    const [side, unit, index] = row.sides[1]!.kernel!.split(" ");
    const file = `${side}-${unit}.code`;
    units.set(file, (units.get(file) ?? prelude) + kernelOf(row, `timed${index}`));
  }
  const source = join(newFolder(), "kernels.cu");
  for (const [file, text] of units) {
    writeFileSync(source, text);
    await execa(nvcc, ["-ptx", source, "-o", join(kit, file)]);
  }
}
