// The runs that a configured tree's `ninja` would make, with no trace of the scratch folder in them.
import { existsSync, readdirSync, readFileSync, realpathSync } from "node:fs";
import { basename, delimiter, dirname, join, resolve } from "node:path";
import memoize from "memoize";
import { isWithin } from "../../disk/paths.ts";
import { type Edge, readNinja } from "../../formats/ninja.ts";
import { parseResponseFile } from "../../formats/response-file.ts";
import { InputError } from "../../support/errors.ts";
import { inheritedEnvironment } from "../../support/run-program.ts";
import { shellLine } from "../../support/shell-quote.ts";
import { cannotExpress, copyTool, linkonceTool, type ToolRun } from "../run.ts";
import type { Configured, Scratch } from "./configure.ts";
import { programChanges } from "./host-program.ts";
import { isSourceOrHeader } from "./listing.ts";
import { type ShellCommand, shellCommands } from "./shell-commands.ts";
import { llvmHeaderFolders } from "./trace.ts";

/** Rules that build programs for this machine. */
const hostRule = /^(C|CXX)_/;
/** Commands that only tidy up or print, and so leave no mark on a library. */
const withoutEffect =
  /^(:|true|echo|echo_append|rm|remove|mkdir|make_directory|cmake_transform_depfile|(llvm-)?ranlib)$/;
const searchFlag = /^(-I|-isystem|-iquote|-idirafter)(.*)$/s;
const longestArgument = 8192;

export class CMakeGraph {
  readonly runs = new Map<string, ToolRun>();
  /** From each symbolic link to its file. */
  readonly links = new Map<string, string>();
  /** How the tree builds prepare_builtins otherwise than libclc does. */
  readonly programChanges = new Set<string>();
  readonly #scratch: Scratch;
  readonly #folder: string;
  readonly #edges = new Map<string, Edge>();
  readonly #toolNamed = memoize((path: string) => this.#nameOf(path));
  readonly #flags = new Map<string, string>();
  readonly #real = memoize((path: string) => resolve(this.#folder, path));
  readonly #places: RegExp;
  readonly #llvmHeaders: readonly string[];

