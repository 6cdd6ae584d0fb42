// One run of clang on one file, keyed by what the driver would really run.
import { join, posix } from "node:path";
import type { Compile } from "../clang/compile.ts";
import { unreportedInput } from "../clang/reads.ts";
import { realPathOf, withoutStagingRoot } from "../disk/mounts.ts";
import type { Action } from "../engine/action.ts";
import { packageRoot } from "../support/package-root.ts";
import { type DriverJobs, driverJobs } from "../toolchain/clang-probes.ts";
import type { Toolchain } from "../toolchain/toolchain.ts";
import { type Arguments, searchPathOf } from "./arguments.ts";
import { fixedClock } from "./clock.ts";
import type { LibraryContext } from "./context.ts";
import { pathsNamedByFlags } from "./named-paths.ts";

/** The staged name of the toolchain's prefix. */
export const llvmMount = "llvm";

// The driver is probed once for each set of flags, with these in place of what differs from file to file.
const blank = { source: join(packageRoot, "targets/probe.cl"), output: "@OUTPUT@", folder: "@FOLDER@" };

export interface ClangUse {
  readonly source: string;
  readonly output: string;
  readonly cost: number;
}

/** Files, and the folders of a kit such as ROCm's, in which the driver looks for itself. */
function pathsSoughtBy({ tree }: LibraryContext, flags: readonly string[]): string[] {
  const { words, files, folders, absent } = pathsNamedByFlags(tree, flags);
  const searched = searchPathOf(words);
  const withSubfolders = (folder: string, depth = 2): string[] => {
    const names = depth > 0 ? [...tree.view.list(tree.real(folder))] : [];
    const inner = names.map((name) => `${folder}/${name}`).filter((path) => tree.view.isFolder(tree.real(path)));
    return [folder, ...inner.flatMap((path) => withSubfolders(path, depth - 1))];
  };
  return [
    // For -include, it takes a precompiled header that lies beside the file.
    ...files.flatMap((file) => [file, `${file}.pch`, `${file}.gch`]),
    ...[...folders, ...absent].filter((path) => !searched.includes(path)).flatMap((path) => withSubfolders(path)),
  ];
}

/** What the driver makes of a command line, whose generated inputs do not exist yet. */
async function probe(
  context: LibraryContext,
  toolchain: Toolchain,
  args: readonly string[],
  flags: Arguments,
): Promise<DriverJobs> {
  const { mounts } = context.tree;
  const generated = flags.inputs.filter((path) => realPathOf(mounts, path) === undefined);
  const standIns = new Map(generated.map((path, index) => [path, `/dev${"/".repeat(index + 2)}null`]));
  const restored = new Map([...standIns].map(([path, standIn]) => [standIn, path]));
  const asked = args.map((arg) => standIns.get(arg) ?? arg);
  const paths = pathsSoughtBy(context, flags.args);
  const { jobs, warnings } = await driverJobs(toolchain, asked, { mounts, paths });
  return { jobs: jobs.map((job) => job.map((arg) => restored.get(arg) ?? withoutStagingRoot(arg))), warnings };
}

/** The user's own flags, such as -MMD, may cut the list of headers short or send it elsewhere. */
function listsAllHeaders(job: readonly string[]): boolean {
  return job.includes("-sys-header-deps") && job[job.lastIndexOf("-dependency-file") + 1] === `${blank.output}.d`;
}

/** `ownFolder` gives each source an -I of its folder, after the flags. */
export async function clangActions(
  context: LibraryContext,
  flags: Arguments,
  language: "cl" | "c" | "ir",
  ownFolder: boolean,
): Promise<(use: ClangUse) => Action> {
  const { probed: toolchain, library, tree } = context;
  const tracked = language !== "ir";
  const template = [
    ...(library.settings.triple ? [`--target=${library.settings.triple}`] : []),
    ...flags.args,
    ...(ownFolder ? [`-I${blank.folder}`] : []),
    ...(tracked ? ["-MD", "-MF", `${blank.output}.d`, "-MT", "object"] : []),
    // No `-x cl` unless the flags have it: for AMD's GPUs it also changes the level of optimisation.
    ...["-o", blank.output, ...(language === "cl" ? [] : ["-x", language]), blank.source],
  ];
  const tool = await context.toolchain.tool("clang");
  const plainAction = (use: ClangUse): Action => ({
    kind: "compile",
    subject: use.source,
    library: library.name,
    tool,
    args: filled(template, use),
    inputs: [use.source, ...flags.inputs],
    outputs: [use.output],
    portable: false,
    cost: use.cost,
  });
  if (!toolchain) return plainAction;

  let { jobs, warnings } = await probe(context, toolchain, template, flags);
  if (tracked && !listsAllHeaders(jobs[0]!)) {
    template.splice(
      -1,
      0,
      ...["-sys-header-deps", "-dependency-file", `${blank.output}.d`].flatMap((arg) => ["-Xclang", arg]),
    );
    ({ jobs, warnings } = await probe(context, toolchain, template, flags));
  }
  for (const warning of warnings) context.warn("driver", `${library.name}: ${warning}`);
  const prefix = `${toolchain.prefix}/`;
  const staged = (arg: string): string => (arg.startsWith(prefix) ? `${llvmMount}/${arg.slice(prefix.length)}` : arg);

  const program = jobs[0]![0]!;
  const direct = jobs.length === 1 && tree.view.realPath(program) === tree.view.realPath(toolchain.clang);
  // A wrapper's fingerprint does not cover the compiler behind it.
  const behind = direct ? [] : [(await toolchain.prober.program("clang", program)).fingerprint];
  const frontend = [...behind, ...jobs.flatMap((job) => job.slice(1))].map(staged);
  const searchPath = searchPathOf(frontend);
  // The driver may add device libraries that it finds on the machine.
  const linkedIn = frontend.filter((_, index) =>
    /^-mlink-(builtin-bitcode|bitcode-file)$/.test(frontend[index - 1] ?? ""),
  );
  const named = pathsNamedByFlags(
    tree,
    frontend.filter((arg) => arg !== blank.source),
  ).files;
  const inputs = [...new Set([...flags.inputs, ...linkedIn, ...named])];
  const [uncacheable, unkeyedEnv] = [unreportedInput(frontend), fixedClock()];
  const precompile = library.settings.precompile ?? [];

  return (use): Compile => ({
    ...plainAction(use),
    unkeyedEnv,
    uncacheable,
    inputs: [use.source, ...inputs],
    includes: tracked
      ? { depfile: `${use.output}.d`, format: "make", source: use.source, searchPath: filled(searchPath, use) }
      : undefined,
    resolvedArgs: filled(frontend, use),
    // The fast runner is proven on OpenCL C alone.
    frontend: { direct: direct && language !== "c", llvmMajor: toolchain.version.major, precompile },
    portable: direct,
  });
}

function filled(words: readonly string[], { source, output }: ClangUse): string[] {
  const folder = posix.dirname(source);
  return words.map((arg, index) => {
    if (words[index - 1] === "-main-file-name") return posix.basename(source);
    if (arg === blank.source) return source;
    return arg.includes("@")
      ? arg.replace(/@OUTPUT@|@FOLDER@/, (word) => (word === blank.output ? output : folder))
      : arg;
  });
}
