// The loop of ../../ir/timed-loop.ts in OpenCL C, for a driver that compiles its kernels from source.
import { scalarName, type ScalarType, typeName, type ValueType } from "../../../opencl/types.ts";
import { groupSize } from "../../ir/dialect.ts";
import type { Call, Draw } from "../../ir/request.ts";
import { callsPerThread, generator, threadsWithMemory } from "../../ir/timed-loop.ts";
import { nearestToNumber } from "../../numbers.ts";
import type { Signature } from "../../rules/signature.ts";

const next = `(state = state * ${generator.factor}u + ${generator.increment}u)`;

function unknown(type: ScalarType, value: number): string {
  const bits = `0x${nearestToNumber(type, value).toString(16)}${type.bits === 64 ? "ul" : "u"}`;
  return `as_${scalarName(type)}(${bits} ^ zero)`;
}

function drawn(type: ScalarType, { low, span }: Draw): string {
  if (type.kind !== "floating") {
    const whole = type.bits === 64 ? `${next} * 0x9e3779b97f4a7c15ul` : `${next} >> ${32 - type.bits}`;
    return `(${scalarName(type)})(${span === 0 ? whole : `${low} + (int)mul_hi(${next}, ${span}u ^ zero)`})`;
  }
  const wide = { ...type, bits: Math.max(32, type.bits) };
  const fromOneToTwo =
    type.bits === 64
      ? `as_double((ulong)${next} << 20 | 0x3ff0000000000000ul)`
      : `as_float(${next} >> 9 | 0x3f800000u)`;
  return `(${scalarName(type)})(${fromOneToTwo} * ${unknown(wide, span)} + ${unknown(wide, low - span)})`;
}

const laneOf = (name: string, { lanes }: ValueType, lane: number): string =>
  lanes > 1 ? `${name}.s${lane.toString(16)}` : name;

function kept(name: string, type: ValueType): string[] {
  const unsigned = scalarName({ ...type, kind: "unsigned" });
  return Array.from({ length: type.lanes }, (_, lane) => {
    const bits = `as_${unsigned}(${laneOf(name, type, lane)})`;
    return `sum += (uint)${bits}${type.bits === 64 ? ` + (uint)(${bits} >> 32)` : ""};`;
  });
}

export function timedBody(
  { family, arguments: operands, results: [returned, stored], parameters }: Signature,
  { draws }: Call,
): string[] {
  const type = stored && typeName(stored.type);
  const [declaration, spare] = parameters.at(-1)!.startsWith("__local")
    ? [`local ${type} spare[${groupSize}];`, "spare[get_local_id(0)]"]
    : parameters.at(-1)!.startsWith("__global")
      ? ["", `((global ${type} *)memory)[call % ${threadsWithMemory}]`]
      : [`${type} spare;`, "spare"];
  const making = operands.flatMap(({ type: own }, slot) => [
    `${typeName(own)} argument${slot};`,
    ...Array.from(
      { length: own.lanes },
      (_, lane) => `${laneOf(`argument${slot}`, own, lane)} = ${drawn(own, draws![slot]!)};`,
    ),
  ]);
  const passed = [...operands.map((_, slot) => `argument${slot}`), ...(stored ? [`&${spare}`] : [])];
  const loop = [
    ...making,
    `${typeName(returned!.type)} result = ${family}(${passed.join(", ")});`,
    ...kept("result", returned!.type),
    ...(stored ? kept(spare, stored.type) : []),
  ];
  return [
    ...(stored ? [declaration] : []),
    `uint state = call * ${generator.seedFactor}u, sum = 0;`,
    "state ^= state >> 15;",
    // A count that the compiler knew would tempt it to copy the builtin for every turn.
    `for (uint count = zero; count < ${callsPerThread}; count++) {`,
    ...loop.map((line) => `  ${line}`),
    "}",
    "if (sum == (zero ^ 1592637481u)) *(global uint *)memory = call;",
  ];
}
