import { resolve } from "node:path";
import { roundOf } from "../../builder/watch/round.ts";
import { FileView } from "../../disk/file-view.ts";
import { clearNamedOutput, writeNamedOutput } from "../../disk/named-output.ts";
import { statOrNothing } from "../../disk/stamp.ts";
import { errorMessage, InputError } from "../../support/errors.ts";
import { htmlReport } from "../../values/report/html-report.ts";
import { junitReport } from "../../values/report/junit-report.ts";
import type { TestResult } from "../../values/report/results.ts";
import { validOptions } from "../option-schemas.ts";
import { type TestOptions, testValues } from "./test-values.ts";

const reportKinds = [
  { key: "junit", text: junitReport },
  { key: "report", text: htmlReport },
] as const;

/** The files that the options name for reading. */
function inputsOf({ source, against, baseline, results, config }: TestOptions): string[] {
  return [source, against, baseline, results, config].filter((path) => typeof path === "string");
}

async function writing(key: string, path: string, write: (path: string) => unknown): Promise<void> {
  try {
    await write(resolve(path));
  } catch (error) {
    throw new InputError(`--${key}: cannot write '${path}' (${errorMessage(error)}); name another file`);
  }
}

/** Runs before the options are checked, so that no failure leaves an earlier report to be taken for this run's. */
async function clearReports(options: TestOptions): Promise<void> {
  const view = new FileView();
  const inputs = inputsOf(options).flatMap((path) => (view.isFile(path) ? view.identity(path) : []));
  const refusals: string[] = [];
  for (const { key } of reportKinds) {
    const path = options[key];
    if (typeof path !== "string") continue;
    if (view.isFile(path) && inputs.includes(view.identity(path))) refusals.push(`--${key}: '${path}' is an input`);
    else if (statOrNothing(resolve(path))?.isDirectory()) refusals.push(`--${key}: '${path}' is a folder`);
    else await writing(key, path, clearNamedOutput);
  }
  if (refusals.length > 0) throw new InputError(`${refusals[0]}; name another file`);
}

export async function test(given: TestOptions = {}): Promise<TestResult> {
  await clearReports({ ...given });
  const { junit, report, ...options } = await validOptions("test", given);
  // A source's files are followed by its build.
  const named = new FileView();
  for (const path of inputsOf(options)) named.stamp(resolve(path));
  roundOf(options.signal)?.follow(named, () => () => false);
  const result = await testValues(options);
  for (const { key, text } of reportKinds) {
    const path = { junit, report }[key];
    if (path !== undefined) await writing(key, path, (real) => writeNamedOutput(real, text(result)));
  }
  return result;
}
