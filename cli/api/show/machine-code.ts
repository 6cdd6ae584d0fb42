// One function of a bitcode library as the assembly that llc makes of it. What it calls stays a call.
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { inTemporaryFolder } from "../../disk/temporary.ts";
import { demangle } from "../../formats/demangle.ts";
import type { Found } from "../../inspect/find-symbols.ts";
import { BuildError, InputError } from "../../support/errors.ts";
import { runProgram } from "../../support/run-program.ts";
import type { ToolFinder } from "../../toolchain/reading.ts";

export const hasMachineCode = (triple: string | undefined): boolean =>
  triple !== undefined && !triple.startsWith("spir");

export async function machineCode(
  { module, symbol, name }: Found,
  find: ToolFinder,
  { cpu, signal }: { cpu?: string; signal?: AbortSignal },
): Promise<string> {
  const subject = `'${demangle(name)}'`;
  if (symbol.kind !== "function" || symbol.name === "")
    throw new InputError(`${subject} is no named function; leave out --asm`);
  if (!hasMachineCode(module.triple))
    throw new InputError(
      `only a driver makes machine code of ${module.triple ?? "SPIR-V"}; leave out --asm, or take a library for a processor`,
    );
  return inTemporaryFolder(async (cwd) => {
    const run = async (tool: string, args: readonly string[]): Promise<string> => {
      const command = [await find(tool), ...args, "-o", "result"];
      const { failure, output } = await runProgram({ command, cwd, signal, limits: { seconds: Infinity } });
      if (cpu !== undefined && output.includes(`'${cpu}' is not a recognized processor`))
        throw new InputError(
          `--cpu: ${module.triple} has no '${cpu}'; '${command[0]} -mtriple=${module.triple} -mcpu=help' lists its processors`,
        );
      const advice = tool === "llc" && cpu === undefined ? "; it may need a processor, which --cpu names" : "";
      if (failure)
        throw new BuildError(
          `${tool} ${failure} on ${subject}${advice}:\n${output.split("\n").slice(0, 5).join("\n").trimEnd()}`,
        );
      return readFile(join(cwd, "result"), "utf8");
    };
    await writeFile(join(cwd, "library.bc"), module.bytes);
    // NVIDIA's back end must see the string that __nvvm_reflect is asked.
    const ir = await run("llvm-extract", ["-S", "--keep-const-init", `--func=${name}`, "library.bc"]);
    // The processor that the function names for itself, and its features, would beat -mcpu.
    await writeFile(
      join(cwd, "function.ll"),
      cpu === undefined
        ? ir
        : ir.replace(/"target-(cpu|features)"="[^"]*"/g, "").replace(/(?<=^attributes #\d+ = \{) +(?=\})/gm, ' "" '),
    );
    const text = await run("llc", [...(cpu === undefined ? [] : [`-mcpu=${cpu}`]), "function.ll"]);
    // With the comments that follow it, where AMD's back end counts registers.
    const own =
      /^.*-- Begin function [^]*?-- End function.*\n(?:(?:\t\.(?:set|section\t\.AMDGPU\.csdata)|;).*\n)*/m.exec(
        text,
      )?.[0] ?? text;
    return own.replace(/^\t\.(?:set|section\t\.AMDGPU\.csdata)\b.*\n/gm, "").trimEnd();
  });
}
