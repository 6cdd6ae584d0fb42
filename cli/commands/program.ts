// The `clcforge` command with its subcommands, as commander holds them.
import { readFileSync } from "node:fs";
import { Command } from "commander";
import { packageRoot } from "../support/package-root.ts";
import { addBench } from "./bench.ts";
import { addBuild } from "./build.ts";
import { addCache } from "./cache.ts";
import { addDescribe } from "./describe.ts";
import { addDiff } from "./diff.ts";
import { addDoctor } from "./doctor.ts";
import { addGenerate } from "./generate.ts";
import { addInit } from "./init.ts";
import { addInspect } from "./inspect.ts";
import { addInstall } from "./install.ts";
import { addLink } from "./link.ts";
import { addPlan } from "./plan.ts";
import { addRun } from "./run.ts";
import { addShow } from "./show.ts";
import { addTargets } from "./targets.ts";
import { addTest } from "./test.ts";
import { addVerify } from "./verify.ts";

const commands = [
  addBuild,
  addInstall,
  addTargets,
  addDescribe,
  addPlan,
  addVerify,
  addTest,
  addRun,
  addBench,
  addInspect,
  addShow,
  addDiff,
  addLink,
  addDoctor,
  addCache,
  addInit,
  addGenerate,
];

const examples = `
Examples:
  clcforge install --bundled --prefix /usr/local --layout mesa
  clcforge build path/to/libclc -t clspv -t spirv
  clcforge test --help`;

export function makeProgram(signal: AbortSignal): Command {
  const { version } = JSON.parse(readFileSync(`${packageRoot}/package.json`, "utf8")) as { version: string };
  const program = new Command("clcforge")
    .description("Build, test and install OpenCL builtin libraries: libclc, or the bundled one.")
    .version(version)
    .configureOutput({ outputError: (text, write) => write(`clcforge: ${text}`) })
    .addHelpText("after", examples)
    .exitOverride();
  for (const add of commands) add(program, signal);
  return program;
}
