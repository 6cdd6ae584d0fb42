// Makes a module for a device out of some of a library's builtins, and tells whose work each of them does.
import { demangle, familyOf } from "../../formats/demangle.ts";
import { irName, type IrSymbol, listIn, readIr } from "../ir/ir.ts";
import type { Runnability } from "../ir/request.ts";
import { Retargeter } from "../ir/retarget.ts";
import { type Supply, supplyFor } from "../ir/supplies.ts";
import { type Callee, kernelsText } from "./kernels.ts";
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
  } else if (name.startsWith("llvm.") || name === "__nvvm_reflect") return { text: "", isExact: true };
  else if (linked && name.startsWith(linked)) return { text: "", shown: name, isExact: false };
  const advice = name.startsWith("__nv_") ? "; set CUDA_PATH to a toolkit that has libdevice" : "";
  return { lacking: `it imports ${demangle(name)}, which the device cannot supply${advice}` };
}

export class DeviceModule {
  readonly #text: string;
  readonly #request: DeviceRequest;
  readonly #retargeter: Retargeter;
  /** By name: what stands before and after it in a function's first line. */
  readonly #headers = new Map<string, readonly [string, string]>();

  constructor(text: string, request: DeviceRequest) {
    this.#text = text;
    this.#request = request;
    this.#retargeter = new Retargeter(readIr(text), request, (name, own) => supplyOnDevice(name, own, request));
    for (const [, before, name, after] of text.matchAll(definition)) this.#headers.set(name!, [before!, after!]);
  }

  answer(call: DeviceCall): Runnability {
    const answer = this.#retargeter.answer(call);
    const isIndirect =
      answer.notRun === undefined && this.#callee(call).parameters.some(({ passed }) => /byval|sret/.test(passed));
    return isIndirect ? { notRun: "it passes a value through memory" } : answer;
  }

  /** The module for the device, with a kernel for each call. All of the calls must be able to run. */
  text(calls: readonly DeviceCall[]): string {
    const { dialect, constants } = this.#request;
    const reached = this.#retargeter.reach(calls.map((call) => irName(call.symbol)));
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
    const kernels = kernelsText(
      calls.map((call) => [call, this.#callee(call)]),
      dialect,
    );
    // Under its own name, a compiler or a driver would put its own builtin in a function's place.
    const names = new Map([...this.#headers.keys()].map((name, index) => [name, `@tested${index}`]));
    return [layout, `target triple = "${dialect.triple}"`, kept, ...declarations, kernels]
      .join("\n")
      .replace(new RegExp(symbol, "g"), (whole, name: string) => names.get(name) ?? whole);
  }

  #callee(call: DeviceCall): Callee {
    const { name, returns, parameters } = this.#retargeter.functionOf(call)!;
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
