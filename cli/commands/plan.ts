import { type Command, Option } from "commander";
import { defaults, plan, type PlanFormat } from "../index.ts";
import { apiOptions, type Flags, withPlanning } from "./options.ts";

const formats: PlanFormat[] = ["json", "ninja", "compile-commands"];

const examples = `
The commands run in the output folder, where the plan is saved too. With -o, its path is printed in place of its text.

Examples:
  clcforge plan path/to/libclc -t clspv --format ninja -o out && ninja -C out
  clcforge plan path/to/libclc -t amdgcn --format compile-commands > compile_commands.json`;

export function addPlan(program: Command, signal: AbortSignal): void {
  withPlanning(program.command("plan"))
    .description("export a build's commands, and run none of them")
    .addOption(new Option("--format <format>", "what to write").choices(formats).default("json").conflicts("json"))
    .option("-o, --output <dir>", `the folder in which the commands run (default: ${defaults.outputDir})`)
    .option("--no-verify", "leave out the checks")
    .addHelpText("after", examples)
    .action(async (source: string | undefined, { format, ...flags }: Flags & { format: PlanFormat }) => {
      const { path, text } = await plan({ ...apiOptions(source, flags, signal), format });
      process.stdout.write(flags.output === undefined || flags.json ? text : `${path}\n`);
    });
}
