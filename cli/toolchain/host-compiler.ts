// Finds a clang that can make a program for this machine with MPFR, as the value tests need.
import { join } from "node:path";
import { inTemporaryFolder } from "../disk/temporary.ts";
import { digestOf } from "../support/digest.ts";
import { findInstallations, managedFolder, toolPath } from "./discover.ts";
import type { Prober, Program } from "./probe.ts";
import { oldestLlvmForValues } from "./versions.ts";

export interface HostCompiler {
  /** Its fingerprint also covers the system's headers and libraries that the probe used. */
  readonly tool: Program;
  readonly compileFlags: readonly string[];
  readonly linkFlags: readonly string[];
}

/** What `Shopping` calls it. */
export const mpfrName = "MPFR";

const probe = "#include <math.h>\n#include <mpfr.h>\nint main(void) { return !mpfr_get_version(); }\n";

function attempt(
  prober: Prober,
  clang: string,
  flags: readonly string[],
): Promise<{ used?: string; complaint?: string }> {
  return prober.cached<{ used?: string; complaint?: string }>(["mpfr", clang, flags, prober.onPath("ld")], async () => {
    const { failure, output } = await inTemporaryFolder((cwd) =>
      prober.run({
        command: [clang, "-H", "-Wl,--trace", "-x", "c", "-", ...flags, "-lm", "-o", "probe"],
        input: probe,
        cwd,
      }),
    );
    if (failure) return { value: { complaint: /(?:error|ld): (.*)/.exec(output)?.[1] ?? failure } };
    const files = [...new Set(output.match(/(?<=^|^\.+ )\/\S+$/gm))].filter((path) => prober.view.isFile(path));
    const telling = files.filter((path) => /\/(mpfr\.h|libmpfr\.|libm\.so)[^/]*$/.test(path));
    return {
      value: { used: digestOf(telling.map((path) => prober.view.digest(path)).join()) },
      watched: [clang, ...telling],
    };
  });
}

/** conda-forge's clang must be shown the system's files, and another may have to stand in for the preferred one. */
export async function findHostCompiler(
  prober: Prober,
  preferred?: string,
): Promise<HostCompiler | { problem: string }> {
  const installed = (await findInstallations(prober, "clang")).filter(({ major }) => major >= oldestLlvmForValues);
  const managed = join(managedFolder(), `tool-${mpfrName}`);
  const choices = [[], ["--sysroot=/"]].map((flags) => ({ compileFlags: flags, linkFlags: [...flags, "-lmpfr"] }));
  if (prober.view.isFile(`${managed}/include/mpfr.h`))
    choices.push({
      compileFlags: [`-I${managed}/include`],
      linkFlags: [`-L${managed}/lib`, `-Wl,-rpath,${managed}/lib`, "-lmpfr"],
    });
  let complaint: string | undefined;
  for (const clang of new Set([
    ...(preferred ? [preferred] : []),
    ...installed.map((each) => toolPath(each, "clang")),
  ])) {
    for (const flags of choices) {
      const answer = await attempt(prober, clang, [...flags.compileFlags, ...flags.linkFlags]);
      complaint ??= answer.complaint;
      if (answer.used === undefined) continue;
      const tool = await prober.program("clang", clang);
      return { ...flags, tool: { ...tool, fingerprint: digestOf(tool.fingerprint + answer.used) } };
    }
  }
  return {
    problem: `testing values needs MPFR and a C library that clang can link (${complaint ?? `no clang ${oldestLlvmForValues} or newer is installed`})`,
  };
}
