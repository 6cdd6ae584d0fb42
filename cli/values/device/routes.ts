import type { LibraryFile } from "../../formats/library.ts";
import { cuda } from "./cuda/cuda.ts";
import { mesa } from "./mesa/mesa.ts";
import { opencl } from "./opencl/opencl.ts";
import type { Route, RouteName } from "./route.ts";

export const routes: Readonly<Record<RouteName, Route>> = { cuda, opencl, mesa };

export function refusalOf(route: Route, file: LibraryFile): string | undefined {
  if (route.accepts(file)) return undefined;
  const other = Object.values(routes).find((each) => each.accepts(file));
  const { triple, pointerBits } = file.modules[0]!;
  const own = file.format !== "spirv" ? `for ${triple}` : pointerBits === 32 ? "32-bit SPIR-V" : "SPIR-V";
  return `--on ${route.name} takes ${route.takes}, and this one is ${own}; test it with ${other ? `--on ${other.name} or ` : ""}--on host`;
}
