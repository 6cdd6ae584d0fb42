// A build that is killed cannot mark its libraries as failed. So it first leaves a file for each in the output folder,
// and takes that away when it ends. The manifest is not used for this: a build that changes nothing must not write it.
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { digestOf } from "../support/digest.ts";
import { removeIfEmpty } from "./publish.ts";

export const unfinishedFolder = ".clcforge-unfinished";

const markOf = (outputDir: string, library: string): string =>
  join(outputDir, unfinishedFolder, digestOf(library).slice(0, 16));

export function unfinishedIn(outputDir: string): string[] {
  const folder = join(outputDir, unfinishedFolder);
  const marks = existsSync(folder) ? readdirSync(folder) : [];
  return marks.map((mark) => readFileSync(join(folder, mark), "utf8").trimEnd()).sort();
}

export function markUnfinished(outputDir: string, libraries: readonly string[]): void {
  for (const library of libraries) {
    mkdirSync(join(outputDir, unfinishedFolder), { recursive: true });
    writeFileSync(markOf(outputDir, library), `${library}\n`);
  }
}

export function markFinished(outputDir: string, libraries: readonly string[]): void {
  for (const library of libraries) rmSync(markOf(outputDir, library), { force: true });
  removeIfEmpty(join(outputDir, unfinishedFolder));
}
