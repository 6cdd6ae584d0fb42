// A command that a description spells out: a generator, a rule for a file type, or a step after the link.
import type { Action, Tool } from "../engine/action.ts";
import type { Command } from "../project/schema.ts";
import { InputError } from "../support/errors.ts";
import { isLlvmTool } from "../toolchain/toolchain.ts";
import { type Arguments, expandArguments } from "./arguments.ts";
import { fixedClock } from "./clock.ts";
import { readsOf } from "./command-reads.ts";
import type { LibraryContext } from "./context.ts";
import { pythonReads } from "./python-reads.ts";

export interface CommandUse {
  readonly kind: Action["kind"];
  readonly subject: string;
  readonly input?: string;
  /** Given the arguments with a stand-in for the output, so that equal commands can share theirs. */
  readonly output: (identity: unknown) => string;
  readonly cost: number;
}

/** Whether a command's first word is a tool to look for, rather than a program that the project holds. */
export function namesTool(program: string): boolean {
  return !/[/{]/.test(program);
}

async function toolOf(context: LibraryContext, program: string): Promise<Tool> {
  if (namesTool(program)) return context.toolchain.tool(program);
  const staged = context.tree.staged(program);
  if (!context.tree.isFile(staged)) throw new InputError(`no program '${context.tree.real(staged)}'`);
  const { view } = context.tree;
  // It is never started to be probed: planning runs nothing of the tree's.
  return { name: staged, command: [context.tree.real(staged)], fingerprint: view.digest(context.tree.real(staged)) };
}

export async function planCommand(context: LibraryContext, command: Command, use: CommandUse): Promise<string> {
  const [program, ...words] = command.run as [string, ...string[]];
  const mentions = (reference: string): boolean => words.some((word) => word.includes(`{${reference}}`));
  if (!command.stdout && !mentions("output")) {
    throw new InputError(`the command '${program}' writes nowhere; give it {output}, or set "stdout": true`);
  }
  if (command.includes === "make" && !mentions("depfile")) {
    throw new InputError(`the command '${program}' has "includes": "make", so it needs {depfile} among its arguments`);
  }
  const expand = async (output: string): Promise<Arguments & { env: Record<string, string> }> => {
    const local = { input: use.input, output, depfile: command.includes && `${output}.d` };
    const [names, values] = [Object.keys(command.env ?? {}), Object.values(command.env ?? {})];
    const { args, inputs } = await expandArguments(context, [...words, ...values], local);
    const env = Object.fromEntries(names.map((name, index) => [name, args[words.length + index]!]));
    return { args: args.slice(0, words.length), inputs, env };
  };
  const declared = (command.inputs ?? []).flatMap((glob) => {
    const files = context.tree.glob(context.tree.staged(glob));
    if (files.length === 0) throw new InputError(`the input '${glob}' of the command '${program}' matches no file`);
    return files;
  });
  const output = use.output([command, await expand("")]);
  const { args, inputs, env } = await expand(output);
  const reads = await readsOf(context, command, { args, env, output, inputs: [use.input ?? [], inputs].flat() });
  const python =
    context.probed && !reads.report ? pythonReads(context, [program, ...args], env, `${output}.d`) : undefined;
  const report = python ? { format: "make" as const, args: [] } : reads.report;
  // Of LLVM's tools only clang reads the clock, and a compile that does so is seen to, and never cached.
  const isClockSeen = program === "clang" && report !== undefined;
  const keyedEnv = {
    ...((program === "clang" || !isLlvmTool(program)) && !isClockSeen && fixedClock()),
    ...env,
    ...python?.env,
  };
  return context.graph.add({
    kind: use.kind,
    subject: use.subject,
    library: context.library.name,
    tool: await toolOf(context, program),
    args: report?.format === "m4" ? [...report.args, ...args] : [...args, ...(report?.args ?? [])],
    env: Object.keys(keyedEnv).length > 0 ? keyedEnv : undefined,
    unkeyedEnv: isClockSeen ? fixedClock() : undefined,
    uncacheable: reads.uncacheable,
    inputs: [...new Set([use.input ?? [], inputs, declared, reads.files, python?.files ?? []].flat())],
    outputs: [output],
    stdout: command.stdout ? output : undefined,
    includes: report && {
      depfile: `${output}.d`,
      format: report.format,
      source: use.input,
      searchPath: reads.searchPath,
    },
    portable: isLlvmTool(program),
    cost: use.cost,
  });
}
