// What `test` and `run` share.
import { type Command, Option } from "commander";
import type { BuildEvent } from "../index.ts";
import { type Reporter, reporterFor } from "../progress/reporter.ts";
import { type Flags, parseCount, withCommon, withProject, withResult, withTools } from "./options.ts";

export function withValues(command: Command): Command {
  return withCommon(withTools(withResult(withProject(command))))
    .option("-j, --jobs <n>", "how many tools run at once (default: the usable cores)", parseCount)
    .option("-v, --verbose", "show each command")
    .option("--incremental", "build a source in cached pieces")
    .option("--time-limit <seconds>", "each tool's time", parseCount)
    .optionsGroup("The values:")
    .addOption(
      new Option("--on <place>", "where the builtins run (default: host)").choices(["host", "cuda", "opencl", "mesa"]),
    )
    .option("--device <name>", "a device's number or a part of its name, as 'doctor' lists them")
    .addOption(
      new Option("--subnormals <rule>", "whether float subnormals may be flushed (default: flush)").choices([
        "flush",
        "keep",
      ]),
    );
}

/** The build and each library's tests are planned one after another, and each gets a reporter of its own. */
export async function withStagedProgress<T>(
  flags: Flags,
  work: (onEvent: (event: BuildEvent) => void) => Promise<T>,
): Promise<T> {
  let reporter: Reporter = reporterFor(flags);
  let turn = Promise.resolve();
  const show = async (event: BuildEvent): Promise<void> => {
    if (event.type === "planned") {
      await reporter.finish();
      reporter = reporterFor(flags);
    }
    reporter.report(event);
  };
  try {
    return await work((event) => void (turn = turn.then(() => show(event))));
  } finally {
    await turn;
    await reporter.finish();
  }
}
