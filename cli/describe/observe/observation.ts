// What one configured tree builds and installs: its libraries, each with its recipe. No command is left unaccounted for.
import { existsSync, readFileSync } from "node:fs";
import { posix } from "node:path";
import { escapeBraces } from "../../project/template.ts";
import { type Recipe, RecipeReader } from "../recipe.ts";
import { cannotExpress, copyTool, type ToolRun } from "../run.ts";
import { CMakeGraph } from "./cmake-graph.ts";
import type { Configured, Scratch } from "./configure.ts";
import { installRules, withInstallFolders } from "./install-rules.ts";
import { isSourceOrHeader } from "./listing.ts";

export interface SeenLibrary {
  /** These are names under the output folder. */
  readonly output: string;
  readonly aliases: readonly string[];
  readonly archive?: string;
  readonly recipe: Recipe;
}

/** A library's file, a folder of the tree, or any other file by its text. `to` is a layout's template. */
export type Installed = { readonly to: string } & (
  { readonly file: string } | { readonly folder: string } | { readonly text: string }
);

export interface ConfiguredTree {
  /** The targets that CMake announced. */
  readonly targets: readonly string[];
  readonly libraries: readonly SeenLibrary[];
  readonly installed: readonly Installed[];
  /** The folders outside the prefix that it installs into, which no layout can. */
  readonly outsidePrefix: readonly string[];
  /** The variables that were given, but that nothing read. */
  readonly unused: readonly string[];
  /** How prepare_builtins is built otherwise than in libclc. */
  readonly programChanges: readonly string[];
}

const longestText = 16_000;

const nameOf = (path: string): string => (path.startsWith("out/") ? path.slice("out/".length) : posix.basename(path));

export function observe(scratch: Scratch, configured: Configured): ConfiguredTree {
  const rules = installRules(configured, scratch.root);
  const graph = new CMakeGraph(
    scratch,
    configured,
    rules.map(({ from }) => from),
  );
  const { runs } = graph;
  const links = new Map(graph.links);
  const installedFiles = new Set(rules.map(({ from }) => graph.staged(from)));
  for (const { tool, args, output } of runs.values())
    if (tool === copyTool && installedFiles.has(args[0]!) && runs.has(args[0]!)) links.set(output, args[0]!);
  const fileBehind = (path: string, depth = 0): string =>
    links.has(path) && depth < 16 ? fileBehind(links.get(path)!, depth + 1) : path;
  const aliasesOf = (path: string): string[] => [...links.keys()].filter((link) => fileBehind(link) === path);

  const consumed = new Set([...runs.values()].flatMap(({ args, output }) => args.filter((arg) => arg !== output)));
  const isKept = ({ output }: ToolRun): boolean => installedFiles.has(output) || aliasesOf(output).length > 0;
  // Up to 18, opt also runs for the SPIR-V targets, and nothing reads its result.
  const isIdle = (run: ToolRun): boolean =>
    !isKept(run) &&
    (isSourceOrHeader(run.output) ||
      (run.tool === "opt" &&
        [...runs.values()].some((other) => other !== run && other.args.includes(run.args.at(-1)!))));
  const ends = [...runs.values()].filter(
    ({ output }) =>
      /\.(bc|spv|a)$/.test(output) && !links.has(output) && (installedFiles.has(output) || !consumed.has(output)),
  );
  const roots = ends.filter((run) => !isIdle(run)).map(({ output }) => output);

  const reader = new RecipeReader(scratch.tree, runs);
  const archives = new Map<string, string>();
  for (const archive of roots.filter((path) => path.endsWith(".a"))) {
    const owner = roots.find(
      (path) =>
        !path.endsWith(".a") && !archives.has(path) && reader.ownObjects(path)[0] === reader.ownObjects(archive)[0],
    );
    if (owner) archives.set(owner, archive);
  }
  const libraries = roots
    .filter((path) => ![...archives.values()].includes(path))
    .map((path) => {
      const archive = archives.get(path);
      const names = { output: nameOf(path), aliases: aliasesOf(path).map(nameOf), archive: archive && nameOf(archive) };
      return { ...names, recipe: reader.read(path, archive) };
    });
  const stray = [...runs.values()].find((run) => !reader.used.has(run) && !links.has(run.output) && !isIdle(run));
  if (stray) throw cannotExpress(stray, "no library is made from its result");
  const loose = [...links].find(([link]) => !roots.includes(fileBehind(link)) || fileBehind(link).endsWith(".a"));
  if (loose) throw cannotExpress(`ln -s ${loose[1]} ${loose[0]}`, "it links to something that is no library");

  // CMake's own install would fail on such a file.
  const exists = (from: string): boolean => runs.has(fileBehind(graph.staged(from))) || existsSync(from);
  const outside = rules.filter(({ to }) => to.startsWith("/"));
  const installed = rules
    .filter((rule) => !outside.includes(rule) && exists(rule.from))
    .map(({ from, to, isFolder }): Installed => {
      const path = graph.staged(from);
      if (roots.includes(fileBehind(path))) return { to, file: nameOf(path) };
      if (isFolder && path.startsWith("src/")) return { to, folder: path.slice("src/".length) };
      const text =
        isFolder || (runs.has(path) && runs.get(path)!.tool !== "printf") ? "\0" : readFileSync(from, "utf8");
      if (text.length > longestText || /[\0\uFFFD]/.test(text))
        throw cannotExpress(`install(${path} DESTINATION ${to})`, "it is no library, folder of the tree or short text");
      return { to, text: withInstallFolders(escapeBraces(text)) };
    });
  const { log } = configured;
  return {
    targets: Array.from(
      log.matchAll(/libclc target '(.+)' is enabled|^BUILDING (.+)/gm),
      (match) => match[1] ?? match[2]!,
    ),
    libraries,
    installed,
    outsidePrefix: outside.map(({ to }) => posix.dirname(to)),
    unused: /were not used by the project:\s+((?:\S+\n *)+)/.exec(log)?.[1]!.match(/\S+/g) ?? [],
    programChanges: [...graph.programChanges],
  };
}
