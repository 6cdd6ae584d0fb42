// What a configured tree would install. It reads CMake's install scripts, since the file API has no install rules before 3.21.
import { existsSync, readFileSync } from "node:fs";
import { basename, join, posix, relative } from "node:path";
import { isWithin } from "../../disk/paths.ts";
import { parseCMakeCalls } from "../../project/cmake-calls.ts";
import { cannotExpress } from "../run.ts";
import { type Configured, installMarks } from "./configure.ts";

export interface InstallRule {
  /** A real path. */
  readonly from: string;
  /** A layout's template, or an absolute path if it lies outside the prefix. */
  readonly to: string;
  readonly isFolder: boolean;
}

/** With the folders of an install as a layout's variables. */
export function withInstallFolders(text: string): string {
  const { prefix, datadir, includedir } = installMarks;
  return text
    .replace(new RegExp(`(?:${prefix}|\\$\\{\\{prefix\\}\\})/(${datadir}|${includedir})`, "g"), (_, mark) =>
      mark === datadir ? "{datadir}" : "{includedir}",
    )
    .replaceAll(prefix, "{prefix}")
    .replaceAll(datadir, "share")
    .replaceAll(includedir, "include");
}

/** The words of each file(INSTALL) that a plain install runs, in this script and in those of its sub-folders. */
function installCalls(script: string): string[][] {
  const conditions: string[] = [];
  return parseCMakeCalls(readFileSync(script, "utf8"), script).flatMap(({ name, args }) => {
    const words = args.map(({ text }) => text.replace(/\\(.)/gs, "$1"));
    if (name === "if") conditions.push(words.join(" "));
    if (name === "endif") conditions.pop();
    // A rule with EXCLUDE_FROM_ALL runs only if its component is asked for.
    if (conditions.some((text) => /INSTALL_COMPONENT.* STREQUAL/.test(text) && !text.includes("OR NOT"))) return [];
    if (name === "include" && basename(words[0]!) === "cmake_install.cmake") return installCalls(words[0]!);
    return name === "file" && words[0] === "INSTALL" ? [words] : [];
  });
}

export function installRules({ folder, trace }: Configured, root: string): InstallRule[] {
  const other = trace.find(({ name, args }) => name === "install" && /^(CODE|SCRIPT|EXPORT)/.test(args[0]!));
  if (other) throw cannotExpress(`install(${other.args[0]} ...)`, "it installs something other than files");
  return installCalls(join(folder, "cmake_install.cmake")).flatMap((words) => {
    const valueOf = (keyword: string): string | undefined => words[words.indexOf(keyword) + 1 || Infinity];
    const isFolder = valueOf("TYPE") === "DIRECTORY";
    const destination = valueOf("DESTINATION")!.replace("${CMAKE_INSTALL_PREFIX}", installMarks.prefix);
    if (words.includes("REGEX") || words.includes("FILES_MATCHING")) {
      const shown = `file(${words.join(" ").replaceAll(root, "src")})`;
      throw cannotExpress(withInstallFolders(shown), "it installs only a part of a folder");
    }
    const paths = words.slice(words.indexOf("FILES") + 1).filter((word) => word.startsWith("/"));
    return paths.map((path) => {
      // A folder that ends in a slash stands for its contents.
      const name = valueOf("RENAME") ?? (path.endsWith("/") ? "." : basename(path));
      // 19 names two of its results as if they lay in the tree.
      const from = isWithin(root, path) && !existsSync(path) ? join(folder, relative(root, path)) : posix.resolve(path);
      return { from, to: withInstallFolders(posix.resolve(destination, name)), isFolder };
    });
  });
}
