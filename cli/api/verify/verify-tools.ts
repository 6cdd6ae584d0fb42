// The part of `verify` that needs no description: the validators, the back end, and a pinned code object version.
import { checkBackEnd } from "../../checks/back-end.ts";
import { wholeFinding } from "../../checks/check-library.ts";
import { checkCodeObject } from "../../checks/code-object.ts";
import type { Finding } from "../../checks/expectations.ts";
import { validate } from "../../checks/validators.ts";
import { kindOf } from "../../delivery/triples.ts";
import type { LibraryFile } from "../../formats/library.ts";
import { digestOf } from "../../support/digest.ts";
import { mainBundle } from "../../support/package-root.ts";
import type { Prober } from "../../toolchain/probe.ts";

export interface Faults {
  readonly errors: Finding[];
  readonly warnings: Finding[];
}

/** Gives a tool's path, or undefined if it is not installed. */
type FindTool = (name: string) => Promise<string | undefined>;

async function backEndFaults(library: LibraryFile, prober: Prober, find: FindTool): Promise<Finding[]> {
  const flags = library.format === "bitcode" ? kindOf(library).llc : undefined;
  if (!flags) return [];
  const [llc, extract] = [await find("llc"), await find("llvm-extract")];
  if (!llc || !extract)
    return [wholeFinding("unvalidated", "llc or llvm-extract is not installed, so no builtin was compiled")];
  const { fingerprint } = await prober.program("llc", llc);
  const ownCode = prober.view.digest(mainBundle);
  return prober.cached(["back end", digestOf(library.bytes), fingerprint, flags, ownCode], async () => ({
    value: await checkBackEnd(library, { llc: [llc, ...flags], extract, run: (invocation) => prober.run(invocation) }),
    watched: [llc],
  }));
}

/** A builtin that cannot be compiled leaves the others usable, and so does a pinned version most kernels: both only warn. */
export async function faultsFoundByTools(library: LibraryFile, prober: Prober, find: FindTool): Promise<Faults> {
  const tool = library.format === "archive" ? undefined : await find(library.format === "spirv" ? "spirv-val" : "opt");
  const validation = await validate(library, library.fileName, { tool, signal: prober.signal });
  const errors = validation.filter(({ check }) => check === "valid");
  const uncompiled = errors.length > 0 ? [] : await backEndFaults(library, prober, find);
  return {
    errors,
    warnings: [...validation.filter((each) => !errors.includes(each)), ...checkCodeObject(library), ...uncompiled],
  };
}
