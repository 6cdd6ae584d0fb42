// What a configured tree would install, from CMake's file API.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { basename, join, posix, resolve } from "node:path";
import { type Configured, installMarks } from "./configure.ts";
import { cannotExpress } from "../run.ts";

export interface InstallRule {
  /** A real path. */
  readonly from: string;
  /** A layout's template, or an absolute path if it lies outside the prefix. */
  readonly to: string;
  readonly isFolder: boolean;
}

interface Installer {
  readonly type: string;
  readonly destination?: string;
  readonly paths?: readonly (string | { from: string; to: string })[];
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

export function installRules({ folder }: Configured, root: string): InstallRule[] {
  const replies = join(folder, ".cmake/api/v1/reply");
  const installers = readdirSync(replies)
    .filter((name) => name.startsWith("directory-"))
    .flatMap(
      (name) => (JSON.parse(readFileSync(join(replies, name), "utf8")) as { installers: Installer[] }).installers,
    );
  const filter = /^.* TYPE DIRECTORY .* REGEX .*$/m.exec(readFileSync(join(folder, "cmake_install.cmake"), "utf8"));
  if (filter)
    throw cannotExpress(
      withInstallFolders(filter[0].trim().replaceAll(root, "src")),
      "it installs only a part of a folder",
    );
  return installers.flatMap(({ type, destination = "", paths = [] }) => {
    if (!["file", "directory", "target"].includes(type))
      throw cannotExpress(`install(${type.toUpperCase()} ...)`, "it installs something other than files");
    return paths.map((path) => {
      const [from, name] = typeof path === "string" ? [path, basename(path)] : [path.from, path.to];
      const to = withInstallFolders(posix.resolve(installMarks.prefix, destination, name));
      // 19 names two of its results as if they lay in the tree.
      const isInTree = type !== "target" && existsSync(resolve(root, from));
      return { from: resolve(isInTree ? root : folder, from), to, isFolder: type === "directory" };
    });
  });
}
