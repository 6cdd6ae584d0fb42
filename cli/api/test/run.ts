import { InputError } from "../../support/errors.ts";
import type { RunResult } from "../../values/report/results.ts";
import { validOptions } from "../option-schemas.ts";
import { runCalls, type RunOptions } from "./test-values.ts";

export async function run(calls: readonly string[], options: RunOptions = {}): Promise<RunResult> {
  if (!Array.isArray(calls) || calls.length === 0 || calls.some((call) => typeof call !== "string"))
    throw new InputError("name at least one call, such as 'erfc(7.99f)'");
  return runCalls(calls, await validOptions("run", options));
}
