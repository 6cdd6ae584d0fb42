// What every place asks first of a library: the builtins of a group, and how they are called.
import type { Tool } from "../../engine/action.ts";
import { layoutOf } from "../job.ts";
import { isNative, type TestSubject, type Workbench } from "../place.ts";
import { firstResultSlot, type Operand, slotCount } from "../rules/operands.ts";
import type { Signature } from "../rules/signature.ts";
import { irName } from "./ir.ts";
import type { Call, RetargetRequest, Slot } from "./request.ts";

export function callOf(signature: Signature, entry: string): Call {
  const { symbol, passing, returns, memory, rule, parameters } = signature;
  const slots = new Array<Slot | null>(slotCount).fill(null);
  const slotOf = (operand: Operand): Slot => ({ ...layoutOf(operand, signature), role: operand.role });
  signature.arguments.forEach((operand, index) => (slots[index] = slotOf(operand)));
  signature.results.forEach((operand, index) => (slots[firstResultSlot + index] = slotOf(operand)));
  const copiesTo = rule.shape === "copy" ? (parameters[0]!.includes("__local") ? "local" : "global") : undefined;
  const isOnlyForHost = rule.shape === "copy" || rule.shape === "workItem";
  return {
    entry,
    symbol,
    passing,
    slots,
    returns,
    step: memory?.step,
    copiesTo,
    isOnlyForHost,
    isGuessed: rule.spells !== undefined,
  };
}

/** What a step needs to know of the library, whichever builtins it is given. */
export function surroundingsOf({
  bitcode,
  constants,
  unlinkable,
  arithmetic,
}: TestSubject): Omit<RetargetRequest, "calls"> {
  const triple = bitcode.file.modules[0]!.triple ?? "";
  return { constants, unlinkable, arithmetic, isNative: isNative(bitcode.file), isForHsa: triple.includes("-amdhsa") };
}

/** Gives the staged path of a module with these builtins and all that they use. */
export function addLinked(
  bench: Workbench,
  link: Tool,
  subject: TestSubject,
  name: string,
  folder: string,
  calls: readonly Call[],
): string {
  const linked = `out/${folder}/linked.bc`;
  const names = [...new Set(calls.map(({ symbol }) => `@${irName(symbol)}`))];
  // llvm-link brings what is used, whatever type the user thinks it has.
  const uses = `@wanted = global [${names.length} x ptr] [${names.map((each) => `ptr ${each}`).join(", ")}]`;
  const wanted = bench.text(
    `${folder}/wanted.ll`,
    [uses, ...names.map((each) => `declare void ${each}()`), ""].join("\n"),
  );
  const libraries = [subject.bitcode.path, ...subject.others];
  // llvm-link looks at each file once, and the libraries may need each other.
  const searched = libraries.length > 1 ? [...libraries, ...libraries] : libraries;
  bench.add({
    kind: "link",
    subject: name,
    tool: link,
    cost: 0.1,
    args: ["--suppress-warnings", wanted, "--only-needed", ...searched, "-o", linked],
    inputs: [wanted, ...libraries],
    outputs: [linked],
  });
  return linked;
}
