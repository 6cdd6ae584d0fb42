import type { Command } from "commander";
import { doctor, type DoctorOptions, type DoctorReport } from "../index.ts";
import { table } from "../progress/table.ts";
import { shellLine } from "../support/shell-quote.ts";
import { addFlags, messagePrinter, printJson, sourceHelp } from "./options.ts";

const examples = `
Example:
  clcforge doctor path/to/libclc -t spirv64 --install`;

function describe(report: DoctorReport): string {
  const { project, release, found, toolchain, targets, values, commands, unavailable } = report;
  const sections = [
    `Project: ${project}${release ? ` (libclc ${release})` : ""}\n`,
    `Found:\n${
      table(
        found.map(({ tool, major, path }) => [tool, String(major), path]),
        "  ",
      ) || "  no LLVM\n"
    }`,
    `A build would use: ${toolchain ? `LLVM ${toolchain.version} (${toolchain.clang})` : "nothing"}\n`,
    `Targets:\n${table(
      targets.map(({ name, problems }) => [name, problems.join("; ") || "ready"]),
      "  ",
    )}`,
    `Value tests: ${values.problems.join("; ") || "ready"}\n`,
    `Devices:\n${
      table(
        report.devices.map(({ on, number, name }) => [`--on ${on} --device ${number}`, name]),
        "  ",
      ) || "  none\n"
    }`,
  ];
  if (commands.length > 0)
    sections.push(
      `To get the rest, run this command again with --install, or:\n${table(
        commands.map((command) => [shellLine(command)]),
        "  ",
      )}`,
    );
  if (unavailable.length > 0) {
    sections.push(
      `Not in apt's lists: ${unavailable.join(", ")}.\nRefresh them, install a conda client such as micromamba, or name your own build with --llvm or --llvm-spirv.\n`,
    );
  }
  return sections.join("\n");
}

export function addDoctor(program: Command, signal: AbortSignal): void {
  const command = program
    .command("doctor")
    .description("show the tools found, the targets that they can build, and how to get the rest")
    .argument("[source]", sourceHelp);
  const parsed = addFlags<DoctorOptions>(command, "doctor");
  command.addHelpText("after", examples).action(async (source: string | undefined) => {
    const { options, flags } = parsed();
    const report = await doctor({ ...options, source, signal, onEvent: messagePrinter() });
    if (flags.json) printJson(report);
    else process.stdout.write(describe(report));
    if (report.targets.some(({ problems }) => problems.length > 0)) process.exitCode = 2;
  });
}
