// Makes a module for a device out of some of a library's builtins, and tells whose work each of them does.
import { demangle, familyOf } from "../../formats/demangle.ts";
import { Builtins } from "../ir/builtins.ts";
import type { Callee } from "../ir/dialect.ts";
import { supplyFor } from "../ir/imports.ts";
import { type IrSymbol, listIn, readIr } from "../ir/ir.ts";
import { withContraction, withReflections } from "../ir/nvidia.ts";
import { canRun, type Runnability } from "../ir/request.ts";
import type { Supply } from "../ir/supply.ts";
import { timedLoopText, untimeable } from "../ir/timed-loop.ts";
import { withoutRepeatedDeclarations } from "../ir/writer.ts";
import { kernelsText } from "./kernels.ts";
import type { DeviceCall, DeviceRequest } from "./request.ts";

const symbol = String.raw`@([-\w$.]+|"[^"]*")`;
const definition = new RegExp(String.raw`^define ([^@\n]*)${symbol}\((.*)\n[^]*?^}$`, "gm");
const linkage =
  /\b(?:private|internal|available_externally|linkonce(?:_odr)?|weak(?:_odr)?|dso_local|hidden|protected) /g;

/** Only the names matter here: the device's compiler or its driver brings the code. */
function supplyOnDevice(name: string, own: IrSymbol, request: DeviceRequest): Supply {
  const { hasBuiltins, linked } = request.dialect;
  if (!own.function) {
    const isKnown = Object.hasOwn(request.constants, name) || name.startsWith("__spirv_BuiltIn");
    return isKnown ? { text: "", isExact: true } : { lacking: `it imports ${name}, which has no value` };
  }
  if (hasBuiltins) {
    const supply = supplyFor(name, own, { ...request, isNative: false });
    if (!("lacking" in supply)) return supply;
    if (name.startsWith("_Z")) return { text: "", shown: familyOf(name), isExact: false };
  } else if (name.startsWith("llvm.")) return { text: "", isExact: true };
  else if (linked && name.startsWith(linked)) return { text: "", shown: name, isExact: false };
  const advice = name.startsWith("__nv_") ? "; set CUDA_PATH to a toolkit that has libdevice" : "";
  return { lacking: `it imports ${demangle(name)}, which the device cannot supply${advice}` };
}

export class DeviceModule {
  readonly #text: string;
  readonly #request: DeviceRequest;
  readonly #builtins: Builtins;
  /** By name: what stands before and after it in a function's first line. */
  readonly #headers = new Map<string, readonly [string, string]>();

  constructor(original: string, request: DeviceRequest) {
    const text = (this.#text = withContraction(withReflections(original)));
    this.#request = request;
    this.#builtins = new Builtins(readIr(text), request, (name, own) => supplyOnDevice(name, own, request));
    for (const [, before, name, after] of text.matchAll(definition)) this.#headers.set(name!, [before!, after!]);
  }

  answer(call: DeviceCall): Runnability {
    const answer = this.#builtins.answer(call, true);
    const unfit = answer.unfit ?? answer.unlinked;
    if (unfit) return { unfit };
    if (call.isOnlyForHost) return { notRun: "it is tested only on the host, which can pretend to be any work-item" };
    if (!canRun(answer)) return answer;
    const callee = this.#callee(call);
    if (callee.parameters.some(({ passed }) => /byval|sret/.test(passed)))
      return { notRun: "it passes a value through memory" };
    return { ...answer, notRun: this.#request.isTimed ? untimeable(call, callee, this.#request.dialect) : undefined };
  }

  /** The module for the device, with a kernel for each call. All of the calls must be able to run. */
  text(calls: readonly DeviceCall[]): string {
    const { dialect, constants, isTimed } = this.#request;
    const reached = this.#builtins.reach(calls);
    const kept = this.#text
      .replace(/^(?:@wanted =|target |;|\$.* = comdat ).*\n|,? comdat\b(?:\([^)]*\))?/gm, "")
      .replace(new RegExp(`^(?:declare [^@\\n]*)?${symbol}.*\\n`, "gm"), (line, name: string) =>
        reached.has(name) ? line : "",
      )
      .replace(definition, (whole, before: string, name: string) =>
        reached.has(name)
          ? `define internal ${before.replace(linkage, "")}${whole.slice(`define ${before}`.length)}`
          : "",
      )
      .replace(/^@([\w.$]+) = external (.*?(?:constant|global) i\d+)/gm, (line, name: string, type: string) =>
        Object.hasOwn(constants, name) ? `@${name} = internal ${type} ${constants[name]}` : line,
      );
    const layout = dialect.hasBuiltins ? (/^target datalayout.*/m.exec(this.#text)?.[0] ?? "") : "";
    const declarations = dialect.declarations.filter((line) => !kept.includes(/[@!][\w.]+/.exec(line)![0]));
    const called = calls.map((call) => [call, this.#callee(call)] as const);
    const kernels = isTimed
      ? called.map((each) => `${timedLoopText(...each, dialect)}\n`).join("")
      : kernelsText(called, dialect);
    // Under its own name, a compiler or a driver would put its own builtin in a function's place.
    const names = new Map([...this.#headers.keys()].map((name, index) => [name, `@tested${index}`]));
    return withoutRepeatedDeclarations(
      [layout, `target triple = "${dialect.triple}"`, kept, ...declarations, kernels].join("\n"),
    ).replace(new RegExp(symbol, "g"), (whole, name: string) => names.get(name) ?? whole);
  }

  #callee(call: DeviceCall): Callee {
    const { name, returns, parameters } = this.#builtins.functionOf(call)!;
    const [before, after] = this.#headers.get(name)!;
    const spaces = listIn(after).map((item) => Number(/^ptr addrspace\((\d+)\)/.exec(item)?.[1] ?? 0));
    return {
      name,
      lead: (/\b(?:spir_func|ptx_device) /.exec(before)?.[0] ?? "") + returns.passed,
      returns: returns.type,
      parameters: parameters.map((each, index) => ({
        ...each,
        space: each.type === "ptr" ? spaces[index] : undefined,
      })),
    };
  }
}