  /** The graph holds the runs that Ninja's default goal needs, and those that make `goals`, which are real paths. */
  constructor(scratch: Scratch, { folder, trace }: Configured, goals: readonly string[]) {
    this.#scratch = scratch;
    this.#folder = folder;
    this.#llvmHeaders = llvmHeaderFolders(trace);
    const places = [folder, scratch.root];
    this.#places = new RegExp(places.map((path) => `(${path.replace(/\W/g, "\\$&")})(?![\\w.-])`).join("|"), "g");
    const edges = readNinja("build.ninja", (file) => readFileSync(resolve(folder, file), "utf8"));
    for (const edge of edges) for (const path of edge.outputs) this.#edges.set(this.#real(path), edge);

    const needed = new Set(["all", ...goals].flatMap((path) => this.#edges.get(this.#real(path)) ?? []));
    for (const edge of needed) {
      if (hostRule.test(edge.rule)) continue;
      for (const path of edge.inputs) needed.add(this.#edges.get(this.#real(path)) ?? edge);
      if (edge.rule !== "phony") this.#readEdge(edge);
    }
    this.#addWrittenFiles();
  }

  /** The text with the tree as `src` and the build folder as `out`. A path beside the tree begins with `src/..`. */
  staged(text: string): string {
    const inside = this.#withPlaces(text);
    const parent = dirname(this.#scratch.root);
    const isBeside =
      parent !== "/" && isWithin(parent, inside) && inside.startsWith("/") && !isWithin(this.#scratch.folder, inside);
    return isBeside ? `src/..${inside.slice(parent.length)}` : inside;
  }

  #withPlaces(text: string): string {
    return text.replace(this.#places, (_, build?: string) => (build ? "out" : "src"));
  }

  #readEdge(edge: Edge): void {
    let cwd = this.#folder;
    const commands = shellCommands(edge.variable("command"));
    while (commands.length > 0) {
      const command = commands.shift()!;
      const [program, ...args] = command.words as [string, ...string[]];
      const script = program === "/bin/sh" && /^CMakeFiles\/.*\.sh$/.test(args[0] ?? "") && resolve(cwd, args[0]!);
      if (program === "cd") cwd = resolve(cwd, args[0]!);
      // CMake moves a command that is too long into a script.
      else if (script) commands.unshift(...scriptLines(script).flatMap(shellCommands));
      else this.#readCommand(edge, cwd, command);
    }
  }

  #readCommand(edge: Edge, cwd: string, { words, stdout }: ShellCommand): void {
    const refusal = (reason: string): InputError =>
      cannotExpress(this.#withPlaces(shellLine(words)).replace(/(?<=^| )\/\S*\/bin\//g, ""), reason);
    const env: Record<string, string> = {};
    let rest = words;
    const isCMake = (): boolean => basename(rest[0]!) === "cmake";
    if (isCMake() && rest[1] === "-E" && rest[2] === "env") rest = rest.slice(3);
    for (let setting; (setting = /^(\w+)=(.*)$/s.exec(rest[0]!)); rest = rest.slice(1))
      env[setting[1]!] = this.staged(setting[2]!);
    const [name, ...given] = (isCMake() && rest[1] === "-E" ? rest.slice(2) : rest) as [string, ...string[]];
    const place = (path: string, from = cwd): string => this.staged(resolve(from, path));
    if (stdout === undefined && withoutEffect.test(basename(name))) return;
    const paths = given.filter((word) => !word.startsWith("-"));
    if (paths.length === 2 && (name === "create_symlink" || (name === "ln" && /^-f?s[fn]*$/.test(given[0]!))))
      return void this.links.set(place(paths[1]!), place(paths[0]!, dirname(resolve(cwd, paths[1]!))));

    const outputs = edge.outputs.map((path) => this.staged(this.#real(path)));
    const inputs = edge.inputs.map((path) => this.staged(this.#real(path)));
    const add = (run: Omit<ToolRun, "inputs">): void => {
      const earlier = this.runs.get(run.output);
      const appends = earlier?.tool === "llvm-ar" && run.tool === "llvm-ar";
      if (earlier && !appends) throw refusal("it changes a file that another command made");
      if (run.output.startsWith("src/")) throw refusal("it writes into the tree");
      if (run.args.some((arg) => arg.includes(this.#scratch.folder))) throw refusal("it names LLVM's own folders");
      this.runs.set(run.output, { ...run, inputs, ...(appends && { args: [...earlier.args, ...run.args.slice(2)] }) });
    };
    if (given.length === 2 && /^(copy|copy_if_different|cp)$/.test(name) && outputs.includes(place(given[1]!)))
      return add({ tool: copyTool, args: [place(given[0]!)], output: place(given[1]!) });
    if (isCMake()) throw refusal("it runs CMake itself");

    const args = this.#stagedArguments(edge, cwd, this.#withoutLlvmHeaders(edge, given));
    const named = args.map((arg) => arg.replace(/^-[\w-]+=/, ""));
    const output =
      stdout === undefined
        ? args.includes("-o")
          ? args[args.indexOf("-o") + 1]
          : named.find((arg) => outputs.includes(arg))
        : place(stdout);
    if (output === undefined) throw refusal("its arguments name no file that it makes");
    if (!hostRule.test(this.#edges.get(resolve(cwd, name))?.rule ?? this.#edges.get(this.#real(name))?.rule ?? ""))
      return add({ tool: this.#toolOf(name, cwd), args, output, env, stdout: stdout !== undefined });
    const [input, ...others] = args.filter((arg) => arg !== "-o" && arg !== output);
    if (!/^prepare[-_]builtins$/.test(basename(name)) || !input || others.length > 0)
      throw refusal("it runs a program that a C or C++ compiler must build first");
    for (const change of this.#changesOfProgram(resolve(cwd, name))) this.programChanges.add(change);
    add({ tool: linkonceTool, args: [input], output });
  }

  readonly #changesOfProgram = memoize((program: string): string[] => {
    const link = this.#edges.get(program) ?? this.#edges.get(this.#real(basename(program)));
    const parts = (link?.inputs ?? []).flatMap((path) => this.#edges.get(this.#real(path)) ?? []);
    const isCompile = ({ rule }: Edge): boolean => rule.includes("_COMPILER_");
    const compiles = parts.filter(isCompile).map((edge) => ({
      source: this.#real(edge.inputs[0]!),
      flags: ["DEFINES", "INCLUDES", "FLAGS"].map((name) => edge.variable(name)).join(" "),
    }));
    const libraries = parts
      .filter((edge) => hostRule.test(edge.rule) && !isCompile(edge))
      .map(({ outputs }) => outputs[0]!);
    return programChanges(compiles, libraries, this.#scratch.root);
  });

  /** libclc names LLVM's headers for prepare_builtins, but include_directories() hands them to OpenCL C's compiles too. */
  #withoutLlvmHeaders(edge: Edge, words: readonly string[]): string[] {
    const handedOn = this.#llvmHeaders.filter((folder) => edge.variable("INCLUDES").includes(folder));
    const places = handedOn.map((folder) => words.indexOf(`-I${folder}`));
    return words.filter((_, index) => !places.includes(index));
  }

  #stagedArguments(edge: Edge, cwd: string, words: readonly string[]): string[] {
    const listed = (word: string): string | string[] => {
      if (!word.startsWith("@")) return word;
      const file = resolve(cwd, word.slice(1));
      if (file === this.#real(edge.variable("rspfile"))) return parseResponseFile(edge.variable("rspfile_content"));
      return file.startsWith(this.#folder) && existsSync(file) ? parseResponseFile(readFileSync(file, "utf8")) : word;
    };
    return words.flatMap(listed).map((word, index, all) => {
      if (word.startsWith("-") || word === "") return this.#stagedFlag(word, cwd);
      // A link before `..` decides where that leads, so the tree resolves it.
      if (word.startsWith("/")) return this.staged(word);
      const [path, before] = [resolve(cwd, word), all[index - 1] ?? ""];
      const isPath =
        before === "-o" ||
        searchFlag.exec(before)?.[2] === "" ||
        (/[./]/.test(word) && (this.#edges.has(path) || this.runs.has(this.staged(path)) || existsSync(path)));
      return this.staged(isPath ? path : word);
    });
  }

  #stagedFlag(word: string, cwd: string): string {
    const known = this.#flags.get(word);
    if (known !== undefined) return known;
    const [, flag, folder] = searchFlag.exec(word) ?? [];
    const staged = folder ? flag + this.staged(resolve(cwd, folder)) : this.staged(word);
    if (!folder || folder.startsWith("/")) this.#flags.set(word, staged);
    return staged;
  }

  #toolOf(program: string, cwd: string): string {
    return this.#toolNamed(program.includes("/") ? resolve(cwd, program) : program);
  }

  #nameOf(path: string): string {
    const { folder, machine } = this.#scratch;
    if (this.#withPlaces(path) !== path) return this.#withPlaces(path);
    const name = basename(path)
      .replace(/^(python3)\.\d+$|^([a-z-]+)-\d+$/, "$1$2")
      .replace(/^ar$/, "llvm-ar");
    // CMake finds some tools beside LLVM's package, where clcforge may have been told to take another.
    const isOfPackage = machine.llvmPrefix !== undefined && dirname(path) === join(machine.llvmPrefix, "bin");
    if (isWithin(folder, path) || isOfPackage || path === name || name === "python3" || name === "llvm-ar") return name;
    if (!Object.hasOwn(machine.programs, name))
      return inheritedEnvironment().PATH?.split(delimiter).includes(dirname(path)) ? basename(path) : path;
    const ours = machine.programs[name];
    if (ours && existsSync(path) && realpathSync(path) === realpathSync(ours)) return name;
    const option = name === "clang" || name === "llvm-spirv" ? name : `tool ${name}=PATH`;
    throw new InputError(
      `this tree's CMake runs '${path}', not ${ours ? `'${ours}'` : `a ${name} that clcforge found`}; name it with --${option}`,
    );
  }

  /** A source or header that configuring wrote becomes a command that prints it. */
  #addWrittenFiles(): void {
    for (const name of readdirSync(this.#folder, { recursive: true, encoding: "utf8" })) {
      const output = `out/${name}`;
      if (!isSourceOrHeader(name) || name.includes("CMakeFiles/") || this.runs.has(output)) continue;
      const text = this.#withPlaces(readFileSync(this.#real(name), "utf8"));
      const pieces = text.match(new RegExp(`.{1,${longestArgument}}`, "gsu")) ?? [];
      this.runs.set(output, { tool: "printf", args: ["%s", ...pieces], output, stdout: true, inputs: [] });
    }
  }
}

function scriptLines(path: string): string[] {
  return readFileSync(path, "utf8")
    .split("\n")
    .filter((line) => line !== "set -e");
}
