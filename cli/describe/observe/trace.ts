// Reads CMake's trace of a configure, to learn what the answer depends on: what it read, globbed, tested for and ran.
import { existsSync, readFileSync } from "node:fs";
import { basename, dirname, resolve } from "node:path";
import { isWithin } from "../../disk/paths.ts";
import { parseCMakeCalls } from "../../project/cmake-calls.ts";
import type { InputKind } from "../../project/cmake-inputs.ts";

/** One command as CMake ran it. Its variables are expanded, and its lists split. */
export interface TracedCommand {
  readonly file: string;
  readonly line: number;
  readonly name: string;
  readonly args: readonly string[];
  /** Whether it stands in the project's own code, and not in a module of CMake's or LLVM's. */
  readonly isOwn: boolean;
}

export interface Dependencies {
  /** Absolute paths and patterns, other than those in the scratch folder. */
  readonly paths: readonly { readonly kind: InputKind; readonly path: string }[];
  readonly environment: readonly string[];
  /** The modules of CMake and of LLVM that were run. */
  readonly modules: readonly string[];
  /** Something that it did whose result cannot be checked without doing it again. */
  readonly untracked?: string;
}

/** `isModule` tells the files of CMake's and LLVM's own from those of the project. */
export function readTrace(text: string, isModule: (file: string) => boolean): TracedCommand[] {
  return text.split("\n").flatMap((line) => {
    const { file, cmd, args, line: number } = JSON.parse(line || "{}") as Record<string, string> & { args: string[] };
    if (cmd === undefined) return [];
    const words = args.flatMap((arg) => arg.split(";"));
    return { file: file!, line: Number(number), name: cmd.toLowerCase(), args: words, isOwn: !isModule(file!) };
  });
}

/** The project's commands that were run, as they are written, each once. */
export function writtenCalls(trace: readonly TracedCommand[]): { place: string; name: string; words: string[] }[] {
  const own = trace.filter(({ isOwn, file }) => isOwn && existsSync(file));
  const places = new Set(own.map(({ file, line }) => `${file}:${line}`));
  return [...new Set(own.map(({ file }) => file))].flatMap((file) =>
    parseCMakeCalls(readFileSync(file, "utf8").replace(/^\uFEFF/, ""), file)
      .map(({ name, args, line }) => ({ place: `${file}:${line}`, name, words: args.map(({ text }) => text) }))
      .filter(({ place }) => places.has(place)),
  );
}

/** The folders that LLVM's package has put in LLVM_INCLUDE_DIRS. */
export function llvmHeaderFolders(trace: readonly TracedCommand[]): readonly string[] {
  const setting = trace.findLast(
    ({ isOwn, name, args }) => !isOwn && name === "set" && args[0] === "LLVM_INCLUDE_DIRS",
  );
  return setting?.args.slice(1) ?? [];
}

/** What these do inside CMake's and LLVM's modules depends only on the toolchain, which is tracked by other means. */
function setsUpToolchain({ name, args: [first = ""] }: TracedCommand): boolean {
  if (name === "find_package") return /^(LLVM|Clang|Python3|Python)$/.test(first);
  if (name === "include") return /^(AddLLVM|GNUInstallDirs|HandleLLVMOptions|LLVM-Config|CTest)$/.test(first);
  return /^(project|enable_language|add_llvm_\w+|llvm_\w+|setup_host_tool)$/.test(name);
}

/** The folder with CMake's own modules, and with those that other packages install for it. */
export const dataOfCMake = /\/share\/cmake[-\d.]*\//;

const isLlvmProgram = (path: string): boolean => /^(clang|opt|llc|llvm-[a-z-]+)(-\d+)?$/.test(basename(path));
const isModuleOfCMake = (path: string): boolean => new RegExp(`${dataOfCMake.source}Modules/`).test(path);
const testsPath = /^(EXISTS|IS_DIRECTORY|IS_SYMLINK|IS_READABLE|IS_WRITABLE|IS_EXECUTABLE)$/;
const readsFile = /^(READ|STRINGS|SIZE|MD5|SHA\w+)$/;
const writesFile = /^(WRITE|APPEND|TOUCH|TOUCH_NOCREATE|MAKE_DIRECTORY|REMOVE|REMOVE_RECURSE)$/;
const onlySpellsPaths = /^(TO_CMAKE_PATH|TO_NATIVE_PATH|RELATIVE_PATH)$/;
const neverRepeatable =
  /^(try_compile|try_run|exec_program|site_name|cmake_host_system_information|load_cache|find_(file|path|library))$/;

/** The words of execute_process that make up its commands. */
function commandWords(args: readonly string[]): string[][] {
  const keyword = /^(COMMAND|WORKING_DIRECTORY|TIMEOUT|ENCODING|(RESULTS?|OUTPUT|ERROR|INPUT|COMMAND|ECHO)_[A-Z_]+)$/;
  return args.flatMap((arg, index) => {
    const rest = args.slice(index + 1);
    const end = rest.findIndex((word) => keyword.test(word));
    return arg === "COMMAND" ? [rest.slice(0, end < 0 ? undefined : end)] : [];
  });
}

/**
 * Releases 15 to 18 and 23 define a language for CMake. They look for its template, which they then read, and try whether
 * its compiler works. Neither depends on more than the toolchain and the files that are named.
 */
