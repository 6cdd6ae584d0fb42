// A kit is a folder that runs a library's tests on a machine with nothing but a driver. Its results start with two lines
// of the kit's own, which say what was asked of which library.
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { deviceKinds } from "../../options/table.ts";
import { digestOf } from "../../support/digest.ts";
import { errorCode, errorMessage, InputError } from "../../support/errors.ts";
import { harnessFolder } from "../harness.ts";
import { type Job, jobText } from "../job.ts";
import type { Place, TestSubject, Workbench } from "../place.ts";
import { judgeUnits, requireLoaded } from "./judging.ts";
import { readResults } from "./results-file.ts";
import type { Route } from "./route.ts";
import { routes } from "./routes.ts";
import { compileUnits, jobsText, runnableIn, unitsOf } from "./units.ts";

const format = "clcforge-results";
const version = 1;

const whole = z.int().min(0);
const headerSchema = z.object({
  on: z.enum(deviceKinds),
  library: z.object({ name: z.string(), sha256: z.string() }),
  settings: z.object({
    filter: z.array(z.string()),
    samples: whole,
    seed: whole,
    exhaustive: z.boolean(),
    subnormals: z.enum(["flush", "keep"]),
  }),
  /** Records name calls by their index, so they mean something only with the same jobs and inputs. */
  key: z.string(),
  answers: z.array(z.array(z.object({ notRun: z.string().optional(), delegatedTo: z.array(z.string()).optional() }))),
});

export type KitSettings = z.infer<typeof headerSchema>["settings"];

function keyOf(route: Route, jobs: readonly Job[]): string {
  const units = unitsOf(route, jobs).map((unit) => unit.jobs.map((job) => jobText(job, job.signature.symbol)));
  return digestOf(JSON.stringify([readFileSync(join(harnessFolder, "inputs.c"), "utf8"), units]));
}

const kitFile = /^(run|kit|library|\d+\.(code|jobs))$/;

/** Before any long work. An earlier kit may be replaced, and results that lie beside it stay. */
export function checkKitFolder(folder: string): void {
  let names;
  try {
    names = existsSync(folder) ? readdirSync(folder) : [];
    if (
      names.length === 0 ||
      (names.includes("kit") && readFileSync(join(folder, "kit"), "utf8").includes(`\n${format} `))
    )
      return;
  } catch (error) {
    throw new InputError(`--kit: cannot use '${folder}' (${errorMessage(error)}); name a new or empty folder`);
  }
  throw new InputError(`--kit: '${folder}' holds other files, such as '${names[0]}'; name a new or empty folder`);
}

/** Gives how many of the jobs the kit runs, and its size. */
export async function writeKit(
  bench: Workbench,
  route: Route,
  subject: TestSubject,
  jobs: readonly Job[],
  { folder, name, settings }: { readonly folder: string; readonly name: string; readonly settings: KitSettings },
): Promise<{ signatures: number; bytes: number }> {
  const { runner, units } = await compileUnits(bench, route, subject, jobs);
  const runnable = units.filter((unit) => runnableIn(unit).length > 0);
  if (runnable.length === 0)
    throw new InputError(`nothing in '${name}' can run on a device: ${units[0]!.answers[0]!.notRun}`);
  const library = { name, sha256: digestOf(subject.original.file.bytes) };
  const header = {
    on: route.name,
    library,
    settings,
    key: keyOf(route, jobs),
    answers: units.map(({ answers }) => answers),
  };
  // The list comes first, so that a half-written kit is known for one; and the program last, so that it cannot be run.
  const files = new Map<string, string | Buffer>([
    ["kit", `${route.name} ${runnable.length}\n${format} ${version}\n${JSON.stringify(header)}\n`],
  ]);
  for (const [index, unit] of runnable.entries()) {
    const code = await bench.read(unit.code);
    files.set(`${index}.code`, route.compact?.(code) ?? code).set(`${index}.jobs`, jobsText(unit));
  }
  if (route.consumer) files.set("library", Buffer.from(subject.original.file.bytes));
  files.set("run", await bench.read(runner));
  try {
    mkdirSync(folder, { recursive: true });
    for (const old of readdirSync(folder)) if (kitFile.test(old) && old !== "kit") rmSync(join(folder, old));
    for (const [file, content] of files)
      writeFileSync(join(folder, file), content, { mode: file === "run" ? 0o777 : 0o666 });
  } catch (error) {
    throw new InputError(`--kit: cannot write '${folder}' (${errorMessage(error)}); name another folder`);
  }
  return {
    signatures: runnable.reduce((sum, unit) => sum + runnableIn(unit).length, 0),
    bytes: [...files.values()].reduce((sum, content) => sum + Buffer.byteLength(content), 0),
  };
}

function readKitResults(path: string): z.infer<typeof headerSchema> & ReturnType<typeof readResults> {
  const text = new TextDecoder().decode(readFileSync(path));
  const [first = "", second = ""] = text.split(/\r?\n/, 2);
  const found = Number(new RegExp(`^${format} (\\d+)$`).exec(first)?.[1]);
  if (found > version) throw new Error(`its version is ${found}, which needs a newer clcforge`);
  if (found !== version)
    throw new Error(format.startsWith(text.trim()) ? "it is cut short" : "it holds no results of a kit");
  const results = readResults(text, 2);
  try {
    return { ...headerSchema.parse(JSON.parse(second)), ...results };
  } catch {
    throw new Error("line 2 is damaged");
  }
}

/** The place that gives what a kit found, and the settings with which the kit was made. */
export function openResults(path: string): { readonly place: Place; readonly settings: KitSettings } {
  const refuse = (cause: string, advice = "run the kit again, and copy all that it writes"): InputError =>
    new InputError(`cannot use the results '${path}': ${cause}; ${advice}`);
  let file: ReturnType<typeof readKitResults>;
  try {
    file = readKitResults(path);
  } catch (error) {
    throw refuse(errorCode(error) === "ENOENT" ? "there is no such file" : errorMessage(error));
  }
  const { on, device, library, settings, key, answers } = file;
  const place: Place = {
    name: on,
    device,
    consumer: routes[on].consumer,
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
      return judgeUnits(bench, units, new Map(results), jobs);
    },
  };
  return { place, settings };
}
