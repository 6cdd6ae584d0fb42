// The files that `test` and `bench` write beside their result.
import { resolve } from "node:path";
import { roundOf } from "../../builder/watch/round.ts";
import { FileView } from "../../disk/file-view.ts";
import { clearNamedOutput, writeNamedOutput } from "../../disk/named-output.ts";
import { statOrNothing } from "../../disk/stamp.ts";
import { errorMessage, InputError } from "../../support/errors.ts";
import type { TestOptions } from "./options.ts";

const reportKeys = ["junit", "report", "markdown"] as const;

/** The files that the options name for reading. */
function inputsOf({ source, against, baseline, results, config, with: others }: TestOptions): string[] {
  return [source, against, baseline, results, config, others].flat().filter((path) => typeof path === "string");
}

async function writing(key: string, path: string, write: (path: string) => unknown): Promise<void> {
  try {
    await write(resolve(path));
  } catch (error) {
    throw new InputError(`--${key}: cannot write '${path}' (${errorMessage(error)}); name another file`);
  }
}

/** Runs before the options are checked, so that no failure leaves an earlier report to be taken for this run's. */
export async function clearReports(options: TestOptions): Promise<void> {
  const view = new FileView();
  const inputs = inputsOf(options).flatMap((path) => (view.isFile(path) ? view.identity(path) : []));
  const refusals: string[] = [];
  for (const key of reportKeys) {
    const path = options[key];
    if (typeof path !== "string") continue;
    if (view.isFile(path) && inputs.includes(view.identity(path))) refusals.push(`--${key}: '${path}' is an input`);
    else if (statOrNothing(resolve(path))?.isDirectory()) refusals.push(`--${key}: '${path}' is a folder`);
    else await writing(key, path, clearNamedOutput);
  }
  if (refusals.length > 0) throw new InputError(`${refusals[0]}; name another file`);
  if (options.markdown !== undefined && options.against === undefined)
    throw new InputError("--markdown sums up what differs from another library; name that with --against");
}

/** A source's files are followed by its build. */
export function watchInputs(options: TestOptions): void {
  const named = new FileView();
  for (const path of inputsOf(options)) named.stamp(resolve(path));
  roundOf(options.signal)?.follow(named, () => () => false);
}

export async function writeReports(
  options: TestOptions,
  texts: Partial<Record<(typeof reportKeys)[number], () => string>>,
): Promise<void> {
  for (const key of reportKeys) {
    const [path, text] = [options[key], texts[key]];
    if (path !== undefined && text) await writing(key, path, (real) => writeNamedOutput(real, text()));
  }
}
