// A kit is a folder that runs a library's tests on a machine with nothing but a driver. Its results start with two lines
// of the kit's own, which say what was asked of which library.
import * as z from "zod";
import { deviceKinds } from "../../options/table.ts";
import { digestOf } from "../../support/digest.ts";
import { InputError } from "../../support/errors.ts";
import { type Job, jobText } from "../job.ts";
import type { Place, TestSubject, Workbench } from "../place.ts";
import { inputsRevision } from "../sampling.ts";
import { type Settings, settingsSchema } from "../settings.ts";
import { judgeUnits, requireLoaded } from "./judging.ts";
import { type KitFiles, kitList, readKitResults, unusableResults, writeKitFolder } from "./kit-folder.ts";
import { readResults } from "./results-file.ts";
import type { Route } from "./route.ts";
import { routes } from "./routes.ts";
import { compileUnits, jobsText, runnableIn, unitsOf } from "./units.ts";

const format = "clcforge-results";
const version = 2;

const headerSchema = z.object({
  on: z.enum(deviceKinds),
  library: z.object({ name: z.string(), sha256: z.string() }),
  settings: settingsSchema,
  /** Records name calls by their index, so they mean something only with the same jobs and inputs. */
  key: z.string(),
  answers: z.array(
    z.array(
      z
        .object({
          notRun: z.string(),
          unfit: z.object({ kind: z.enum(["link", "type"]), cause: z.string() }),
          delegatedTo: z.array(z.string()),
        })
        .partial(),
    ),
  ),
});

function keyOf(route: Route, jobs: readonly Job[]): string {
  const units = unitsOf(route, jobs).map((unit) => unit.jobs.map((job) => jobText(job, job.signature.symbol)));
  return digestOf(JSON.stringify([inputsRevision, units]));
}

/** Gives how many of the jobs the kit runs, and its size. */
export async function writeKit(
  bench: Workbench,
  route: Route,
  subject: TestSubject,
  jobs: readonly Job[],
  { folder, name, settings }: { readonly folder: string; readonly name: string; readonly settings: Settings },
): Promise<{ signatures: number; bytes: number }> {
  const { runner, units } = await compileUnits(bench, route, subject, jobs);
  const runnable = units.filter((unit) => runnableIn(unit).length > 0);
  const [first] = units[0]!.answers;
  if (runnable.length === 0)
    throw new InputError(`nothing in '${name}' can run on a device: ${first!.notRun ?? first!.unfit?.cause}`);
  const library = { name, sha256: digestOf(subject.original.file.bytes) };
  const header = {
    on: route.name,
    library,
    settings,
    key: keyOf(route, jobs),
    answers: units.map(({ answers }) => answers),
  };
  const files: KitFiles = new Map([["kit", kitList(route.name, runnable.length, `${format} ${version}`, header)]]);
  for (const [index, unit] of runnable.entries()) {
    const code = await bench.read(unit.code);
    files.set(`${index}.code`, route.compact?.(code) ?? code).set(`${index}.jobs`, jobsText(unit));
  }
  if (route.consumer) files.set("library", Buffer.from(subject.original.file.bytes));
  files.set("run", await bench.read(runner));
  return {
    signatures: runnable.reduce((sum, unit) => sum + runnableIn(unit).length, 0),
    bytes: writeKitFolder(folder, files),
  };
}

/** The place that gives what a kit found, and the settings with which the kit was made. */
export function openResults(path: string): { readonly place: Place; readonly settings: Settings } {
  const refuse = (cause: string, advice?: string): InputError => unusableResults(path, cause, advice);
  const file = readKitResults(path, format, version, headerSchema, (text) => readResults(text, 2));
  const { on, device, library, settings, key, answers } = file;
  const place: Place = {
    name: on,
    device,
    consumer: routes[on].consumer,
    own: routes[on].own,
    refusal: ({ bytes }) =>
      digestOf(bytes) === library.sha256
        ? undefined
        : `the results '${path}' belong to another library, '${library.name}' with the SHA-256 ${library.sha256.slice(0, 12)}; name that one, or make a kit of this one`,
    run(bench, _, jobs) {
      if (keyOf(routes[on], jobs) !== key)
        throw refuse(
          "the kit was made for other tests",
          "use the clcforge and the description that made it, or make it again",
        );
      requireLoaded(file, library.name);
      const units = unitsOf(routes[on], jobs).map((unit, index) => ({ ...unit, answers: answers[index] ?? [] }));
      if (units.some((unit) => unit.answers.length !== unit.jobs.length)) throw refuse("line 2 is damaged");
      const results = units
        .filter((unit) => runnableIn(unit).length > 0)
        .map((unit, index) => {
          const own = file.units.get(index);
          if (!own || (own.refusal === undefined && runnableIn(unit).some((_, job) => !own.jobs.has(job))))
            throw refuse(`some of '${unit.name}' is missing`);
          return [unit, own] as const;
        });
      return judgeUnits(bench, units, new Map(results), jobs, file.keeps);
    },
  };
  return { place, settings };
}
