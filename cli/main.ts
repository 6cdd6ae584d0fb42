// The `clcforge` command: its subcommands, signals and exit status.
import { readFileSync } from "node:fs";
import { Command, CommanderError } from "commander";
import { addBench } from "./commands/bench.ts";
import { addBuild } from "./commands/build.ts";
import { addCache } from "./commands/cache.ts";
import { addDescribe } from "./commands/describe.ts";
import { addDiff } from "./commands/diff.ts";
import { addDoctor } from "./commands/doctor.ts";
import { keepHeapSmall } from "./commands/heap.ts";
import { addInit } from "./commands/init.ts";
import { addInspect } from "./commands/inspect.ts";
import { addInstall } from "./commands/install.ts";
import { addLink } from "./commands/link.ts";
import { addPlan } from "./commands/plan.ts";
import { addRun } from "./commands/run.ts";
import { addShow } from "./commands/show.ts";
import { addTargets } from "./commands/targets.ts";
import { addTest } from "./commands/test.ts";
import { addVerify } from "./commands/verify.ts";
import { ClcforgeError, errorCode, errorMessage, InterruptedError } from "./support/errors.ts";
import { packageRoot } from "./support/package-root.ts";

keepHeapSmall();

const interruption = new AbortController();
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => interruption.abort());
for (const stream of [process.stdout, process.stderr]) {
  stream.on("error", (error) => {
    // A reader that has left, such as `head`, is no reason to fail or to abandon running tools.
    if (errorCode(error) === "EPIPE") return;
    process.exitCode ||= 1;
    if (stream === process.stdout)
      process.stderr.write(`clcforge: cannot write to standard output (${errorMessage(error)}); send it elsewhere\n`);
  });
}

const { version } = JSON.parse(readFileSync(`${packageRoot}/package.json`, "utf8")) as { version: string };
const program = new Command("clcforge")
  .description("Build libclc and other OpenCL builtin libraries.")
  .version(version)
  .configureOutput({ outputError: (text, write) => write(`clcforge: ${text}`) })
  .addHelpText("after", "\nExamples:\n  clcforge build path/to/libclc -t clspv -t spirv\n  clcforge install --help")
  .exitOverride();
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
];
for (const add of commands) add(program, interruption.signal);

function exitStatusOf(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
  const cause = interruption.signal.aborted ? new InterruptedError() : error;
  const isExpected = cause instanceof ClcforgeError || (cause instanceof Error && "syscall" in cause);
  const text = isExpected
    ? errorMessage(cause)
    : `internal error; please report it: ${cause instanceof Error ? cause.stack : String(cause)}`;
  process.stderr.write(`clcforge: ${text}\n`);
  return cause instanceof ClcforgeError ? cause.exitCode : 1;
}

try {
  // The hidden subcommand that exported plans call.
  if (process.argv[2] === "step") {
    process.argv.splice(2, 1);
    await import(`${packageRoot}/dist/step.js`);
  } else await program.parseAsync();
} catch (error) {
  process.exitCode = exitStatusOf(error);
}
