// `npm run bench -- [GROUP...] [--runs N] [--long-runs N] [--no-limits]`. docs/performance.md has the method.
import { mkdirSync, writeFileSync } from "node:fs";
import { availableParallelism, cpus } from "node:os";
import { Argument, program } from "commander";
import { bundledBuilds, bundledEdits } from "./bundled.ts";
import { edits } from "./edits.ts";
import { allTargets, cold, remote, type Settings } from "./libclc.ts";
import { mesa } from "./mesa.ts";
import { patched } from "./patched.ts";
import { chart, line, type Result, tables } from "./report.ts";
import { scale } from "./scale.ts";
import { values } from "./values.ts";

const groups: Record<string, (settings: Settings) => AsyncGenerator<Result>> = {
  spirv: (settings) => cold(19, "spirv64", settings),
  async *clspv(settings) {
    for (const release of [22, 23]) yield* cold(release, "clspv", settings);
  },
  "amdgcn-22": (settings) => cold(22, "amdgcn", settings, [[], ["--incremental"]]),
  "amdgcn-23": (settings) => cold(23, "amdgcn", settings),
  "edits-19": (settings) => edits(19, settings),
  "edits-22": (settings) => edits(22, settings),
  "bundled-builds": bundledBuilds,
  "bundled-edits": bundledEdits,
  mesa,
  all: allTargets,
  patched,
  remote,
  scale: ({ runs }) => scale(runs),
  values: ({ runs, longRuns }) => values(runs, longRuns),
  // The cells that no other group holds.
  async *releases(settings) {
    for (const target of ["clspv", "amdgcn"]) {
      for (const release of [15, 16, 17, 18, 19, 21])
        for await (const race of cold(release, target, { ...settings, runs: settings.longRuns }))
          yield { ...race, minor: true };
    }
  },
};

program
  .addArgument(new Argument("[groups...]", "all of them by default").choices(Object.keys(groups)))
  .option("--runs <n>", "runs of each row", Number, 3)
  .option("--long-runs <n>", "runs of the rows that take minutes", Number, 1)
  .option("--no-limits", "do not work out the limit of each cold row")
  .parse();

const results: Result[] = [];
const folder = "build/bench";
mkdirSync(folder, { recursive: true });
for (const name of program.args.length > 0 ? program.args : Object.keys(groups)) {
  for await (const result of groups[name]!(program.opts<Settings>())) {
    results.push(result);
    process.stderr.write(line(result));
    writeFileSync(
      `${folder}/results.json`,
      JSON.stringify(results, (key, value: unknown) => (["stdout", "spans"].includes(key) ? undefined : value), 2),
    );
    writeFileSync(`${folder}/benchmark.svg`, chart(results));
  }
}
process.stdout.write(
  `${cpus()[0]?.model}, ${availableParallelism()} cores, Node ${process.version}\n\n${tables(results)}\nChart: ${folder}/benchmark.svg\n`,
);
