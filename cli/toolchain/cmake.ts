// Finds a CMake that is new enough for a tree.
import { join } from "node:path";
import { InputError } from "../support/errors.ts";
import { managedFolder } from "./discover.ts";
import type { Prober } from "./probe.ts";

/** libclc has asked for this version since release 17, and clcforge is tested with no older one. */
const oldestCMake = "3.20";

export const isAtLeast = (version: string, least: string): boolean =>
  version.localeCompare(least.replace(/(\.0)+$/, ""), "en", { numeric: true }) >= 0;

/** The version that this CMake code asks for, or the oldest that clcforge works with. */
export function neededCMake(code: string): string {
  const asked = Array.from(
    code.matchAll(/^\s*cmake_minimum_required\s*\(\s*VERSION\s+"?(\d+(?:\.\d+)+)/gim),
    (match) => match[1]!,
  );
  return asked.reduce((most, version) => (isAtLeast(most, version) ? most : version), oldestCMake);
}

/** The PATH's cmake, or else the one that `doctor --install` has brought. */
export async function findCMake(prober: Prober, least: string): Promise<string> {
  const paths = [prober.onPath("cmake"), join(managedFolder(), "tool-cmake/bin/cmake")];
  let problem = `'cmake' is not on the PATH, and this tree needs CMake ${least} or newer`;
  for (const path of paths.filter((each) => each !== undefined).filter((each) => prober.view.isFile(each))) {
    const version = await prober.cached(["cmake version", path], async () => {
      const { output } = await prober.run({ command: [path, "--version"] });
      return { value: /version ([\d.]+)/.exec(output)?.[1] ?? "0", watched: [path] };
    });
    if (isAtLeast(version, least)) return path;
    problem = `this tree needs CMake ${least} or newer, and '${path}' is ${version}`;
  }
  throw new InputError(problem);
}
