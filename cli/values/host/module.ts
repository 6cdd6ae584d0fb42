// Makes a module for the host out of some of a library's builtins.
import memoize from "memoize";
import { Builtins, isReturnedInMemory } from "../ir/builtins.ts";
import type { Callee, Dialect } from "../ir/dialect.ts";
import { supplyFor } from "../ir/imports.ts";
import { readIr } from "../ir/ir.ts";
import { withAssemblyAsIntrinsics, withReflections } from "../ir/nvidia.ts";
import { type Call, canRun, type RetargetRequest, type Runnability } from "../ir/request.ts";
import type { Supplied } from "../ir/supply.ts";
import { timedLoopText, untimeable } from "../ir/timed-loop.ts";
import { withoutRepeatedDeclarations, Writer } from "../ir/writer.ts";
import { traitsNoticedBy, withArithmetic } from "./arithmetic.ts";
import { entryText } from "./entries.ts";
import { helpersFor, switchesText } from "./helpers.ts";
import { withJunk, withNarrowAddresses } from "./undefined.ts";

/** The harness has these. They are weak, so that the linker can still insist on everything else. */
const fromHarness = "supply try_copy narrow_address widen_address __truncdfhf2 __truncsfhf2 __extendhfsf2"
  .split(" ")
  .map((name) => `declare extern_weak void @${name}()`);

/** As in harness/call.h. */
const undefinedValues = 8;

/** A timed kernel is a plain function, which is given its thread's number. */
const dialect: Dialect = {
  ...{ triple: "", kernelConvention: "", homeSpace: 0, genericSpace: -1, constantSpace: -1 },
  ...{ passesConstants: false, place: [], declarations: [], hasBuiltins: false },
};

export class HostModule {
  readonly #builtins: Builtins;
  readonly #request: RetargetRequest;
  readonly #writer = new Writer();

  constructor(text: string, request: RetargetRequest) {
    // SPIR-V's events are of a type that no processor has.
    const plain = withAssemblyAsIntrinsics(withReflections(text)).replace(/target\("spirv\.Event"\)/g, "ptr");
    this.#builtins = new Builtins(readIr(plain), request, (name, symbol) => supplyFor(name, symbol, request));
    this.#request = request;
  }

  answer(call: Call): Runnability {
    const answer = this.#builtins.answer(call, this.#request.isNative);
    if (!this.#request.isTimed || !canRun(answer)) return answer;
    const imitated = [...this.#builtins.reach([call])]
      .map((name) => this.#supplied(name))
      .find((each) => each?.isImitated);
    if (imitated) return { notRun: `it needs ${imitated.shown}, which the host only imitates` };
    const isIndirect = this.#builtins.functionOf(call)!.parameters.some(isReturnedInMemory);
    return {
      ...answer,
      notRun: isIndirect ? "it passes a value through memory" : untimeable(call, this.#callee(call), dialect),
    };
  }

  /** The module, with an entry for each call. All of the calls must be able to run. */
  text(calls: readonly Call[]): string {
    const { isTimed, arithmetic } = this.#request;
    let own = [...this.#builtins.reach(calls)].map((name) => this.#rewritten(name).text).join("\n");
    // Tables are read at odd places as if aligned, which GPUs forgive. Only vload and vstore are held to their word.
    if (calls.every(({ step }) => step === undefined))
      own = own.replace(/(= load (?!atomic).*, align) \d\d+$/gm, "$1 1");
    const entries = calls.map((call) =>
      isTimed
        ? timedLoopText(call, this.#callee(call), dialect)
        : entryText(call, this.#builtins.functionOf(call)!, this.#noticedBy(call)),
    );
    const helpers = helpersFor(own, isTimed ? {} : arithmetic);
    const parts = [
      this.#builtins.module.types,
      ...fromHarness,
      switchesText,
      own,
      helpers,
      ...this.#writer.outside,
      ...entries,
      "",
    ];
    // The code generator must not take it for granted that subnormals are kept.
    const attributes = isTimed ? "" : ' "denormal-fp-math"="dynamic,dynamic"';
    return withoutRepeatedDeclarations(parts.join("\n")).replace(/ \{$/gm, `${attributes} {`);
  }

  #supplied(name: string): Supplied | undefined {
    const supply = this.#builtins.module.symbols.has(name) ? this.#builtins.supplyOf(name) : undefined;
    return supply && !("lacking" in supply) ? supply : undefined;
  }

  #noticedBy(call: Call): number {
    return [...this.#builtins.reach([call])].reduce((all, name) => all | this.#rewritten(name).notices, 0);
  }

  readonly #rewritten = memoize((name: string): { text: string; notices: number } => {
    const symbol = this.#builtins.module.symbols.get(name)!;
    const supplied = this.#supplied(name);
    let text = supplied ? (supplied.text ?? "") : symbol.text;
    if (symbol.function?.body !== undefined) text = this.#rewrittenFunction(text, symbol.uses);
    return { text, notices: traitsNoticedBy(text) | (text.includes("@host_junk") ? undefinedValues : 0) };
  });

  #rewrittenFunction(original: string, uses: readonly string[]): string {
    const { isTimed, arithmetic } = this.#request;
    let text = withNarrowAddresses(original);
    if (!isTimed) {
      const computes = (callee: string): boolean =>
        this.#supplied(callee) !== undefined && !this.#supplied(callee)!.movesBits;
      const inHelper = (callee: string): string =>
        this.#supplied(callee)?.renamed?.startsWith("host.") ? this.#supplied(callee)!.renamed! : callee;
      text = text.replace(/(?<=@)[\w.]+(?=\()/g, inHelper);
      text = withJunk(
        withArithmetic(text, this.#writer, arithmetic, computes),
        this.#writer,
        arithmetic.saturates ?? false,
      );
      // The widest vectors are most of the code and get few calls, so they are compiled the quick way.
      if (/^define .*\(.*<(?:8|16) x/.test(text)) text = text.replace(" nounwind {", " nounwind noinline optnone {");
    }
    if (uses.some((used) => this.#supplied(used)?.renamed))
      text = text.replace(/(?<=@)[\w.]+(?=\()/g, (callee) => this.#supplied(callee)?.renamed ?? callee);
    // Under these flags the host would use approximations of its own.
    return text.replace(isTimed ? / afn(?= )/g : / (?:afn|contract)(?= )/g, "");
  }

  #callee(call: Call): Callee {
    const { name, returns, parameters } = this.#builtins.functionOf(call)!;
    const passed = parameters.map((each) => ({ ...each, space: each.type === "ptr" ? 0 : undefined }));
    return { name, lead: returns.passed, returns: returns.type, parameters: passed };
  }
}
