// The builtins of a linked module: what each of them reaches, whether it can run, and whose work it does.
import { demangle, isMangled } from "../../formats/demangle.ts";
import { typeName, type ValueType } from "../../opencl/types.ts";
import { firstResultSlot } from "../rules/operands.ts";
import { type IrFunction, type IrModule, irName, type IrParameter, type IrSymbol } from "./ir.ts";
import type { Call, RetargetRequest, Runnability } from "./request.ts";
import type { Supply } from "./supply.ts";
import { irType } from "./types.ts";

/** An instruction that does more than move values about or call. */
const computes =
  /^ +(?:%\S+ = )?(?!(?:(?:tail |notail )?call|extractelement|insertelement|shufflevector|bitcast|alloca|load|store|ret|br label)\b)[a-z]|@llvm\.(?:[su]m(?:in|ax)|abs)\./m;

export const isReturnedInMemory = ({ passed }: IrParameter): boolean => passed.includes(" sret(");

/** A processor's own convention may pass a vector as some other type. A narrow integer's extension shows its sign. */
function isPassedAs({ type, passed }: IrParameter, wanted: ValueType, isNative: boolean): boolean {
  if (wanted.lanes > 1)
    return (
      isNative || [wanted.lanes, wanted.lanes === 3 ? 4 : 0].some((lanes) => type === irType({ ...wanted, lanes }))
    );
  return (
    type === irType(wanted) && (wanted.bits >= 32 || !passed.includes(wanted.kind === "signed" ? "zeroext" : "signext"))
  );
}

function wrongType(call: Call, own: IrFunction, isNative: boolean): string | undefined {
  if (call.copiesTo) return undefined;
  const parameters = own.parameters.filter((parameter) => !isReturnedInMemory(parameter));
  const fits = (parameter: IrParameter, index: number): boolean => {
    const passing = call.passing[index]!;
    // A mangled name has settled the types.
    if (isMangled(call.symbol)) return true;
    return "value" in passing
      ? isPassedAs(parameter, call.slots[passing.value]!.type, isNative)
      : parameter.type === "ptr";
  };
  if (parameters.length !== call.passing.length || !parameters.every(fits))
    return `it takes (${parameters.map(({ type }) => type).join(", ")}), which its signature does not say`;
  const wanted = call.returns === "value" ? call.slots[firstResultSlot]!.type : undefined;
  const isRight =
    parameters.length < own.parameters.length
      ? wanted !== undefined
      : wanted
        ? isPassedAs(own.returns, wanted, isNative)
        : own.returns.type === (call.returns ? "i1" : "void");
  return isRight
    ? undefined
    : `it returns ${own.returns.passed}, where the specification has ${wanted ? typeName(wanted) : (call.returns ?? "void")}`;
}

export class Builtins {
  readonly module: IrModule;
  readonly #request: RetargetRequest;
  readonly #supplyFor: (name: string, symbol: IrSymbol) => Supply;
  readonly #supplies = new Map<string, Supply>();

  constructor(module: IrModule, request: RetargetRequest, supplyFor: (name: string, symbol: IrSymbol) => Supply) {
    this.module = module;
    this.#request = request;
    this.#supplyFor = supplyFor;
  }

  /** Gives undefined for a symbol that the module defines. */
  supplyOf(name: string): Supply | undefined {
    const symbol = this.module.symbols.get(name)!;
    if (!symbol.isDefined && !this.#supplies.has(name)) this.#supplies.set(name, this.#supplyFor(name, symbol));
    return this.#supplies.get(name);
  }

  /** `runsAssembly` says that the place is the library's own target. */
  answer(call: Call, runsAssembly: boolean): Runnability {
    const own = this.functionOf(call);
    if (!own) return { notRun: "it is no function" };
    const mismatch = wrongType(call, own, this.#request.isNative);
    if (mismatch)
      return call.isGuessed
        ? { notRun: "its types are not those that its name suggests" }
        : { unfit: { kind: "type", cause: mismatch } };
    const reached = [...this.reach([call])];
    const missing = this.#request.unlinkable.map(irName).find((name) => reached.includes(name) && this.supplyOf(name));
    const unlinked =
      missing === undefined ? undefined : ({ kind: "link", cause: `nothing defines ${demangle(missing)}` } as const);
    const supplies = reached.flatMap((name) => this.supplyOf(name) ?? []);
    const bodies = reached.flatMap((name) => this.module.symbols.get(name)?.function?.body ?? []);
    const hasAssembly = !runsAssembly && bodies.some((body) => /\bcall [^@\n]* asm /.test(body));
    const notRun =
      supplies.find((supply) => "lacking" in supply)?.lacking ??
      (hasAssembly ? "it has inline assembly for its own target" : undefined);
    if (notRun !== undefined) return unlinked ? { unfit: unlinked } : { notRun };
    if (unlinked) return { unlinked };
    const used = supplies.flatMap((supply) => ("lacking" in supply || supply.shown === undefined ? [] : supply));
    const shown = (chosen: typeof used): string[] => [...new Set(chosen.map((supply) => supply.shown!))].sort();
    const onlyCalls = shown(used).length === 1 && !bodies.some((body) => computes.test(body));
    const delegatedTo = shown(used.filter(({ isExact }) => onlyCalls || !isExact));
    return delegatedTo.length > 0 ? { delegatedTo } : {};
  }

  /** An alias leads to its function. */
  functionOf(call: Call): IrFunction | undefined {
    const [first] = [...this.reach([call])].flatMap((name) => this.module.symbols.get(name)!.function ?? []);
    return first?.body === undefined ? undefined : first;
  }

  reach(calls: readonly Call[]): Set<string> {
    const { symbols } = this.module;
    const reached = new Set(calls.map(({ symbol }) => irName(symbol)).filter((name) => symbols.has(name)));
    for (const name of reached) for (const used of symbols.get(name)!.uses) if (symbols.has(used)) reached.add(used);
    return reached;
  }
}
