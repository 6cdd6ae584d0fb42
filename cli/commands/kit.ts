// What `test --kit` and `bench --kit` share.
import { InputError, type KitOptions, type KitResult, type TestOptions } from "../index.ts";
import { sizeText } from "../support/size.ts";
import { printJson } from "./options.ts";

export function deviceKindOf({ on = "host" }: Pick<TestOptions, "on">): KitOptions["on"] {
  if (on === "host") throw new InputError("a kit is for a device; add --on cuda, --on opencl or --on mesa");
  return on;
}

/** `then` says what to do with the results. */
export function printKit(result: KitResult, asJson: boolean | undefined, then: string): void {
  if (asJson) return printJson(result);
  process.stdout.write(
    `${result.folder}: a kit of ${sizeText(result.bytes)} that runs ${result.signatures} of ${result.signatures + result.notRun} signatures\n` +
      `Copy it to the machine with the device and run './run RESULTS' there. Then ${then}.\n`,
  );
}
