// NVIDIA's GPUs: clang alone turns an nvptx64 library into PTX, which the driver compiles.
import { resolve } from "node:path";
import type { FileView } from "../../../disk/file-view.ts";
import { globalSpace, groupSize } from "../../ir/dialect.ts";
import { pointsInto, type Route } from "../route.ts";
import { canSweep, constantSpace, sweepSource } from "./sweep-source.ts";

/** Drivers compile PTX for every later GPU. This one is the first with arithmetic in half precision and 64-bit atomics. */
const architecture = "sm_60";
const triple = "nvptx64-unknown-unknown";

function findLibdevice(view: FileView): string | undefined {
  const { CUDA_PATH: chosen } = process.env;
  const toolkits = chosen ? [chosen] : ["/usr/local/cuda", "/opt/cuda", "/usr/lib/cuda"];
  return toolkits.map((folder) => resolve(folder, "nvvm/libdevice/libdevice.10.bc")).find((path) => view.isFile(path));
}

const registers: Record<string, string> = { f: "F", fd: "D", r: "R", rd: "L", rs: "S", p: "P" };

/** Without comments and indents, and with shorter names, a whole library's PTX is a quarter smaller. */
function compact(code: Buffer): string {
  return code
    .toString()
    .replace(/\/\/.*|^[ \t]+/gm, "")
    .replace(/[ \t]+/g, " ")
    .replace(/(?<=,)\s+/g, "")
    .replace(/%(f|fd|r|rd|rs|p)(?=[\d<])/g, (_, kind: string) => registers[kind]!)
    .replaceAll("$L__BB", "$$B");
}

export const cuda: Route = {
  name: "cuda",
  takes: "an nvptx64 library",
  advice: "'clcforge test --on cuda --kit DIR' makes a kit for a machine that has a GPU, and --on host needs none",
  own: { traits: 0, subnormals: "keep" },
  readsConstants: (signature) => pointsInto(constantSpace, signature),
  accepts: (file) => /^nvptx64\b/.test(file.modules[0]!.triple ?? ""),
  sweepOf: (job, entry) => (canSweep(job) ? sweepSource(job, entry) : undefined),
  compact,
  async compiler({ toolchain }) {
    const { view } = toolchain.prober;
    const { command, fingerprint } = await toolchain.tool("clang");
    const libdevice = findLibdevice(view);
    const common = [...command, `--target=${triple}`, `-march=${architecture}`, "-w", "-O2"];
    const links = [["-mlink-bitcode-file", "{bitcode}"], ...(libdevice ? [["-mlink-builtin-bitcode", libdevice]] : [])];
    return {
      commands: [
        // This only inlines what every consumer inlines. Otherwise wide vectors pass through nested calls, which the
        // compiler of CUDA 13.0's driver gets wrong.
        [...common, "-O0", "-c", "-emit-llvm", "{text}", "-o", "{bitcode}"],
        [
          ...[
            ...common,
            "{passes}",
            "-ffreestanding",
            "-ffp-contract=on",
            "-fno-math-errno",
            "-fno-strict-aliasing",
            "-fno-verbose-asm",
            "-Iharness/device",
          ],
          ...["-target-feature", "+ptx63", ...links.flat()].flatMap((word) => ["-Xclang", word]),
          ...["-S", "{sweeps}", "-o", "{code}"],
        ],
      ],
      fingerprints: [fingerprint, ...(libdevice ? [view.digest(libdevice)] : [])],
      dialect: {
        triple,
        kernelConvention: "ptx_kernel",
        homeSpace: globalSpace,
        genericSpace: 0,
        constantSpace,
        passesConstants: false,
        hasBuiltins: false,
        linked: libdevice && "__nv_",
        place: [
          "%group = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()",
          "%thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()",
          `%before = mul i32 %group, ${groupSize}`,
          "%call = add i32 %before, %thread",
        ],
        declarations: [
          "declare i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()",
          "declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()",
        ],
      },
    };
  },
};
