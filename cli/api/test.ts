import { resolve } from "node:path";
import { roundOf } from "../builder/round.ts";
import { type TestOptions as Testing, testValues } from "../builder/test-values.ts";
import { FileView } from "../disk/file-view.ts";
import { clearNamedOutput, writeNamedOutput } from "../disk/named-output.ts";
import { statOrNothing } from "../disk/stamp.ts";
import { errorMessage, InputError } from "../support/errors.ts";
import { htmlReport } from "../values/html-report.ts";
import { junitReport } from "../values/junit-report.ts";
import type { TestResult } from "../values/results.ts";
import { validOptions } from "./option-schemas.ts";

export interface TestOptions extends Testing {
  /** Files to write: JUnit's XML, and a page with tables and plots. */
  readonly junit?: string;
  readonly report?: string;
}

export async function test(given: TestOptions = {}): Promise<TestResult> {
  const { junit, report, ...options } = validOptions("test", given);
  const reports = [
    { option: "--junit", path: junit, text: junitReport },
    { option: "--report", path: report, text: htmlReport },
  ].flatMap(({ path, ...rest }) => (path === undefined ? [] : { path, ...rest }));
  const inputs = [options.source, options.against, options.baseline, options.results, options.config].flatMap(
    (path) => path ?? [],
  );
  const view = new FileView();
  for (const { option, path } of reports) {
    const isInput =
      view.isFile(path) && inputs.some((input) => view.isFile(input) && view.identity(input) === view.identity(path));
    if (isInput || statOrNothing(resolve(path))?.isDirectory())
      throw new InputError(`${option}: '${path}' is ${isInput ? "an input" : "a folder"}; name another file`);
  }
  const withEachReport = async (work: (path: string, text: typeof junitReport) => unknown): Promise<void> => {
    for (const { option, path, text } of reports) {
      try {
        await work(resolve(path), text);
      } catch (error) {
        throw new InputError(`${option}: cannot write '${path}' (${errorMessage(error)}); name another file`);
      }
    }
  };
  await withEachReport(clearNamedOutput);
  // A source's files are followed by its build.
  const named = new FileView();
  for (const path of inputs) named.stamp(resolve(path));
  roundOf(options.signal)?.follow(named, () => () => false);
  const result = await testValues(options);
  await withEachReport((path, text) => writeNamedOutput(path, text(result)));
  return result;
}
