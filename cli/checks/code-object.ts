// AMD's runtimes load several versions of their "code object" format. LLVM refuses to link two modules that name
// different versions, so a library that names one fails every kernel that is compiled for another.
import type { LibraryFile } from "../formats/library.ts";
import { readingFile } from "../formats/malformed.ts";
import { wholeFinding } from "./check-library.ts";
import type { Finding } from "./expectations.ts";

/** LLVM 19 renamed the flag. Its value is the version times 100. */
const flagNames = ["amdhsa_code_object_version", "amdgpu_code_object_version"];

export function pinnedCodeObjectVersion({ fileName, modules }: LibraryFile): number | undefined {
  for (const { triple, readFlags } of modules) {
    const flags = readFlags && /^amdg(cn|pu)/.test(triple ?? "") ? readingFile(fileName, readFlags) : undefined;
    const value = flagNames.map((name) => flags?.get(name)).find(Boolean);
    if (value) return value / 100;
  }
  return undefined;
}

export function checkCodeObject(library: LibraryFile): Finding[] {
  const version = pinnedCodeObjectVersion(library);
  if (version === undefined) return [];
  return [
    wholeFinding("codeObject", `it pins code object version ${version}, so no kernel of another version links with it`),
  ];
}
