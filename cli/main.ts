// The `clcforge` command: its signals and exit status.
import { CommanderError } from "commander";
import { keepHeapSmall } from "./commands/heap.ts";
import { makeProgram } from "./commands/program.ts";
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
  } else await (await makeProgram(process.argv[2], interruption.signal)).parseAsync();
} catch (error) {
  process.exitCode = exitStatusOf(error);
}
