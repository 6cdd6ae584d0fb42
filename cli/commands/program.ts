// The `clcforge` command with its subcommands, as commander holds them.
import { readFileSync } from "node:fs";
import { Command } from "commander";
import { packageRoot } from "../support/package-root.ts";

type AddCommand = (program: Command, signal: AbortSignal) => void;

const commands: Record<string, () => Promise<AddCommand>> = {
  build: async () => (await import("./build.ts")).addBuild,
  install: async () => (await import("./install.ts")).addInstall,
  targets: async () => (await import("./targets.ts")).addTargets,
  describe: async () => (await import("./describe.ts")).addDescribe,
  plan: async () => (await import("./plan.ts")).addPlan,
  verify: async () => (await import("./verify.ts")).addVerify,
  test: async () => (await import("./test.ts")).addTest,
  run: async () => (await import("./run.ts")).addRun,
  bench: async () => (await import("./bench.ts")).addBench,
  inspect: async () => (await import("./inspect.ts")).addInspect,
  show: async () => (await import("./show.ts")).addShow,
  diff: async () => (await import("./diff.ts")).addDiff,
  link: async () => (await import("./link.ts")).addLink,
  doctor: async () => (await import("./doctor.ts")).addDoctor,
  cache: async () => (await import("./cache.ts")).addCache,
  init: async () => (await import("./init.ts")).addInit,
  generate: async () => (await import("./generate.ts")).addGenerate,
};

const examples = `
Examples:
  clcforge install --bundled --prefix /usr/local --layout mesa
  clcforge build path/to/libclc -t clspv -t spirv
  clcforge test --help`;

/** Loading every command would take a sixth of a build that has nothing to do, so a command that is named is loaded alone. */
export async function makeProgram(named: string | undefined, signal: AbortSignal): Promise<Command> {
  const { version } = JSON.parse(readFileSync(`${packageRoot}/package.json`, "utf8")) as { version: string };
  const program = new Command("clcforge")
    .description("Build, test and install OpenCL builtin libraries: libclc, or the bundled one.")
    .version(version)
    .configureOutput({ outputError: (text, write) => write(`clcforge: ${text}`) })
    .addHelpText("after", examples)
    .exitOverride();
  // `generate` describes all the others.
  const isAlone = named !== undefined && named !== "generate" && Object.hasOwn(commands, named);
  for (const load of isAlone ? [commands[named]!] : Object.values(commands)) (await load())(program, signal);
  return program;
}
