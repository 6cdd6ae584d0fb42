// Releases 15 to 21 build a C++ program, prepare_builtins, and clcforge has a step of its own in its place. That step is only
// right for the program as libclc builds it, so this looks for anything else in how a tree builds it.
import { existsSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { parseResponseFile } from "../../formats/response-file.ts";
import { flagText, groupedFlags } from "../flags.ts";

export interface HostCompile {
  /** A real path. */
  readonly source: string;
  /** The defines, include folders and other flags, as one text. */
  readonly flags: string;
}

/** The source has branches for LLVM before 7, which this macro chooses. */
const namesRecentLlvm = (flag: string): boolean => Number(/^-DHAVE_LLVM=(0x\w+)$/.exec(flag)?.[1]) >= 0x700;

/** In words, what could make the program behave differently. `libraries` are those that the tree itself builds for it. */
export function programChanges(compiles: readonly HostCompile[], libraries: readonly string[], root: string): string[] {
  const others = compiles.filter(({ source }) => !/\/utils\/(.*\/)?prepare[-_]builtins\.cpp$/.test(source));
  const flagChanges = compiles.flatMap(({ source, flags }) => {
    const names = new Set(existsSync(source) ? readFileSync(source, "utf8").match(/\w+/g) : []);
    const matters = (flag: string): boolean => {
      const macro = /^-[DU](\w+)/.exec(flag)?.[1];
      if (macro) return names.has(macro) && !namesRecentLlvm(flag);
      const folder = /^-(?:I|isystem |iquote )(.*)/.exec(flag)?.[1];
      // Such a folder would take the place of LLVM's own headers.
      return folder ? folder.startsWith(root) && existsSync(join(folder, "llvm")) : /^-(include|imacros)/.test(flag);
    };
    return groupedFlags(parseResponseFile(flags)).map(flagText).filter(matters);
  });
  return [
    ...others.map(({ source }) => `the source '${basename(source)}'`),
    ...libraries.map((path) => `the library '${basename(path)}'`),
    ...flagChanges.map((flag) => `the flag ${flag}`),
  ];
}
