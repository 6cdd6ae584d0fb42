// Mesa as the library's consumer: it loads the library in the place of its own libclc, and links kernels with it.
import { traitBit } from "../../arithmetic.ts";
import type { Route } from "../route.ts";
import { functionsTakenByMesa } from "./builtins.ts";
import { kernelsSource } from "./kernels.ts";

export const mesa: Route = {
  name: "mesa",
  takes: "a 64-bit SPIR-V library",
  advice: "install Mesa's mesa-opencl-icd, or make a kit for another machine with --kit",
  own: { traits: traitBit("unfused"), subnormals: "device" },
  readsConstants: () => false,
  accepts: ({ format, modules }) => format === "spirv" && modules[0]!.pointerBits === 64,
  consumer: {
    name: "Mesa",
    functions: functionsTakenByMesa,
  },
  sourceOf: kernelsSource,
};
