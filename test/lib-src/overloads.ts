// The overloads that each OpenCL target of the bundled library has, whatever its consumer takes. They are listed
// from the specification and not from its sources.

export const sizes = {
  char: 1,
  uchar: 1,
  short: 2,
  ushort: 2,
  int: 4,
  uint: 4,
  long: 8,
  ulong: 8,
  half: 2,
  float: 4,
  double: 8,
};
export type Scalar = keyof typeof sizes;
export type Space = "private" | "local" | "global" | "constant" | "generic";

/** `result name(values..., offset, pointer)`, where the result and the values all have `width` elements. */
export interface Overload {
  name: string;
  width: number;
  result?: Scalar;
  values: Scalar[];
  pointer?: { space: Space; to: Scalar; stride: number };
  /** clang has no declaration of it, so a caller writes its own. */
  undeclared?: boolean;
}

const scalars = Object.keys(sizes) as Scalar[];
const vectorWidths = [2, 3, 4, 8, 16];
const widths = [1, ...vectorWidths];
const writable: Space[] = ["private", "local", "global", "generic"];
const readable: Space[] = [...writable, "constant"];

export const sized = (name: string, width: number) => (width === 1 ? name : `${name}${width}`);

export const vloads = scalars.flatMap((to) =>
  vectorWidths.flatMap((width) =>
    readable.map((space): Overload => ({
      name: `vload${width}`,
      width,
      result: to,
      values: [],
      pointer: { space, to, stride: width },
    })),
  ),
);

export const vstores = scalars.flatMap((to) =>
  vectorWidths.flatMap((width) =>
    writable.map((space): Overload => ({
      name: `vstore${width}`,
      width,
      values: [to],
      pointer: { space, to, stride: width },
    })),
  ),
);

const halfForms = (verb: string, spaces: Space[]) =>
  ["", "a"].flatMap((aligned) =>
    widths.flatMap((width) =>
      spaces.map((space) => ({
        name: sized(`${verb}${aligned}_half`, width),
        width,
        pointer: { space, to: "half" as const, stride: aligned && width === 3 ? 4 : width },
        undeclared: aligned !== "" && width === 1,
      })),
    ),
  );

export const halfLoads = halfForms("vload", readable).map((form): Overload => ({
  ...form,
  result: "float",
  values: [],
}));

export const roundings = ["", "_rte", "_rtz", "_rtp", "_rtn"] as const;
export type Rounding = (typeof roundings)[number];
export const halfStores = (from: Scalar, rounding: Rounding) =>
  halfForms("vstore", writable).map((form): Overload => ({ ...form, name: form.name + rounding, values: [from] }));
export const allHalfStores = roundings.flatMap((mode) => [...halfStores("float", mode), ...halfStores("double", mode)]);

const elementwise = (name: string, result: Scalar, values: Scalar[]) =>
  widths.map((width): Overload => ({ name, width, result, values, undeclared: name.startsWith("__") }));

export const selects = (name: "select" | "__spirv_ocl_select") =>
  scalars.flatMap((type) =>
    scalars
      .filter((condition) => sizes[condition] === sizes[type] && !["half", "float", "double"].includes(condition))
      .flatMap((condition) => elementwise(name, type, [type, type, condition])),
  );

export const nextafters = (type: Scalar) => elementwise("nextafter", type, [type, type]);
export const allNextafters = (["half", "float", "double"] as const).flatMap(nextafters);
export const fmas = elementwise("fma", "float", ["float", "float", "float"]);

export const halfMath = (name: string) =>
  elementwise(`half_${name}`, "float", ["divide", "powr"].includes(name) ? ["float", "float"] : ["float"]);
export const allHalfMath = "cos divide exp exp2 exp10 log log2 log10 powr recip rsqrt sin sqrt tan"
  .split(" ")
  .flatMap(halfMath);

export const overloadsOf = (target: string) => [
  ...vloads,
  ...vstores,
  ...halfLoads,
  ...allHalfStores,
  ...allNextafters,
  ...allHalfMath,
  ...selects("select"),
  ...(target.startsWith("spirv") ? [] : selects("__spirv_ocl_select")),
  ...(target.startsWith("clspv") ? fmas : []),
];
