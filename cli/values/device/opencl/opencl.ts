// OpenCL devices: the builtins are linked into the kernels under other names, and the driver gets both as SPIR-V.
import { translatorName } from "../../../toolchain/toolchain.ts";
import { traitBit } from "../../arithmetic.ts";
import { globalSpace } from "../../ir/dialect.ts";
import { pointsInto, type Route } from "../route.ts";

const constantSpace = 2;

export const opencl: Route = {
  name: "opencl",
  takes: "a SPIR-V library for OpenCL, or spir bitcode",
  advice: "install Mesa's mesa-opencl-icd, or PoCL, or use --on host",
  own: { traits: traitBit("unfused"), subnormals: "device" },
  readsConstants: (signature) => pointsInto(constantSpace, signature),
  accepts: ({ format, modules }) =>
    format === "spirv" || /^spir(64|v32|v64)?\b(?!.*vulkan)/.test(modules[0]!.triple ?? ""),
  // A device may lack either precision, and then refuses all of a program that has it.
  partOf: (signature) =>
    [
      ...new Set(
        [...signature.arguments, ...signature.results].flatMap(({ type, role }) =>
          type.kind !== "floating"
            ? []
            : type.bits === 64
              ? "double"
              : type.bits === 16 && role !== "memory"
                ? "half"
                : [],
        ),
      ),
    ]
      .sort()
      .join(" and "),
  async compiler({ toolchain }, own) {
    const [assembler, translator] = await Promise.all([toolchain.tool("llvm-as"), toolchain.tool(translatorName)]);
    const isWide = /^spirv?64/.test(own);
    const size = isWide ? "i64" : "i32";
    const ids = { call: "_Z13get_global_idj", thread: "_Z12get_local_idj" };
    return {
      commands: [
        [...assembler.command, "{text}", "-o", "{bitcode}"],
        [...translator.command, "--spirv-max-version=1.1", "{bitcode}", "-o", "{code}"],
      ],
      fingerprints: [assembler.fingerprint, translator.fingerprint],
      dialect: {
        triple: `${isWide ? "spir64" : "spir"}-unknown-unknown`,
        kernelConvention: "spir_kernel",
        homeSpace: globalSpace,
        genericSpace: 4,
        constantSpace,
        passesConstants: true,
        hasBuiltins: true,
        place: Object.entries(ids).flatMap(([name, id]) => [
          `%${name}_id = call spir_func ${size} @${id}(i32 0)`,
          `%${name} = ${isWide ? "trunc" : "bitcast"} ${size} %${name}_id to i32`,
        ]),
        declarations: [
          ...Object.values(ids).map((id) => `declare spir_func ${size} @${id}(i32)`),
          // The translator takes imports for builtins only in a module that says it is OpenCL's.
          "!opencl.ocl.version = !{!9999999}\n!9999999 = !{i32 1, i32 2}",
        ],
      },
    };
  },
};
