// LLVM IR that calls each SPMD builtin with the signature that the manual gives it, in the form that runner.c can call.

export const laneTypes = {
  i8: Int8Array,
  i16: Int16Array,
  i32: Int32Array,
  i64: BigInt64Array,
  float: Float32Array,
  double: Float64Array,
};
export type LaneType = keyof typeof laneTypes;

export const reductionsOf = (type: LaneType) => [
  "add",
  "min",
  "max",
  ...(type.startsWith("i") ? ["umin", "umax"] : []),
];

/**
 * `call_NAME` calls `__NAME`. Its buffers are: the result; a mask of
 * 64 bits, then an i32 for each lane; the vector; the memory. A lane's pointer is to the element that its i32 numbers.
 */
export function spmdCallers(width: number) {
  const [mask, indices, pointers] = ["i1", "i32", "ptr"].map((type) => `<${width} x ${type}>`);

  const caller = (type: string, result: string, name: string, parameters: string[]) => {
    const vector = `<${width} x ${type}>`;
    const types: Record<string, string> = {
      mask: mask!,
      indices: indices!,
      pointers: pointers!,
      vector,
      index: "i32",
      memory: "ptr",
      lanes: "ptr",
    };
    const returned = types[result] ?? result;
    const call = `call ${returned} @__${name}(${parameters.map((p) => `${types[p]} %${p}`).join(", ")})`;
    const setUp: Record<string, string> = {
      mask: `%bits = load i${width}, ptr %control, align 1\n%mask = bitcast i${width} %bits to ${mask}`,
      indices: `%indices = load ${indices}, ptr %numbers, align 1`,
      index: "%index = load i32, ptr %numbers, align 1",
      pointers: `%offsets = load ${indices}, ptr %numbers, align 1\n%pointers = getelementptr ${type}, ptr %memory, ${indices} %offsets`,
      vector: `%vector = load ${vector}, ptr %values, align 1`,
      lanes: "%lanes = getelementptr i8, ptr %values, i32 0",
    };
    return `
      declare ${returned} @__${name}(${parameters.map((p) => types[p]).join(", ")})
      define void @call_${name}(i64 %count, ptr %out, ptr %control, ptr %values, ptr %memory) {
        %numbers = getelementptr i64, ptr %control, i32 1
        ${parameters.map((p) => setUp[p] ?? "").join("\n")}
        ${result === "void" ? call : `%result = ${call}\nstore ${returned} %result, ptr %out, align 1`}
        ret void
      }`;
  };

  return [
    caller("i8", "i64", "movmsk", ["mask"]),
    caller("i8", "i32", "count_active", ["mask"]),
    ...["any", "all", "none"].map((name) => caller("i8", "i1", name, ["mask"])),
    ...(Object.keys(laneTypes) as LaneType[]).flatMap((type) => {
      const typed = (result: string, name: string, ...parameters: string[]) =>
        caller(type, result, `${name}_${type}`, parameters);
      return [
        typed("vector", "broadcast", "vector", "index"),
        typed("vector", "rotate", "vector", "index"),
        typed("vector", "shuffle", "vector", "indices"),
        ...reductionsOf(type).map((name) => typed(type, `reduce_${name}`, "vector")),
        typed("vector", "masked_load", "memory", "mask"),
        typed("void", "masked_store", "memory", "vector", "mask"),
        typed("void", "masked_store_blend", "memory", "vector", "mask"),
        typed("vector", "gather", "pointers", "mask"),
        typed("void", "scatter", "pointers", "vector", "mask"),
        typed("i32", "packed_load_active", "memory", "lanes", "mask"),
        typed("i32", "packed_store_active", "memory", "vector", "mask"),
      ];
    }),
  ].join("\n");
}
