// Writes the kernel that times a builtin. Each thread calls it many times, on arguments of its own that a generator
// makes from numbers which the compiler cannot know, and every result goes into a sum that might be stored.
//
// A kernel takes the device's memory and a number that is always zero.
import { nearestToNumber } from "../numbers.ts";
import { firstResultSlot } from "../rules/operands.ts";
import { type Callee, type Dialect, globalSpace, groupSize, localSpace } from "./dialect.ts";
import type { Call, Draw, Slot } from "./request.ts";
import { asIntegers, bitsOf, elementOf, irType, isFloating, lanesOf } from "./types.ts";
import { pointerInto, Writer } from "./writer.ts";

export const callsPerThread = 128;

/** A linear congruential generator, of which only the top bits are used. */
export const generator = { factor: 0x2c92_77b5, increment: 0x3c6e_f35f, seedFactor: 0x61c8_8647 };

/** So many threads have global memory of their own, and each slot has a stretch of that memory. */
export const threadsWithMemory = 4096;
export const bytesPerSlot = 2 ** 21;

/** The bytes of a slot that a thread's calls may touch. */
export const bytesOf = ({ extent, role }: Slot, { step = 0 }: Call): number => (role === "memory" ? 3 * step : extent);

class Loop {
  readonly writer = new Writer();
  readonly #call: Call;
  readonly #dialect: Dialect;
  state = "%state";
  sum = "%sum";

  constructor(call: Call, dialect: Dialect) {
    this.#call = call;
    this.#dialect = dialect;
  }

