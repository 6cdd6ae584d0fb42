// The place that is a device of this machine. For each unit: compile it, run it there, and judge what comes back.
import { range, sum } from "d3-array";
import { digestOf } from "../../support/digest.ts";
import { deviceToolName, type Place } from "../place.ts";
import type { FoundDevice } from "./devices.ts";
import { judgeUnits, requireLoaded } from "./judging.ts";
import { type DeviceResults, readResults, type UnitResults } from "./results-file.ts";
import { refusalOf, routes } from "./routes.ts";
import { type AnsweredUnit, compileUnits, jobsText, runnableIn } from "./units.ts";

/** A consumer takes longer to load the library than to run a unit, so several units share one of its processes. */
const unitsPerLoad = 12;

const batchesOf = <T>(items: readonly T[], size: number): T[][] =>
  range(0, items.length, size).map((first) => items.slice(first, first + size));

export function devicePlace({ on, number, name, identity }: FoundDevice): Place {
  const route = routes[on];
  return {
    name: on,
    device: name,
    consumer: route.consumer,
    own: route.own,
    refusal: (file) => refusalOf(route, file),
    async run(bench, subject, jobs) {
      const { runner, units } = await compileUnits(bench, route, subject, jobs);
      const tool = { name: deviceToolName, command: [runner], fingerprint: digestOf(name + identity) };
      const library = route.consumer ? [subject.original.path] : [];
      /** `files` has the code and the jobs of each unit in turn. */
      const addRun = (what: string, folder: string, files: readonly string[], cost: number): string => {
        const output = `out/${folder}/results`;
        return bench.add({
          kind: "check",
          subject: what,
          tool,
          cost,
          args: [output, String(number), on, library[0] ?? "-", ...files],
          inputs: [runner, ...files, ...library],
          outputs: [output],
        });
      };
      const resultsIn = async (output: string): Promise<DeviceResults> => {
        const results = readResults((await bench.read(output)).toString());
        requireLoaded(results, bench.name);
        return results;
      };

      const runnable = units.filter((unit) => runnableIn(unit).length > 0);
      const batches = batchesOf(runnable, route.consumer ? unitsPerLoad : 1);
      // Otherwise every batch would wait for the consumer to fail on the same library.
      if (route.consumer && batches.length > 1) {
        const nothing = ["code", "jobs"].map((file) => bench.text(`loading/${file}`, ""));
        const loading = addRun("loading the library", "loading", nothing, 1);
        await bench.make([loading]);
        await resultsIn(loading);
      }
      const outputs = batches.map((batch) =>
        addRun(
          batch.map((unit) => unit.name).join(", "),
          batch[0]!.folder,
          batch.flatMap((unit) => [unit.code, bench.text(`${unit.folder}/jobs`, jobsText(unit))]),
          sum(batch, (unit) => 1 + unit.jobs.length / 20),
        ),
      );
      await bench.make(outputs);
      const results = new Map<AnsweredUnit, UnitResults>();
      let keeps = 0;
      for (const [index, batch] of batches.entries()) {
        const own = await resultsIn(outputs[index]!);
        batch.forEach((unit, place) => results.set(unit, own.units.get(place)!));
        keeps = own.keeps;
      }
      return judgeUnits(bench, units, results, jobs, keeps);
    },
  };
}
