import type { Command } from "commander";
import { defaults, type Verification, verify } from "../index.ts";
import { apiOptions, type Flags, printJson, repeated, withPlanning } from "./options.ts";

const examples = `
Examples:
  clcforge verify path/to/libclc -t spirv64
  clcforge verify path/to/libclc -o /usr/lib/clc
  clcforge verify /usr/lib/clc/spirv64-mesa3d-.spv --layout mesa`;

function print({ libraries }: Verification): void {
  for (const { path, lines, warningLines, notes } of libraries) {
    process.stdout.write(`${lines.length > 0 ? lines.join("\n") : `'${path}': ok`}\n`);
    for (const line of warningLines) process.stderr.write(`clcforge: warning: ${line}\n`);
    for (const note of notes) process.stderr.write(`clcforge: '${path}': ${note}\n`);
  }
}

export function addVerify(program: Command, signal: AbortSignal): void {
  withPlanning(program.command("verify"), "a source tree, whose libraries lie in -o; or one .bc, .spv or .a file")
    .description("check built libraries against what their targets promise")
    .option("-o, --output <dir>", `the folder that holds the libraries (default: ${defaults.outputDir})`)
    .option("--layout <name>", "for a file: the consumer that it must fit, as 'install' names it", repeated)
    .addHelpText("after", examples)
    .action(async (source: string | undefined, { layout, ...flags }: Flags & { layout?: string[] }) => {
      const result = await verify({ ...apiOptions(source, flags, signal), layouts: layout });
      if (flags.json) printJson(result);
      else print(result);
      if (!result.ok) process.exitCode = 1;
    });
}
