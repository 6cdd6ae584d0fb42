// Control constants, as a module of their own. They are generated as IR: written in C, they would be folded away.
import type { Settings } from "../project/schema.ts";
import { InputError } from "../support/errors.ts";
import { suggestion } from "../support/suggest.ts";
import { clangActions } from "./clang-action.ts";
import type { LibraryContext } from "./context.ts";
import type { PlannedObject } from "./objects.ts";

type Constant = NonNullable<Settings["constants"]>[string];

function definition(name: string, { type, addressSpace = 0, value, table }: Constant): string {
  if (!/^[A-Za-z_$.][\w$.]*$/.test(name)) throw new InputError(`'${name}' cannot name a constant`);
  if (type === undefined || value === undefined)
    throw new InputError(`the constant '${name}' needs a "type" and a "value"`);
  const number = String(table && Object.hasOwn(table, value) ? table[value] : value);
  if (!/^-?\d+$/.test(number)) {
    throw new InputError(
      `the constant '${name}' cannot be '${value}'${table ? suggestion(String(value), Object.keys(table)) : "; expected an integer"}`,
    );
  }
  const bits = BigInt(type.slice(1));
  if (BigInt(number) >= 2n ** bits || BigInt(number) < -(2n ** (bits - 1n))) {
    throw new InputError(`the constant '${name}' is an ${type}, which cannot hold ${number}`);
  }
  const alignment = Math.ceil(Number(bits) / 8);
  return `@${name} = linkonce_odr protected local_unnamed_addr addrspace(${addressSpace}) constant ${type} ${number}, align ${alignment}\n`;
}

export async function planConstants(context: LibraryContext): Promise<PlannedObject[]> {
  const constants = Object.entries(context.library.settings.constants ?? {});
  if (constants.length === 0) return [];
  const source = context.graph.text(
    "constants.ll",
    constants.map(([name, constant]) => definition(name, constant)).join(""),
  );
  // Through clang, which adds the triple's data layout; with its passes on, it would drop the unused definitions.
  const args = [
    "-c",
    "-emit-llvm",
    "-nostdlib",
    "-Wno-override-module",
    "-Wno-unused-command-line-argument",
    "-Xclang",
    "-disable-llvm-passes",
  ];
  const compile = await clangActions(context, { args, inputs: [] }, "ir", false);
  return [
    { source, object: context.graph.add(compile({ source, output: `${context.folder}/constants.bc`, cost: 0.05 })) },
  ];
}
