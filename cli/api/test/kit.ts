// Writes a folder that runs a library's tests on a machine that has only a device's driver.
import { InputError } from "../../support/errors.ts";
import { checkKitFolder, writeKit } from "../../values/device/kit.ts";
import { refusalOf, routes } from "../../values/device/routes.ts";
import { validOptions } from "../option-schemas.ts";
import {
  buildingOnlyChosen,
  chosenOf,
  jobsFor,
  refuseIdlePatterns,
  settingsOf,
  type TestOptions,
} from "./test-values.ts";
import { suited } from "./value-places.ts";
import { withCandidates, withLibrary } from "./value-subjects.ts";

export interface KitOptions extends Omit<
  TestOptions,
  "on" | "device" | "against" | "baseline" | "results" | "junit" | "report"
> {
  readonly on: "cuda" | "opencl" | "mesa";
  /** The folder to write: a new or empty one, or an earlier kit. */
  readonly kit: string;
}

export interface KitResult {
  readonly folder: string;
  readonly library: string;
  readonly bytes: number;
  /** How many signatures it runs, and how many more were chosen but cannot run on a device. */
  readonly signatures: number;
  readonly notRun: number;
}

export async function kit(given: KitOptions): Promise<KitResult> {
  const options = await validOptions("kit", given);
  const { kit: folder } = options;
  const route = routes[options.on];
  const settings = settingsOf(options);
  checkKitFolder(folder);
  return withCandidates(buildingOnlyChosen(options, route.consumer), async (all) => {
    const [candidate, other] = await suited({ refusal: (file) => refusalOf(route, file) }, all, options);
    if (!candidate) throw new InputError(`'${options.source ?? "."}' has no library to test`);
    const { name } = candidate;
    if (other)
      throw new InputError(
        `a kit holds one library, and both '${name}' and '${other.name}' would do; choose with -t, or name a built file`,
      );
    return withLibrary(candidate, route.consumer, options, async ({ bench, subject, functions }) => {
      refuseIdlePatterns(settings.filter, [functions]);
      const jobs = jobsFor(chosenOf(functions, settings.filter).signatures, settings);
      if (jobs.length === 0) throw new InputError(`'${name}' has no pure builtin that has a reference`);
      const written = await writeKit(bench, route, subject, jobs, { folder, name, settings });
      return { folder, library: name, ...written, notRun: jobs.length - written.signatures };
    });
  });
}