  #unknown(type: string, bits: bigint): string {
    const integer = asIntegers(type);
    const zero = integer === "i32" ? "%zero" : this.writer.value(`zext i32 %zero to ${integer}`);
    const value = this.writer.value(`xor ${integer} ${zero}, ${BigInt.asIntN(bitsOf(type), bits)}`);
    return isFloating(type) ? this.writer.value(`bitcast ${integer} ${value} to ${type}`) : value;
  }

  #next(): string {
    const { writer } = this;
    return (this.state = writer.value(
      `add i32 ${writer.value(`mul i32 ${this.state}, ${generator.factor}`)}, ${generator.increment}`,
    ));
  }

  #resized(value: string, from: string, to: string, widening = "zext"): string {
    if (from === to) return value;
    return this.writer.value(`${bitsOf(from) > bitsOf(to) ? "trunc" : widening} ${from} ${value} to ${to}`);
  }

  /** The generator's bits become a number from 1 to 2, which is then scaled. */
  #floatDrawer(element: string, { low, span }: Draw): () => string {
    const { writer } = this;
    const type = element === "double" ? element : "float";
    const format = { kind: "floating", bits: bitsOf(type) } as const;
    const [scale, base] = [span, low - span].map((value) => this.#unknown(type, nearestToNumber(format, value)));
    return () => {
      const state = this.#next();
      const [shift, one] = type === "double" ? [12, 0x3ff00000] : [9, 0x3f800000];
      const top = writer.value(`or i32 ${writer.value(`lshr i32 ${state}, ${shift}`)}, ${one}`);
      const wide = (value: string): string => this.#resized(value, "i32", "i64");
      const bits =
        type === "double" ? writer.value(`or i64 ${writer.value(`shl i64 ${wide(top)}, 32`)}, ${wide(state)}`) : top;
      const value = writer.intrinsic(
        "fmuladd",
        type,
        writer.value(`bitcast ${asIntegers(type)} ${bits} to ${type}`),
        scale!,
        base!,
      );
      return element === "half" ? writer.value(`fptrunc float ${value} to half`) : value;
    };
  }

  #integerDrawer(type: string, { low, span }: Draw): () => string {
    const { writer } = this;
    const [first, count] = [low, span].map((value) => this.#unknown("i64", BigInt(value)));
    return () => {
      const state = this.#next();
      if (span === 0 && bitsOf(type) <= 32)
        return this.#resized(writer.value(`lshr i32 ${state}, ${32 - bitsOf(type)}`), "i32", type);
      const wide = this.#resized(state, "i32", "i64");
      if (span === 0) return writer.value(`mul i64 ${wide}, ${BigInt.asIntN(64, 0x9e3779b97f4a7c15n)}`);
      const share = writer.value(`lshr i64 ${writer.value(`mul i64 ${wide}, ${count}`)}, 32`);
      return this.#resized(writer.value(`add i64 ${share}, ${first}`), "i64", type);
    };
  }

  /** What it writes now stands before the loop. The function that it gives writes one more argument. */
  drawer(slot: number): () => string {
    const type = irType(this.#call.slots[slot]!.type);
    const element = elementOf(type);
    const draw = this.#call.draws![slot]!;
    const lane = isFloating(type) ? this.#floatDrawer(element, draw) : this.#integerDrawer(element, draw);
    if (type === element) return lane;
    return () => {
      let vector = "zeroinitializer";
      for (let index = 0; index < lanesOf(type); index++)
        vector = this.writer.value(`insertelement ${type} ${vector}, ${element} ${lane()}, i32 ${index}`);
      return vector;
    };
  }

  /** Gives this thread's memory for a slot. What a load reads there is filled in with numbers that are not known. */
  memoryFor(slot: number, space: number, isAtomic: boolean): string {
    const { writer } = this;
    const own = this.#call.slots[slot]!;
    const bytes = bytesOf(own, this.#call);
    const { homeSpace, genericSpace } = this.#dialect;
    const isGeneric = space === genericSpace && (space !== 0 || isAtomic);
    let start;
    if (space === globalSpace || isGeneric) {
      const thread = writer.value(`and i32 %call, ${threadsWithMemory - 1}`);
      start = writer.moved(
        homeSpace,
        "%memory",
        writer.value(`add i32 ${writer.value(`mul i32 ${thread}, ${bytes}`)}, ${slot * bytesPerSlot}`),
      );
      if (space !== homeSpace)
        start = writer.value(`addrspacecast ${pointerInto(homeSpace)} ${start} to ${pointerInto(space)}`);
    } else if (space === localSpace) {
      const name = `@${this.#call.entry}_local${slot}`;
      writer.outside.add(`${name} = internal addrspace(3) global [${groupSize * bytes} x i8] undef, align 128`);
      start = writer.moved(space, name, writer.value(`mul i32 %thread, ${bytes}`));
    } else start = writer.alloca(`[${bytes} x i8]`, 128);
    const piece = `i${Math.min(own.type.bits, 32)}`;
    for (let at = 0; own.role === "memory" && at < bytes; at += bitsOf(piece) / 8)
      writer.add(
        `store ${piece} ${this.#resized(writer.value(`add i32 %call, ${at}`), "i32", piece)}, ${pointerInto(space)} ${writer.moved(space, start, at)}`,
      );
    return start;
  }

  keep(type: string, value: string): void {
    const { writer } = this;
    const [element, integer] = [elementOf(type), asIntegers(elementOf(type))];
    for (let index = 0; index < lanesOf(type); index++) {
      const lane = type === element ? value : writer.value(`extractelement ${type} ${value}, i32 ${index}`);
      const bits = isFloating(type) ? writer.value(`bitcast ${element} ${lane} to ${integer}`) : lane;
      const words = [bits, ...(integer === "i64" ? [writer.value(`lshr i64 ${bits}, 32`)] : [])];
      for (const word of words) this.sum = writer.value(`add i32 ${this.sum}, ${this.#resized(word, integer, "i32")}`);
    }
  }
}

/** Gives why a builtin cannot be timed, if it cannot. */
export function untimeable(call: Call, { parameters }: Callee, { constantSpace }: Dialect): string | undefined {
  if (parameters.some(({ space }) => space === constantSpace))
    return "it reads constant memory, which a kernel cannot fill";
  const isPlain = call.passing.every(
    (each, index) => !("value" in each) || parameters[index]!.type === irType(call.slots[each.value]!.type),
  );
  return isPlain ? undefined : "its target passes a value as another type";
}

export function timedLoopText(call: Call, callee: Callee, dialect: Dialect): string {
  const loop = new Loop(call, dialect);
  const { writer } = loop;
  writer.add(...dialect.place, "br label %start", "start:");
  const mixed = writer.value(`mul i32 %call, ${generator.seedFactor}`);
  const seed = writer.value(`xor i32 ${mixed}, ${writer.value(`lshr i32 ${mixed}, 15`)}`);
  const makers = call.passing.map((passing, index): (() => string) => {
    if ("constant" in passing) return () => String(passing.constant);
    if ("value" in passing) return loop.drawer(passing.value);
    const memory = loop.memoryFor(passing.pointer, callee.parameters[index]!.space!, passing.preload !== undefined);
    return () => memory;
  });
  writer.add("br label %again", "again:");
  writer.add(
    ...[
      ["count", 0],
      ["state", seed],
      ["sum", 0],
    ].map(([name, first]) => `%${name} = phi i32 [ ${first}, %start ], [ %next_${name}, %again ]`),
  );
  const values = makers.map((make) => make());
  const operands = callee.parameters.map(
    ({ passed, space }, index) => `${space === undefined ? passed : pointerInto(space)} ${values[index]}`,
  );
  const text = `call ${callee.lead} @${callee.name}(${operands.join(", ")})`;
  if (call.returns) loop.keep(callee.returns, writer.value(text));
  else writer.add(text);
  call.passing.forEach((passing, index) => {
    if (!("pointer" in passing) || passing.pointer < firstResultSlot) return;
    const { type, role } = call.slots[passing.pointer]!;
    const kept = irType(role === "memory" ? { ...type, lanes: 1 } : type);
    loop.keep(kept, writer.value(`load ${kept}, ${pointerInto(callee.parameters[index]!.space!)} ${values[index]}`));
  });
  writer.add(
    "%next_count = add i32 %count, 1",
    `%next_state = add i32 ${loop.state}, 0`,
    `%next_sum = add i32 ${loop.sum}, 0`,
  );
  writer.add(
    `%goes_on = icmp ult i32 %next_count, ${callsPerThread}`,
    "br i1 %goes_on, label %again, label %end",
    "end:",
  );
  writer.add(
    "%unlikely = xor i32 %zero, 1592637481",
    "%is_kept = icmp eq i32 %next_sum, %unlikely",
    "br i1 %is_kept, label %keep, label %done",
  );
  writer.add(
    "keep:",
    `store i32 %call, ${pointerInto(dialect.homeSpace)} %memory`,
    "br label %done",
    "done:",
    "ret void",
  );
  const parameters = [
    `${pointerInto(dialect.homeSpace)} %memory`,
    "i32 %zero",
    ...(dialect.place.length === 0 ? ["i32 %call"] : []),
  ];
  return writer.define(`define ${dialect.kernelConvention} void @${call.entry}(${parameters.join(", ")}) nounwind`);
}
