import { Watch, type WatchOptions, type WatchRound } from "../builder/watch/watch.ts";
import { InputError } from "../support/errors.ts";
import { validOptions } from "./option-schemas.ts";

export async function watch(work: (round: WatchRound) => Promise<unknown>, options: WatchOptions = {}): Promise<never> {
  if (typeof work !== "function") throw new InputError("work: expected a function");
  return new Watch(await validOptions("watch", options)).run(work);
}