function setsUpLanguage({ file, name, args }: TracedCommand): boolean {
  if (name === "find_file") return /^CMake\w+Compiler\.cmake\.in$/.test(args[1] ?? "");
  if (!/^CMakeTest\w+Compiler\.cmake$/.test(basename(file))) return false;
  if (name === "try_compile") return /^CMAKE_\w+_COMPILER_WORKS$/.test(args[0] ?? "");
  return name === "execute_process" && commandWords(args).every(([program = ""]) => isLlvmProgram(program));
}

/** The paths in `tools` are the toolchain's. They are left out, so that a kept description holds on other machines. */
export function dependenciesOf(
  trace: readonly TracedCommand[],
  scratchFolder: string,
  tools: readonly string[],
): Dependencies {
  const paths = new Map<string, Dependencies["paths"][number]>();
  const untracked: string[] = [];
  // A relative path starts from the folder of the CMakeLists.txt that is running, even inside a function from elsewhere.
  let folder = "/";
  const isScratch = (path: string): boolean => isWithin(scratchFolder, resolve(folder, path));
  const track = (kind: InputKind, ...given: string[]): void => {
    for (const path of given.filter((each) => each !== "" && !isScratch(each)).map((each) => resolve(folder, each)))
      paths.set(`${kind} ${path}`, { kind, path });
  };

  /** Gives false for a command whose effect cannot be tracked. */
  const follow = ({ name, args }: TracedCommand): boolean => {
    const [first = "", second = ""] = args;
    if (["if", "elseif", "while"].includes(name)) {
      track("exists", ...args.filter((arg, index) => testsPath.test(args[index - 1] ?? "") && !tools.includes(arg)));
      return !args.includes("IS_NEWER_THAN");
    }
    if (name === "file") {
      if (readsFile.test(first)) track("contents", second);
      else if (first.startsWith("GLOB")) {
        const isValue = (index: number): boolean => /^(RELATIVE|LIST_DIRECTORIES)$/.test(args[index - 1]!);
        const patterns = args.filter((arg, index) => index > 1 && !isValue(index) && !/^[A-Z_]+$/.test(arg));
        track(first === "GLOB" ? "glob" : "globRecurse", ...patterns);
        return !args.includes("FOLLOW_SYMLINKS");
      } else if (first === "GENERATE") track("contents", ...args.filter((_, index) => args[index - 1] === "INPUT"));
      else return onlySpellsPaths.test(first) || (writesFile.test(first) && isScratch(second));
    } else if (name === "configure_file") {
      track("contents", first);
      // A relative output lies in the build folder.
      return !second.startsWith("/") || isScratch(second);
    } else if (name === "add_subdirectory") {
      // A file without a command leaves no line in the trace.
      track("contents", `${first}/CMakeLists.txt`);
    } else if (name === "include") {
      // A module's name is looked up along a path, where a file of that name may yet appear.
      if (!/[./]/.test(first)) return !args.includes("OPTIONAL");
      if (!isModuleOfCMake(first)) track("contents", first);
    } else if (name === "execute_process") {
      const asksTool = ([program = "", ...rest]: string[]): boolean =>
        isLlvmProgram(program) && rest.every((word) => /^(-[\w=-]+|\w+)$/.test(word));
      return commandWords(args).every(asksTool) && !args.includes("INPUT_FILE");
    } else if (name === "find_program") return isLlvmProgram(second === "NAMES" ? args[2]! : second);
    else if (name === "string") return !/^(TIMESTAMP|RANDOM)$/.test(first);
    return name !== "find_package" && !neverRepeatable.test(name);
  };

  let cause: TracedCommand | undefined;
  for (const command of trace) {
    if (command.isOwn) {
      cause = command;
      track("contents", command.file);
      if (basename(command.file) === "CMakeLists.txt") folder = dirname(command.file);
    }
    if (!cause || setsUpToolchain(cause)) continue;
    if (setsUpLanguage(command)) track("contents", ...command.args.filter((arg) => /^\/.*\.(cl|ll)$/.test(arg)));
    else if (!follow(command)) {
      // The scratch folder has a new name in every run, and a description must not change with it.
      const words = cause.args.slice(0, 2).map((arg) => (arg.startsWith(scratchFolder) ? basename(arg) : arg));
      untracked.push(`${cause.name}(${words.join(" ")}) in ${basename(cause.file)}`);
    }
  }

  const code = writtenCalls(trace).flatMap(({ words }) => words);
  const templates = [...paths.values()].filter(
    ({ kind, path }) => kind === "contents" && path.endsWith(".in") && existsSync(path),
  );
  const texts = [...code, ...templates.map(({ path }) => readFileSync(path, "utf8"))];
  const environment = new Set(
    texts.flatMap((text) => Array.from(text.matchAll(/\bENV\{([^{}]*)/g), (match) => match[1]!)),
  );
  if ([...environment].some((name) => name.includes("$")))
    untracked.push("a variable of the environment whose name it computes");
  return {
    paths: [...paths.values()],
    environment: [...environment],
    modules: [...new Set(trace.flatMap(({ isOwn, file }) => (isOwn || isScratch(file) ? [] : file)))],
    untracked: untracked[0],
  };
}
