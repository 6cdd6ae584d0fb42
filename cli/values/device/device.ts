// The place that is a device of this machine. For each unit: compile it, run it there, and judge what comes back.
import { digestOf } from "../../support/digest.ts";
import { deviceToolName, type Place } from "../place.ts";
import type { FoundDevice } from "./devices.ts";
import { judgeUnits, requireLoaded } from "./judging.ts";
import { type DeviceResults, readResults, type UnitResults } from "./results-file.ts";
import { refusalOf, routes } from "./routes.ts";
import { type AnsweredUnit, compileUnits, jobsText, runnableIn } from "./units.ts";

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
      const addRun = (what: string, folder: string, code: string, list: string, cost: number): string => {
        const files = [code, bench.text(`${folder}/jobs`, list), ...(route.consumer ? [subject.original.path] : [])];
        const output = `out/${folder}/results`;
        return bench.add({
          kind: "check",
          subject: what,
          tool,
          cost,
          args: [output, String(number), on, ...files],
          inputs: [runner, ...files],
          outputs: [output],
        });
      };
      const resultsIn = async (output: string): Promise<DeviceResults> => {
        const results = readResults((await bench.read(output)).toString());
        requireLoaded(results, bench.name);
        return results;
      };

      // Otherwise every unit would wait for the consumer to fail on the same library.
      if (route.consumer && units.length > 1) {
        const loading = addRun("loading the library", "loading", bench.text("loading/nothing", ""), "", 1);
        await bench.make([loading]);
        await resultsIn(loading);
      }
      const runs = units
        .filter((unit) => runnableIn(unit).length > 0)
        .map((unit) => ({
          unit,
          output: addRun(unit.name, unit.folder, unit.code, jobsText(unit), 1 + unit.jobs.length / 20),
        }));
      await bench.make(runs.map(({ output }) => output));
      const results = new Map<AnsweredUnit, UnitResults>();
      let keeps = 0;
      for (const { unit, output } of runs) {
        const own = await resultsIn(output);
        results.set(unit, own.units.get(0)!);
        keeps = own.keeps;
      }
      return judgeUnits(bench, units, results, jobs, keeps);
    },
  };
}
