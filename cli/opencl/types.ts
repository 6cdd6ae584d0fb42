// OpenCL C's scalar and vector types, by name.

export interface ScalarType {
  readonly kind: "signed" | "unsigned" | "floating";
  readonly bits: number;
}

export interface ValueType extends ScalarType {
  readonly lanes: number;
}

const integerNames: Record<number, string> = { 8: "char", 16: "short", 32: "int", 64: "long" };
const floatingNames: Record<number, string> = { 16: "half", 32: "float", 64: "double" };

export function scalarName({ kind, bits }: ScalarType): string {
  return kind === "floating" ? floatingNames[bits]! : (kind === "unsigned" ? "u" : "") + integerNames[bits]!;
}

export function typeName(type: ValueType): string {
  return scalarName(type) + (type.lanes > 1 ? type.lanes : "");
}

const scalars: ScalarType[] = [
  ...[8, 16, 32, 64].flatMap((bits) => (["signed", "unsigned"] as const).map((kind) => ({ kind, bits }))),
  ...[16, 32, 64].map((bits) => ({ kind: "floating" as const, bits })),
];
const byName = new Map(
  scalars
    .flatMap((scalar) => [1, 2, 3, 4, 8, 16].map((lanes) => ({ ...scalar, lanes })))
    .map((type) => [typeName(type), type]),
);

export function typeNamed(name: string): ValueType | undefined {
  return byName.get(name.replace("_Float16", "half").replace("signed char", "char"));
}

/** A vector of three takes the room of four. */
export function sizeOf({ bits, lanes }: ValueType): number {
  return (bits / 8) * (lanes === 3 ? 4 : lanes);
}

export function formatOf({ bits }: ScalarType): { readonly fraction: number; readonly maxExponent: number } {
  return bits === 16
    ? { fraction: 10, maxExponent: 15 }
    : bits === 32
      ? { fraction: 23, maxExponent: 127 }
      : { fraction: 52, maxExponent: 1023 };
}
