// Makes a module for the host out of some of a library's builtins, and tells whose work each of them does.
import { type IrFunction, type IrModule, irName } from "./ir.ts";
import type { Call, RetargetRequest, Runnability } from "./request.ts";
import { type Supply, supplyFor, withSaturation } from "./supplies.ts";

/** The harness has these. Weak, so that the linker can still insist on everything else. */
const fromHarness = ["supply", "__truncdfhf2", "__truncsfhf2", "__extendhfsf2"].map(
  (name) => `declare extern_weak void @${name}()`,
);

/** An instruction that does more than move values about or call. */
const computes =
  /^ +(?:%\S+ = )?(?!(?:(?:tail |notail )?call|extractelement|insertelement|shufflevector|bitcast|alloca|load|store|ret|br label)\b)[a-z]|@llvm\.(?:[su]m(?:in|ax)|abs)\./m;

export class Retargeter {
  readonly #module: IrModule;
  readonly #request: RetargetRequest;
  readonly #supplies = new Map<string, Supply>();

  constructor(module: IrModule, request: RetargetRequest, supply = supplyFor) {
    this.#module = module;
    this.#request = request;
    for (const [name, symbol] of module.symbols)
      if (!symbol.isDefined) this.#supplies.set(name, supply(name, symbol, request));
  }

  answer(call: Call): Runnability {
    const own = this.functionOf(call);
    const parameters = own?.parameters.filter(({ passed }) => !passed.includes(" sret(")) ?? [];
    const returnsValue = own?.returns.type !== "void" || parameters.length < own.parameters.length;
    if (!own || parameters.length !== call.parameters || returnsValue !== call.returnsValue)
      return { notRun: "its parameters or its result are not those of its signature" };
    const reached = [...this.reach([irName(call.symbol)])];
    const supplies = reached.flatMap((name) => this.#supplies.get(name) ?? []);
    const bodies = reached.flatMap((name) => this.#module.symbols.get(name)?.function?.body ?? []);
    for (const supply of supplies) if ("lacking" in supply) return { notRun: supply.lacking };
    if (!this.#request.isNative && bodies.some((body) => /\bcall [^@\n]* asm /.test(body)))
      return { notRun: "it has inline assembly for its own target" };
    const used = supplies.flatMap((supply) => ("lacking" in supply || supply.shown === undefined ? [] : supply));
    const shown = (chosen: typeof used): string[] => [...new Set(chosen.map((supply) => supply.shown!))].sort();
    const onlyCalls = shown(used).length === 1 && !bodies.some((body) => computes.test(body));
    const delegatedTo = shown(used.filter(({ isExact }) => onlyCalls || !isExact));
    return delegatedTo.length > 0 ? { delegatedTo } : {};
  }

  /** The module for the host, with an entry for each call. All of the calls must be able to run. */
  text(calls: readonly Call[]): string {
    const reached = [...this.reach(calls.map(({ symbol }) => irName(symbol)))];
    const supplies = new Map(
      [...this.#supplies].flatMap(([name, supply]) => ("lacking" in supply ? [] : [[name, supply]])),
    );
    let own = reached
      .flatMap((name) => (supplies.has(name) ? [] : `${this.#module.symbols.get(name)!.text}\n`))
      .join("");
    own = own.replace(/(?<=@)llvm\.[\w.]+/g, (name) => supplies.get(name)?.renamed ?? name);
    if (this.#request.saturates) own = withSaturation(own);
    // Tables are read at odd places as if aligned, which GPUs forgive. Only vload and vstore are held to their word.
    if (calls.every(({ step }) => step === undefined)) own = own.replace(/(= load .*, align) \d\d+$/gm, "$1 1");
    const supplied = reached.flatMap((name) => supplies.get(name)?.text ?? []);
    const entries = calls.map((call) => entryText(call, this.functionOf(call)!));
    const declared = new Set<string>();
    return [this.#module.types, ...fromHarness, own, ...supplied, ...entries, ""]
      .join("\n")
      .replace(/^declare .*?(@[^(]+)\(.*$/gm, (line, name: string) => {
        if (declared.has(name)) return "";
        declared.add(name);
        return line;
      });
  }

  functionOf({ symbol }: Call): IrFunction | undefined {
    const [first] = [...this.reach([irName(symbol)])].flatMap((name) => this.#module.symbols.get(name)!.function ?? []);
    return first?.body === undefined ? undefined : first;
  }

  reach(roots: readonly string[]): Set<string> {
    const { symbols } = this.#module;
    const reached = new Set(roots.filter((name) => symbols.has(name)));
    for (const name of reached) for (const used of symbols.get(name)!.uses) if (symbols.has(used)) reached.add(used);
    return reached;
  }
}

/** However a target passes a value, its bytes in memory are the same: so each parameter is loaded as the type it has. */
function entryText({ entry, step }: Call, { name, returns, parameters }: IrFunction): string {
  const lines: string[] = [];
  let position = 0;
  const operands = parameters.map(({ type, passed }, index) => {
    if (passed.includes(" sret(")) return `${passed} %returned`;
    const slot = `%slot${position++}`;
    if (type !== "ptr") lines.push(`%v${index} = load ${type}, ptr ${slot}, align 1`);
    else if (step === undefined || index < parameters.length - 1) return `${passed} ${slot}`;
    else {
      const offset = parameters[index - 1]!.type;
      lines.push(
        `%back = mul ${offset} %v${index - 1}, ${-step}`,
        `%v${index} = getelementptr i8, ptr ${slot}, ${offset} %back`,
      );
    }
    return `${passed} %v${index}`;
  });
  const call = `call ${returns.passed} @${name}(${operands.join(", ")})`;
  lines.push(
    ...(returns.type === "void" ? [call] : [`%r = ${call}`, `store ${returns.type} %r, ptr %returned, align 1`]),
  );
  return `define void @${entry}(ptr %slot0, ptr %slot1, ptr %slot2, ptr %returned) nounwind {\n${lines.join("\n")}\nret void\n}`;
}
