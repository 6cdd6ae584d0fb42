// Chooses where builtins run, and which of a source's libraries can run there.
import type { BuildOptions } from "../../builder/options.ts";
import { openSurroundings } from "../../builder/surroundings.ts";
import { readLibraryFile } from "../../formats/library.ts";
import { InputError } from "../../support/errors.ts";
import { findLlvm, toolPath } from "../../toolchain/discover.ts";
import { devicePlace } from "../../values/device/device.ts";
import { findDevice } from "../../values/device/devices.ts";
import { routes } from "../../values/device/routes.ts";
import { hostCompiler } from "../../values/harness.ts";
import { hostPlace } from "../../values/host/host.ts";
import type { Place } from "../../values/place.ts";
import type { Candidate } from "./candidates.ts";
import type { PlaceOptions } from "./options.ts";

export async function placeFor(options: PlaceOptions & BuildOptions): Promise<Place> {
  const { on = "host", device } = options;
  if (on === "host") {
    if (device !== undefined)
      throw new InputError("--device chooses among the devices of --on cuda, opencl or mesa; add one of those");
    return hostPlace();
  }
  // The tests that follow write to the same cache, and say so if they cannot.
  const { prober } = openSurroundings({ ...options, onEvent: undefined });
  const chosen = (await findLlvm(prober, options)).at(-1);
  const compiler = await hostCompiler(prober, chosen && (chosen.clang ?? toolPath(chosen, "clang")));
  return devicePlace(await findDevice(prober, compiler, routes[on], device?.toString()));
}

/** The candidates that the place can run. It is an error if there is none, or if a target that -t names has none. */
export async function suited(
  place: Pick<Place, "refusal">,
  candidates: readonly Candidate[],
  { targets }: BuildOptions,
): Promise<Candidate[]> {
  if (!place.refusal) return [...candidates];
  const refusals = await Promise.all(candidates.map(async ({ path }) => place.refusal!(await readLibraryFile(path))));
  const kept = candidates.filter((_, index) => refusals[index] === undefined);
  const isLeftOut = ({ target }: Candidate): boolean =>
    kept.length === 0 || (targets !== undefined && !kept.some((other) => other.target === target));
  const index = candidates.findIndex(isLeftOut);
  if (index >= 0) throw new InputError(`cannot test '${candidates[index]!.name}': ${refusals[index]}`);
  return kept;
}

/** `need` begins the message that says why there must be one. */
export function onlyOne(
  [candidate, other]: readonly Candidate[],
  { source = "." }: BuildOptions,
  need: string,
): Candidate {
  if (!candidate) throw new InputError(`'${source}' has no library to run`);
  if (other)
    throw new InputError(
      `${need} one library, and both '${candidate.name}' and '${other.name}' would do; choose with -t, or name a built file`,
    );
  return candidate;
}
