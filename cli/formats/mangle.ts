// The Itanium name of an overloaded OpenCL C function, as clang spells it for SPIR. demangle.ts goes the other way.

// prettier-ignore
const scalarCodes: Record<string, string> = {
  char: "c", uchar: "h", short: "s", ushort: "t", int: "i", uint: "j", long: "l", ulong: "m",
  half: "Dh", float: "f", double: "d",
};
const spaceCodes: Record<string, string> = { __private: "", __global: "U3AS1", __local: "U3AS3" };
const parameter = /^(?:(?<space>__\w+) )?(?<constant>const )?(?<name>[a-z_]+)(?<width>\d*)(?<pointer>\*)?$/;

/** `_Z5fractDv4_fPU3AS1S_` for `fract` with the parameters `float4` and `__global float4*`. */
export function mangle(family: string, parameters: readonly string[]): string {
  // A type that is no scalar is spelt out once, and after that by its position in this list.
  const seen: string[] = [];
  const spelt = (whole: string, spell: () => string): string => {
    const position = seen.indexOf(whole);
    if (position >= 0) return `S${position > 0 ? (position - 1).toString(36).toUpperCase() : ""}_`;
    const code = spell();
    seen.push(whole);
    return code;
  };
  const codes = parameters.map((text) => {
    const { space = "__private", constant, name, width, pointer } = parameter.exec(text)!.groups!;
    const value = (): string => {
      if (name === "event_t") return spelt(name, () => "9ocl_event");
      return width ? spelt(name! + width, () => `Dv${width}_${scalarCodes[name!]}`) : scalarCodes[name!]!;
    };
    if (!pointer) return value();
    const qualifiers = spaceCodes[space]! + (constant ? "K" : "");
    return spelt(text, () => `P${spelt(`${text} pointee`, () => qualifiers + value())}`);
  });
  return `_Z${family.length}${family}${codes.join("")}`;
}
