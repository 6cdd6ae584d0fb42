// Writes a folder that runs a library's tests on a machine that has only a device's driver.
import { InputError } from "../../support/errors.ts";
import { checkKitFolder } from "../../values/device/kit-folder.ts";
import { writeKit } from "../../values/device/kit.ts";
import { refusalOf, routes } from "../../values/device/routes.ts";
import { arithmeticsOf, jobsFor } from "../../values/settings.ts";
import { validOptions } from "../option-schemas.ts";
import { withCandidates } from "./candidates.ts";
import { withLibrary } from "./open-library.ts";
import {
  buildingOnlyChosen,
  type ComparingOptions,
  refuseIdlePatterns,
  settingsOf,
  type TestOptions,
} from "./options.ts";
import { onlyOne, suited } from "./value-places.ts";

export interface KitOptions extends Omit<
  TestOptions,
  "on" | "device" | "baseline" | "junit" | "failOn" | "arithmetic" | keyof ComparingOptions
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
  const settings = settingsOf(options, route);
  checkKitFolder(folder);
  return withCandidates(buildingOnlyChosen(options, route.consumer), async (all) => {
    const candidate = onlyOne(
      await suited({ refusal: (file) => refusalOf(route, file) }, all, options),
      options,
      "a kit holds",
    );
    const { name } = candidate;
    return withLibrary(candidate, route.consumer, options, async ({ bench, subject, functions }) => {
      refuseIdlePatterns(settings.filter, [functions]);
      const jobs = jobsFor(
        functions.chosen(settings.filter).signatures,
        settings,
        arithmeticsOf(settings, route, subject),
      );
      if (jobs.length === 0) throw new InputError(`'${name}' has no builtin that has a test`);
      const written = await writeKit(bench, route, subject, jobs, { folder, name, settings });
      return { folder, library: name, ...written, notRun: jobs.length - written.signatures };
    });
  });
}
