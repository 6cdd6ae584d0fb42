// The least time that a cold build of the same library allows on these cores: no driver, no checks, the same steps
// after the compiles, and compiles that pay nothing to start or to read their headers.
import { execa } from "execa";
import { copyFileSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import pLimit from "p-limit";
import { allocator } from "../cli/clang/allocator.ts";
import { digestOfFile } from "../cli/support/digest.ts";
import { clcforgePath, cpuSecondsOf, jobs, newFolder } from "./measure.ts";
import { secondsOf, type Site, type Span } from "./site.ts";

interface Planned {
  readonly kind: string;
  readonly subject: string;
  readonly command: readonly [string, ...string[]];
  readonly stdout?: string;
}

/** The CPU time of every compile, less that of a source which only includes the same headers. */
export async function bareCompileSeconds(site: Site): Promise<number> {
  const cwd = newFolder();
  await execa(clcforgePath, ["plan", ...site.choices, "--format", "json", "-o", cwd]);
  const { actions } = JSON.parse(readFileSync(join(cwd, "plan.json"), "utf8")) as { actions: Planned[] };
  const run = ({ command: [program, ...args], stdout }: Planned): Promise<unknown> =>
    execa(program, args, { cwd, env: allocator, stdout: stdout ? { file: join(cwd, stdout) } : "ignore" });
  for (const action of actions.filter(({ kind }) => kind === "generate")) await run(action);

  const headersOnly = (action: Planned): Planned => {
    const [original, source] = [resolve(cwd, action.subject), join(newFolder(), basename(action.subject))];
    const lines = readFileSync(original, "utf8").split("\n");
    const code = lines.findIndex((line) => /^#\s*(if|define|pragma)/.test(line));
    const includes = lines.slice(0, code < 0 ? undefined : code).filter((line) => /^#\s*include.*\.h[>"]/.test(line));
    writeFileSync(source, includes.join("\n"));
    const [program, ...args] = action.command;
    return { ...action, command: [program, `-iquote${dirname(original)}`, ...args.slice(0, -1), source] };
  };
  // One compile of a source stands for those of all targets that optimise it alike.
  const alike = new Map<string, Planned[]>();
  for (const action of actions.filter(({ kind, subject }) => kind === "compile" && subject.endsWith(".cl"))) {
    const key = [action.subject, ...action.command.filter((arg) => arg.startsWith("-O"))].join();
    alike.set(key, [...(alike.get(key) ?? []), action]);
  }
  const limit = pLimit(Number(jobs));
  const cpuOf = (list: readonly Planned[]): Promise<number> =>
    cpuSecondsOf(() => Promise.all(list.map((action) => limit(run, action))));
  let seconds = 0;
  for (const count of new Set([...alike.values()].map(({ length }) => length))) {
    const samples = [...alike.values()]
      .filter(({ length }) => length === count)
      .map((list, index) => list[index % count]!);
    // In turns, since the difference is often small beside the drift of a machine's speed.
    while (samples.length > 0) {
      const some = samples.splice(0, 8);
      seconds += count * ((await cpuOf(some)) - (await cpuOf(some.map(headersOnly))));
    }
  }
  return seconds;
}

export function limitOf(bareCompiles: number, spans: readonly Span[]): number {
  const steps = spans.filter(({ cat }) => !["compile", "assemble", "check"].includes(cat));
  // A library's last steps keep one core busy, and only another library can fill the rest.
  const isAlone = new Set(spans.map(({ args }) => args.library)).size === 1;
  const serial = isAlone ? secondsOf(steps.filter(({ name, args }) => args.criticalPath && name === args.library)) : 0;
  return serial + (bareCompiles + secondsOf(steps) - serial) / Number(jobs);
}

/** All that a cache must do for a new checkout: digest the tree, and check and copy each library. */
export function leastFetch(source: string, libraries: readonly string[]): void {
  const files = readdirSync(source, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  for (const path of [...files.map(({ path, name }) => join(path, name)), ...libraries]) digestOfFile(path);
  const folder = newFolder();
  for (const path of libraries) copyFileSync(path, join(folder, basename(path)));
}
