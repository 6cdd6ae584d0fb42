// Checks the headers that an output folder holds for installing, once for each way in which a consumer compiles them.
import { join } from "node:path";
import type { Finding } from "../../checks/expectations.ts";
import { checkHeader, entryHeaders } from "../../checks/headers.ts";
import { headersFolder } from "../../delivery/manifest.ts";
import type { LibraryContext } from "../../plan/context.ts";
import { flagsLike, type StatedExpectations } from "../../plan/expectations.ts";
import type { Project } from "../../project/project.ts";
import type { Toolchain } from "../../toolchain/toolchain.ts";

export interface HeaderUse {
  readonly flags: readonly string[];
  readonly entries?: readonly string[];
  /** Whether a header that does not compile is an error. */
  readonly isBinding: boolean;
}

/** A consumer shares the target and the language with the library, but not its macros or include path. */
export function headerUseOf(
  stated: StatedExpectations,
  context: Pick<LibraryContext, "library" | "options">,
): HeaderUse | undefined {
  const { triple } = context.library.settings;
  if (stated.headers === "ignore" || !triple) return undefined;
  const flags = [`--target=${triple}`, ...flagsLike(/^-(cl-std|std|cl-ext|mcpu|march)=/, context)];
  return { flags, entries: stated.entryHeaders, isBinding: stated.headers === "error" };
}

/** Gives the function that checks the headers for one library. A fault is reported only for the first library that meets it. */
export function headerChecker(
  toolchain: Toolchain,
  project: Project,
  outputDir: string,
): (consumer: HeaderUse) => Promise<Finding[]> {
  const { prober, clang } = toolchain;
  const folder = join(outputDir, headersFolder);
  const under = (name: string): string[] =>
    prober.view.isFolder(join(folder, name))
      ? [...prober.view.list(join(folder, name))].sort().flatMap((inner) => under(`${name}/${inner}`))
      : [name].filter((file) => prober.view.isFile(join(folder, file)));
  const stated = project.descriptions.flatMap(({ data }) => Object.entries(data.install?.headers ?? {}));
  const names = [...new Map(stated)].flatMap(([name, source]) => (source === null ? [] : under(name)));
  let found: string[] | undefined;
  const seen = new Set<string>();
  const isNew = (...key: unknown[]): boolean => {
    const text = JSON.stringify(key);
    if (seen.has(text)) return false;
    seen.add(text);
    return true;
  };

  return async ({ flags, entries, isBinding }) => {
    // A folder of libraries alone, such as a distribution's, has no headers to check.
    if (names.length === 0) return [];
    const due = (entries ?? (found ??= entryHeaders(folder, names))).filter((name) => isNew(name, flags, isBinding));
    const findings = await Promise.all(
      due.map((name) => checkHeader((invocation) => prober.run(invocation), [clang, ...flags], folder, name)),
    );
    return findings.flat().filter(({ message }) => isNew(message, isBinding));
  };
}
