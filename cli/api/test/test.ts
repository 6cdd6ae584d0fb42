import { htmlReport } from "../../values/report/html-report.ts";
import { junitReport } from "../../values/report/junit-report.ts";
import type { TestResult } from "../../values/report/results.ts";
import { validOptions } from "../option-schemas.ts";
import type { TestOptions } from "./options.ts";
import { clearReports, watchInputs, writeReports } from "./reports.ts";
import { testValues } from "./test-values.ts";

export async function test(given: TestOptions = {}): Promise<TestResult> {
  await clearReports({ ...given });
  const options = await validOptions("test", given);
  watchInputs(options);
  const { result, summary } = await testValues(options);
  await writeReports(options, {
    junit: () => junitReport(result),
    report: () => htmlReport(result),
    markdown: () => summary,
  });
  return result;
}
