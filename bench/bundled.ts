// The bundled library's builds and its author's loop, beside those of libclc 22 with the same LLVM.
import { cpSync } from "node:fs";
import { join } from "node:path";
import { releaseArgs } from "../test/support/upstream.ts";
import { changeDigit, editAcos, watchTests } from "./edits.ts";
import type { Settings } from "./libclc.ts";
import { jobs, measureClcforge, newFolder, repeat } from "./measure.ts";
import type { Race } from "./report.ts";
import { copyOf, Site } from "./site.ts";

const choices = (source: string, target: string): string[] => [
  ...releaseArgs(22, source),
  ...["-t", target, "--cache-dir", newFolder()],
];

async function cold(target: string, runs: number): Promise<Race> {
  const rounds = await repeat(runs, async () => ({
    peer: await new Site(22, target).upstream(),
    ours: await measureClcforge(["build", ...choices("--bundled", target), "-j", jobs, "-o", newFolder()]),
  }));
  return {
    work: `The bundled ${target}, cold, against upstream's build of libclc 22's`,
    peer: rounds.map(({ peer }) => peer),
    ours: rounds.map(({ ours }) => ours),
  };
}

export async function* bundledEdits({ runs }: Settings): AsyncGenerator<Race> {
  const [own, libclc] = [newFolder(), copyOf(22)];
  cpSync("lib-src", own, { recursive: true });
  const [ours, peer] = [watchTests(choices(own, "amdgcn")), watchTests(choices(libclc, "amdgcn"))];
  try {
    await ours.verdict();
    await peer.verdict();
    const rounds = await repeat(runs, async (run) => {
      editAcos(22, libclc, run);
      const theirs = await peer.verdict();
      changeDigit(join(own, "generic/lib/math/inverse-trigonometric/asin_acos.cl"), /(?<=fabs\(x\), -0\.5)\d?/, run);
      return { peer: theirs, ours: await ours.verdict() };
    });
    yield {
      work: "The bundled amdgcn, `acos` edited, to the verdict of `test --watch`, against the same on libclc 22",
      peer: rounds.map((round) => round.peer),
      ours: rounds.map((round) => round.ours),
      minor: true,
    };
  } finally {
    await Promise.all([ours.stop(), peer.stop()]);
  }
}

export async function* bundledBuilds({ runs }: Settings): AsyncGenerator<Race> {
  for (const target of ["spirv64", "amdgcn"]) yield await cold(target, runs);
}
