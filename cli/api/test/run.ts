// Makes single calls of a library's builtins.
import { InputError } from "../../support/errors.ts";
import { noOverload, overloadsFor, readCall, type WrittenCall } from "../../values/call-text.ts";
import { resultsVersion, type RunCall, type RunResult } from "../../values/report/results.ts";
import { callResultOf } from "../../values/report/verdict.ts";
import type { Functions } from "../../values/rules/functions.ts";
import type { Signature } from "../../values/rules/signature.ts";
import type { Inputs } from "../../values/sampling.ts";
import { arithmeticsOf } from "../../values/settings.ts";
import { validOptions } from "../option-schemas.ts";
import { withCandidates } from "./candidates.ts";
import { withLibrary } from "./open-library.ts";
import { buildingOnlyChosen, type RunOptions, settingsOf } from "./options.ts";
import { placeFor, suited } from "./value-places.ts";

function inputsOf(call: WrittenCall, signature: Signature): Inputs {
  const values = call.arguments.map(({ lanes }) => lanes);
  const beyond = signature.arguments.find(({ limit }, index) => limit && values[index]![0]! >= limit);
  if (beyond)
    throw new InputError(
      `cannot run '${call.text}': expected ${beyond.role === "offset" ? "an offset" : "a count"} from 0 to ${beyond.limit! - 1}`,
    );
  return { kind: "given", arguments: values };
}

/** A call runs in every library that has it, once for each address space that its pointer may have. */
export async function run(texts: readonly string[], given: RunOptions = {}): Promise<RunResult> {
  if (!Array.isArray(texts) || texts.length === 0 || texts.some((call) => typeof call !== "string"))
    throw new InputError("name at least one call, such as 'erfc(7.99f)'");
  const options = await validOptions("run", given);
  const written = texts.map(readCall);
  const filter = written.map(({ family }) => family);
  const place = await placeFor(options);
  const settings = settingsOf(options, place);
  const calls: RunCall[] = [];
  const known: Functions[] = [];
  await withCandidates(buildingOnlyChosen({ ...options, filter }, place.consumer), async (candidates) => {
    for (const candidate of await suited(place, candidates, options)) {
      await withLibrary(candidate, place.consumer, options, async ({ bench, subject, functions }) => {
        known.push(functions);
        const { signatures } = functions.chosen(filter);
        const common = { subnormals: settings.subnormals, arithmetics: arithmeticsOf(settings, place, subject) };
        const jobs = written.flatMap((call) =>
          overloadsFor(call, signatures).map((signature) => ({
            ...common,
            call: call.text,
            signature,
            inputs: inputsOf(call, signature),
          })),
        );
        const outcomes = jobs.length > 0 ? await place.run(bench, subject, jobs) : [];
        calls.push(
          ...jobs.map((job, index) => ({
            call: job.call,
            library: candidate.name,
            ...callResultOf(job, outcomes[index]!),
          })),
        );
      });
    }
  });
  const unfit = written.find(({ text }) => !calls.some(({ call }) => call === text));
  if (unfit)
    throw noOverload(
      unfit,
      known.flatMap((functions) => functions.chosen().signatures),
    );
  return { version: resultsVersion, place: { name: place.name, device: place.device }, calls };
}
