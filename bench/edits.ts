// An author's loop: one builtin of amdgcn is edited, and built or tested again.
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import type { Settings } from "./libclc.ts";
import { clcforgePath, cpuSecondsSoFar, jobs, newFolder, repeat, type Times } from "./measure.ts";
import type { Race } from "./report.ts";
import { copyOf, criticalPathOf, havingRun, Site } from "./site.ts";

const acosIn = { 19: "generic/lib/math/acos.cl", 22: "clc/lib/generic/math/clc_acos.inc" };

/** Puts another digit in the place of the one that `digit` matches. */
export function changeDigit(path: string, digit: RegExp, run: number): void {
  const text = readFileSync(path, "utf8");
  const changed = text.replace(digit, String(run + 1));
  if (changed === text) throw new Error(`the edit has changed nothing in ${path}`);
  writeFileSync(path, changed);
}

export function editAcos(release: keyof typeof acosIn, source: string, run: number): void {
  changeDigit(join(source, acosIn[release]), /(?<=piby2 = (?:__CLC_FP_LIT\()?1\.57)\d/, run);
}

/** `test --watch`. `verdict` waits for the next one, and counts from the call. */
export function watchTests(choices: readonly string[]): {
  verdict: () => Promise<Times>;
  stop: () => Promise<unknown>;
} {
  const args = ["test", ...choices, "-j", jobs, "--watch", "--filter", "acos"];
  const child = execa(process.execPath, [clcforgePath, ...args], { all: true, reject: false });
  const lines = child.iterable({ from: "all" });
  return {
    async verdict() {
      const [cpuBefore, start] = [cpuSecondsSoFar(child.pid!), performance.now()];
      for (let said = ""; ;) {
        const line = await lines.next();
        if (line.done || (said += `${line.value}\n`).endsWith("watching for changes\n")) {
          if (!/ \d+ passed, \d+ failed, /.test(said)) throw new Error(`the watch gave no verdict:\n${said}`);
          return { seconds: (performance.now() - start) / 1000, cpuSeconds: cpuSecondsSoFar(child.pid!) - cpuBefore };
        }
      }
    },
    stop: () => (child.kill("SIGINT"), child),
  };
}

export async function* edits(release: keyof typeof acosIn, { runs }: Settings): AsyncGenerator<Race> {
  const site = new Site(release, "amdgcn", copyOf(release));
  await site.upstream();
  await site.ours("--incremental");
  // With one cache, the watch and the build would each find the other's compile.
  const cache = newFolder();
  cpSync(site.cache, cache, { recursive: true });
  const watch = watchTests([...site.choices, "--cache-dir", cache]);
  try {
    await watch.verdict();
    const rounds = await repeat(runs, async (run) => {
      editAcos(release, site.source, run);
      const tested = await watch.verdict();
      return { tested, peer: await site.upstream(), built: havingRun("some", await site.traced("--incremental")) };
    });
    const peer = rounds.map((round) => round.peer);
    const work = `libclc ${release}, amdgcn, \`acos\` edited`;
    const ours = rounds.map(({ built }) => built);
    // Each of its few actions waits for the one before, so that chain is also its limit.
    const criticalPath = criticalPathOf(ours);
    yield { work: `${work}, \`--incremental\``, peer, ours, limit: criticalPath, criticalPath };
    yield { work: `${work}, to the verdict of \`test --watch\``, peer, ours: rounds.map(({ tested }) => tested) };
  } finally {
    await watch.stop();
  }
}
