// Rewrites what LLVM leaves undefined in a function, so that it depends on the junk that the harness provides. A result
// that changes with the junk is undefined, whatever the processor's registers would have held.
import { listIn } from "../ir/ir.ts";
import { bitsOf, elementOf, isFloating, lanesOf, simpleType, splat, suffixOf, withElement } from "../ir/types.ts";
import type { Writer } from "../ir/writer.ts";

const junkName = (type: string): string => `%junk.${suffixOf(type)}`;

class Spoiler {
  readonly #writer: Writer;
  readonly #text: string;
  /** The types of which the function needs junk. */
  readonly needed = new Set<string>();

  constructor(writer: Writer, text: string) {
    this.#writer = writer;
    this.#text = text;
  }

  junk(type: string): string {
    this.needed.add(type);
    return junkName(type);
  }

  /** Gives the lines that set `name` to the instruction's value, or to junk in the lanes where that is poison. */
  #spoilt(name: string, type: string, instruction: string, isPoison: string): string {
    const writer = this.#writer;
    const value = writer.value(`freeze ${type} ${writer.value(instruction)}`);
    if (isFloating(type))
      writer.add(
        `${name} = select ${withElement(type, "i1")} ${isPoison}, ${type} ${this.junk(type)}, ${type} ${value}`,
      );
    else {
      const mask = writer.value(`sext ${withElement(type, "i1")} ${isPoison} to ${type}`);
      writer.add(`${name} = xor ${type} ${value}, ${writer.value(`and ${type} ${mask}, ${this.junk(type)}`)}`);
    }
    return writer.take();
  }

  /** Whether a value is a constant, or has been masked to stay below a limit. */
  #isBelow(value: string, limit: number): boolean {
    if (!value.startsWith("%")) return true;
    const start = this.#text.indexOf(`  ${value} = and `);
    const line = start < 0 ? "" : this.#text.slice(start, this.#text.indexOf("\n", start));
    const masks = /, ([^%]*)$/.exec(line)?.[1]!.match(/(?<![i\d])-?\d+/g);
    return masks?.every((mask) => Number(mask) >= 0 && Number(mask) < limit) ?? false;
  }

  shift(name: string, opcode: string, type: string, operands: string): string | undefined {
    const amount = listIn(operands)[1]!;
    if (this.#isBelow(amount, bitsOf(type))) return undefined;
    return this.#spoilt(
      name,
      type,
      `${opcode} ${type} ${operands}`,
      this.#writer.value(`icmp uge ${type} ${amount}, ${splat(type, bitsOf(type))}`),
    );
  }

  overflow(name: string, opcode: string, type: string, operands: string): string {
    const pair = `{ ${type}, i1 }`;
    const both = this.#writer.value(
      this.#writer.calling(
        pair,
        `s${opcode}.with.overflow.${type}`,
        listIn(operands).map((each) => [type, each]),
      ),
    );
    return this.#spoilt(
      name,
      type,
      `extractvalue ${pair} ${both}, 0`,
      this.#writer.value(`extractvalue ${pair} ${both}, 1`),
    );
  }

  conversion(name: string, opcode: string, from: string, value: string, to: string, saturates: boolean): string {
    const writer = this.#writer;
    if (saturates)
      return `  ${name} = ${writer.calling(to, `${opcode}.sat.${suffixOf(to)}.${suffixOf(from)}`, [[from, value]])}`;
    const wide = withElement(from, "double");
    const number = from === wide ? value : writer.value(`fpext ${from} ${value} to ${wide}`);
    const end = 2n ** BigInt(bitsOf(to) - (opcode === "fptosi" ? 1 : 0));
    // The double below -2^63 lies 2048 away.
    const start = opcode === "fptoui" ? -1n : -end - (end > 2n ** 52n ? end >> 52n : 1n);
    const [isLow, isHigh] = [
      `ule ${wide} ${number}, ${splat(wide, `${start}.0`)}`,
      `uge ${wide} ${number}, ${splat(wide, `${end}.0`)}`,
    ].map((test) => writer.value(`fcmp ${test}`));
    return this.#spoilt(
      name,
      to,
      `${opcode} ${from} ${value} to ${to}`,
      writer.value(`or ${withElement(to, "i1")} ${isLow}, ${isHigh}`),
    );
  }

  /** ctlz and cttz may be told that zero is poison, and abs that the least integer is. */
  count(name: string, intrinsic: string, type: string, value: string): string {
    const worst = intrinsic === "abs" ? -(2n ** BigInt(bitsOf(type) - 1)) : 0;
    const call = this.#writer.calling(type, `${intrinsic}.${suffixOf(type)}`, [
      [type, value],
      ["i1", "false"],
    ]);
    return this.#spoilt(name, type, call, this.#writer.value(`icmp eq ${type} ${value}, ${splat(type, worst)}`));
  }

  lane(name: string, type: string, vector: string, indexType: string, index: string): string | undefined {
    if (this.#isBelow(index, lanesOf(type))) return undefined;
    const instruction = `extractelement ${type} ${vector}, ${indexType} ${index}`;
    return this.#spoilt(
      name,
      elementOf(type),
      instruction,
      this.#writer.value(`icmp uge ${indexType} ${index}, ${lanesOf(type)}`),
    );
  }

  /** A variable starts as junk, unless the first thing that happens to it is a store. */
  variable(line: string, name: string, type: string): string {
    const text = this.#text;
    const firstUse = text.indexOf(` ${name},`, text.indexOf(line) + line.length);
    const entryEnd = text.indexOf("\n\n");
    const isSet =
      firstUse > 0 &&
      (entryEnd < 0 || firstUse < entryEnd) &&
      text.startsWith(`  store ${type} `, text.lastIndexOf("\n", firstUse) + 1);
    if (isSet || type === "ptr") return line;
    const writer = this.#writer;
    const bytes = writer.value(`ptrtoint ptr ${writer.value(`getelementptr ${type}, ptr null, i32 1`)} to i64`);
    if (new RegExp(`^${simpleType}$`).test(type)) writer.add(`store ${type} ${this.junk(type)}, ptr ${name}, align 1`);
    else
      writer.add(
        writer.calling("void", "memset.p0.i64", [
          ["ptr", name],
          ["i8", this.junk("i8")],
          ["i64", bytes],
          ["i1", "false"],
        ]),
      );
    return `${line}\n${writer.take()}`;
  }

  /** A lane that the mask leaves open is taken from the second operand if that is junk, and else from a wrong place. */
  #shuffle(line: string): string {
    const [, lead, list] = /^(.*shufflevector )(.*)$/.exec(line)!;
    const [first, second, mask] = listIn(list!) as [string, string, string];
    const lanes = lanesOf(first);
    const isSecondJunk = / (?:undef|poison)$/.test(second);
    const open = mask.replace(
      /^(<\d+ x i32>) (?:undef|poison)$/,
      (_, type: string) => `${type} ${splat(type, "undef")}`,
    );
    let lane = 0;
    const settled = open.replace(/i32 (\w+)/g, (whole, index: string) => {
      lane++;
      return /^\d/.test(index) ? whole : `i32 ${isSecondJunk ? lanes : lane % lanes}`;
    });
    return `${lead}${first}, ${second}, ${settled}`;
  }

  /** For a line that names `undef` or `poison`. Within a constant, only another constant can stand. */
  literals(line: string): string {
    const constant = (type: string): string =>
      isFloating(type) ? (type === "half" ? "0xH7E00" : "0x7FF8000000000000") : "-1";
    const ownType = new RegExp(` (${simpleType}) `).exec(line)?.[1];
    return (line.includes("= shufflevector ") ? this.#shuffle(line) : line)
      .replace(/<(?!\d+ x )[^<>]*>/g, (vector) =>
        vector.replace(/(\w+) (?:undef|poison)/g, (_, type: string) => `${type} ${constant(type)}`),
      )
      .replace(
        new RegExp(`(?<![{[] ?|[{[][^\\]}]*, )(${simpleType}) (?:undef|poison)\\b`, "g"),
        (_, type: string) => `${type} ${this.junk(type)}`,
      )
      .replace(/(?<=\[ |, )(?:undef|poison)\b/g, (word) =>
        ownType && !/ = phi (?:ptr|[{[%])/.test(line) ? this.junk(ownType) : word,
      );
  }
}

const lineOf = (instruction: string): RegExp => new RegExp(`^ +(%\\S+) = ${instruction}$`, "gm");
const shifts = lineOf(`(shl|lshr|ashr)(?: nuw| nsw| exact)* (${simpleType}) (.*)`);
const overflows = lineOf("(add|sub|mul)(?: nuw)? nsw (i32|i64) (.*)");
const conversions = lineOf(`(fpto[su]i) (${simpleType}) (%\\S+) to (${simpleType})`);
const counts = lineOf(`.*@llvm\\.(ctlz|cttz|abs)\\.\\w+\\((${simpleType})[^%]* (%\\S+), i1 true\\)`);
const lanes = lineOf(`extractelement (${simpleType}) (%\\S+), (i\\d+) (%\\S+)`);
const variables = lineOf("alloca (.*), align \\d+");

type Five = [string, string, string, string, string];

/** `text` is one function. `saturates` says that a conversion to an integer has no undefined case. */
export function withJunk(text: string, writer: Writer, saturates: boolean): string {
  const spoiler = new Spoiler(writer, text);
  const changed = text
    .replace(variables, (line, name: string, type: string) => spoiler.variable(line, name, type))
    .replace(/^ +.* (?:undef|poison)\b.*$/gm, (line) => spoiler.literals(line))
    .replace(
      shifts,
      (line, ...[name, opcode, type, operands]: Five) => spoiler.shift(name, opcode, type, operands) ?? line,
    )
    .replace(overflows, (_, ...[name, opcode, type, operands]: Five) => spoiler.overflow(name, opcode, type, operands))
    .replace(conversions, (_, ...[name, opcode, from, value, to]: Five) =>
      spoiler.conversion(name, opcode, from, value, to, saturates),
    )
    .replace(counts, (_, ...[name, intrinsic, type, value]: Five) => spoiler.count(name, intrinsic, type, value))
    .replace(
      lanes,
      (line, ...[name, type, vector, indexType, index]: Five) =>
        spoiler.lane(name, type, vector, indexType, index) ?? line,
    );
  const loads = [...spoiler.needed].map((type) => `  ${junkName(type)} = load ${type}, ptr @host_junk, align 1\n`);
  return changed.replace(/^define .*\n(?:\S+:.*\n)?/m, (head) => head + loads.join(""));
}

/** The host's addresses do not fit the integers of a 32-bit library. harness/runtime.c makes up for that. */
export function withNarrowAddresses(text: string): string {
  return text
    .replace(/= ptrtoint (ptr \S+) to i32$/gm, "= call i32 @narrow_address($1)")
    .replace(/= inttoptr (i32 %\S+) to ptr$/gm, "= call ptr @widen_address($1)");
}
