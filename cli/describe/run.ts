// One program's run, as CMake's graph and clcforge's plan both give it. Its paths begin with src/ or out/.
import { posix } from "node:path";
import { parseResponseFile } from "../formats/response-file.ts";
import type { Sketch } from "../plan/sketch.ts";
import { InputError } from "../support/errors.ts";
import { shellLine } from "../support/shell-quote.ts";
import { stepToolName } from "../toolchain/toolchain.ts";

export interface ToolRun {
  readonly tool: string;
  readonly args: readonly string[];
  readonly output: string;
  readonly stdout?: boolean;
  readonly env?: Readonly<Record<string, string>>;
  /** The files that it is said to depend on. */
  readonly inputs: readonly string[];
}

/** By output. */
export type ToolRuns = ReadonlyMap<string, ToolRun>;

/** Upstream's prepare_builtins, and clcforge's step in its place. Its one argument is its input. */
export const linkonceTool = "linkonce";
/** Its one argument is its input. */
export const copyTool = "cp";

const longestShown = 1000;

export function cannotExpress(command: string | ToolRun, reason: string): InputError {
  const line = typeof command === "string" ? command : shellLine([command.tool, ...command.args]);
  const shown = line.length > longestShown ? `${line.slice(0, longestShown)} ...` : line;
  return new InputError(
    `this tree's CMake has a command that no description can express, since ${reason}:\n  ${shown}\nChange the command, or describe the tree by hand and pass --config`,
  );
}

/** The name that a description gives to a generated file. */
export function generatedName(path: string): string {
  return posix.normalize(path).replace(/^out\/(\.generated\/\w+\/)?/, "");
}

export function runsOfSketch({ graph }: Sketch): ToolRuns {
  const expanded = (arg: string): string | string[] =>
    arg.startsWith("@text/") ? parseResponseFile(graph.texts.get(arg.slice(1))!) : arg;
  return new Map(
    Array.from(graph.producers, ([output, { tool, args, inputs, stdout, env = {} }]): [string, ToolRun] => {
      if (tool.name === stepToolName) return [output, { tool: linkonceTool, args: [inputs[0]!], output, inputs }];
      const own = Object.entries(env).filter(([name]) => name !== "SOURCE_DATE_EPOCH");
      const run = { tool: tool.name, args: args.flatMap(expanded), output, inputs, stdout: stdout !== undefined };
      return [output, { ...run, env: Object.fromEntries(own) }];
    }),
  );
}
