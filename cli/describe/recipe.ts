// How one library is made, read from runs. CMake's runs and the plan's go through this one reader, so equal recipes
// mean equal commands, but for the differences that docs/guides/patched-trees.md states. Its strings are templates.
import { posix } from "node:path";
import type { Command, Flag } from "../project/schema.ts";
import { escapeBraces, referencesIn } from "../project/template.ts";
import type { Tree } from "../project/tree.ts";
import { type FlagSet, flagSetOf, flagText, groupedFlags } from "./flags.ts";
import { isSourceOrHeader } from "./observe/listing.ts";
import { cannotExpress, copyTool, generatedName, linkonceTool, type ToolRun, type ToolRuns } from "./run.ts";

/** A source, and what makes its object. */
export interface SourceUnit {
  /** A staged path, or the name of a generator. */
  readonly source: string;
  /** Present if clang compiles or preprocesses it. */
  readonly clang?: { readonly flags: FlagSet; readonly includes: readonly string[] };
  readonly assembler?: readonly string[];
}

/** Objects that become one file. */
export interface Group {
  readonly combine: "link" | "archive" | "none";
  readonly flags: readonly string[];
  readonly units: readonly SourceUnit[];
}

/** A step that descriptions have a word for, or a command, in which `{layer:N}` stands for the recipe's Nth group. */
export type RecipeStep =
  | {
      readonly tool: "opt" | "llvm-spirv" | "backend" | "linkonce";
      readonly flags: readonly string[];
      readonly command: Command;
    }
  | { readonly tool?: undefined; readonly command: Command };

export interface Recipe {
  /** The library's own, then its layers. */
  readonly groups: readonly Group[];
  readonly steps: readonly RecipeStep[];
  readonly generators: Readonly<Record<string, Command>>;
  /** The groups in the archive beside it. */
  readonly archive?: readonly number[];
  /** Only an archive keeps the names of objects. */
  readonly objectSuffix?: string;
}

/** They change no library: what clcforge adds for speed or silence, and how a build learns of headers. */
export const immaterial =
  /^(-c|-MM?D|-MP|-M[FTQ] .*|-o .*|-suppress-warnings|-Wno-bitwise-conditional-parentheses|-disable-verify|-preserve-bc-uselistorder=false|-Xclang -no-emit-llvm-uselists)$/s;
const immaterialToText = /^(-E|-P|-x cl|-emit-llvm|-cl-no-stdinc)$/;

export function typicalFlags({ groups }: Recipe): string[] {
  return Object.values(groups[0]!.units.findLast(({ clang }) => clang)?.clang?.flags ?? {})
    .flat()
    .map(flagText);
}

export function tripleOf(recipe: Recipe): string | undefined {
  return typicalFlags(recipe)
    .find((flag) => flag.startsWith("--target="))
    ?.slice("--target=".length);
}

export class RecipeReader {
  /** The runs that the recipes so far account for. */
  readonly used = new Set<ToolRun>();
  readonly #tree: Tree;
  readonly #runs: ToolRuns;
  readonly #modules = new Map<string, boolean>();
  readonly #flagSets = new Map<string, FlagSet>();
  #generators: Record<string, Command> = {};
  #combined: string[] = [];

  constructor(tree: Tree, runs: ToolRuns) {
    this.#tree = tree;
    this.#runs = runs;
  }

  read(library: string, archive?: string): Recipe {
    this.#generators = {};
    const chain: ToolRun[] = [];
    let path = library;
    for (let run; (run = this.#producer(path)) && this.#isModule(path) && !this.#combines(run);) {
      chain.unshift(run);
      path = this.#mainInput(run);
    }
    this.#combined = [path];
    const steps = chain.map((run) => this.#step(run));
    const groups = this.#combined.map((each) => this.#group(each));
    const isArchived = archive !== undefined || groups[0]!.combine === "archive";
    return {
      groups,
      steps,
      generators: this.#generators,
      archive: archive === undefined ? undefined : this.#groupsIn(this.#producer(archive)!),
      objectSuffix: isArchived ? posix.extname(this.ownObjects(library)[0]!) : undefined,
    };
  }

  /** Those that the file is made of, less its layers. */
  ownObjects(path: string): string[] {
    const run = this.#producer(path);
    if (!run || !this.#isModule(path)) return [path];
    return this.#combines(run) ? this.#filesOf(run) : this.ownObjects(this.#mainInput(run));
  }

  #producer(path: string): ToolRun | undefined {
    const run = this.#runs.get(path);
    if (run) this.used.add(run);
    return run?.tool === copyTool && this.#runs.has(run.args[0]!) ? this.#producer(run.args[0]!) : run;
  }

  #filesOf({ args, output }: ToolRun): string[] {
    return args.filter((arg) => arg !== output && (this.#runs.has(arg) || /^(src\/|\/)/.test(arg)));
  }

  #isModule(path: string): boolean {
    if (!this.#modules.has(path)) {
      const run = this.#runs.get(path);
      const links = run?.tool === "llvm-link" || run?.tool === "llvm-ar";
      this.#modules.set(path, links || (run !== undefined && this.#filesOf(run).some((file) => this.#isModule(file))));
    }
    return this.#modules.get(path)!;
  }

  #combines(run: ToolRun): boolean {
    return !this.#filesOf(run).some((file) => this.#isModule(file));
  }

  #mainInput(run: ToolRun): string {
    return this.#filesOf(run).find((file) => this.#isModule(file))!;
  }

  #step(run: ToolRun): RecipeStep {
    const input = this.#mainInput(run);
    const command = this.#command(run, input);
    const flags = groupedFlags(command.run.slice(1)).filter(
      (flag) => flag !== "{input}" && !immaterial.test(flagText(flag)),
    );
    const isPlain = !run.stdout && !command.env && run.args.includes("-o") && referencesIn(flags, "layer").length === 0;
    if (run.tool === linkonceTool) return { tool: linkonceTool, flags: [], command };
    if (isPlain && (run.tool === "opt" || run.tool === "llvm-spirv"))
      return { tool: run.tool, flags: flags.flat(), command };
    const triple = flags.findLast((flag) => /^--target=spirv/.test(flagText(flag)));
    if (!isPlain || run.tool !== "clang" || !triple) return { command };
    const rest = flags.filter((flag) => !/^(--target=.*|-x ir)$/.test(flagText(flag)));
    return { tool: "backend", flags: [triple, ...rest].flat(), command };
  }

  #command(run: ToolRun, input?: string): Command {
    const template = (word: string): string => this.#template(run, word, input);
    const isNamed = (path: string): boolean =>
      [run.tool, ...run.args].some((arg) => `${path}/`.startsWith(`${arg.replace(/^-[\w-]+=/, "")}/`));
    const inputs = run.inputs.filter((path) => path.startsWith("src/") && !isNamed(path)).sort();
    const env = Object.entries(run.env ?? {}).map(([name, value]) => [name, template(value)] as const);
    return {
      run: [run.tool, ...run.args].map(template),
      ...(run.stdout && { stdout: true }),
      ...(inputs.length > 0 && { inputs: inputs.map((path) => escapeBraces(path.slice("src/".length))) }),
      ...(env.length > 0 && { env: Object.fromEntries(env) }),
    };
  }

  #template(run: ToolRun, word: string, input?: string): string {
    const [, lead, path] = /^(|-[\w-]+=|-I|@)(out(?:\/.*)?)$/s.exec(word) ?? [];
    if (word === run.output || path === run.output) return `${lead ?? ""}{output}`;
    if (path === undefined || run.tool === "printf")
      return escapeBraces(word).replace(/(?<=^|=|^-I|^@)src(?=\/)/g, "{src}");
    if (path === input) return `${lead}{input}`;
    if (!this.#runs.has(path)) throw cannotExpress(run, `no command makes '${path}'`);
    if (!this.#isModule(path)) return `${lead}{generated:${this.#generated(path)}}`;
    if (input === undefined || !this.#combines(this.#producer(path)!))
      throw cannotExpress(run, "it joins two chains of steps");
    if (!this.#combined.includes(path)) this.#combined.push(path);
    return `${lead}{layer:${this.#combined.indexOf(path)}}`;
  }

  #generated(path: string): string {
    const run = this.#runs.get(path)!;
    this.used.add(run);
    const { tool, args, output } = run;
    const name = generatedName(path);
    this.#generators[name] ??= this.#command(
      tool === copyTool && args.length === 1 ? { ...run, args: [...args, output] } : run,
    );
    return name;
  }

  #group(path: string): Group {
    if (!this.#isModule(path)) return { combine: "none", flags: [], units: [this.#unit(path)] };
    const run = this.#producer(path)!;
    const objects = this.#filesOf(run);
    const units = objects.map((object) => this.#unit(object, run));
    if (run.tool === "llvm-link") return { combine: "link", flags: this.#flagsOf(run, objects), units };
    if (!/^-?q[csD]*$/.test(run.args[0]!) || objects.length !== run.args.length - 2)
      throw cannotExpress(run, "it does more than append objects to an archive");
    return { combine: "archive", flags: [], units };
  }

  #groupsIn(archive: ToolRun): number[] {
    const members = this.#filesOf(archive);
    const groups = this.#combined.map((path) => this.ownObjects(path));
    const order = groups.map((_, index) => index).filter((index) => members.includes(groups[index]![0]!));
    order.sort((a, b) => members.indexOf(groups[a]![0]!) - members.indexOf(groups[b]![0]!));
    if (order.flatMap((index) => groups[index]!).join() !== members.join())
      throw cannotExpress(archive, "its members are not those of the library and its layers");
    return order;
  }

  #flagsOf(run: ToolRun, files: readonly string[]): string[] {
    const inputs = new Set(files);
    return groupedFlags(run.args.filter((arg) => !inputs.has(arg)))
      .filter((flag) => !immaterial.test(flagText(flag)))
      .flat()
      .map((word) => this.#template(run, word));
  }

  #sourceOf(path: string, user?: ToolRun): string {
    if (this.#runs.has(path)) return this.#generated(path);
    if (path.startsWith("out/")) throw cannotExpress(user ?? path, `no command of LLVM's makes '${path}'`);
    return this.#tree.canonical(path);
  }

  #unit(object: string, user?: ToolRun): SourceUnit {
    const run = this.#producer(object);
    if (run?.tool === "llvm-as" && this.#filesOf(run).length === 1) {
      const text = this.#filesOf(run)[0]!;
      const [assembler, earlier] = [this.#flagsOf(run, [text]), this.#producer(text)];
      const preprocesses = earlier?.tool === "clang" && earlier.args.includes("-E");
      return {
        ...((preprocesses && this.#compile(earlier, ".ll")) || { source: this.#sourceOf(text, run) }),
        assembler,
      };
    }
    const compiled = run?.tool === "clang" && run.args.includes("-c") && this.#compile(run, ".cl");
    if (compiled) return compiled;
    const source = this.#sourceOf(object, user);
    return source.endsWith(".ll") ? { source, assembler: [] } : { source };
  }

  #compile(run: ToolRun, ending: string): SourceUnit | undefined {
    const all = groupedFlags(run.args);
    const [path, another] = all.filter((flag): flag is string => typeof flag === "string" && /^[^-@]/.test(flag));
    if (!path?.endsWith(ending) || another || Object.keys(run.env ?? {}).length > 0) return undefined;
    const source = this.#sourceOf(path, run);
    const folders = new Set<string>();
    const flags: Flag[] = [];
    for (const flag of all) {
      const text = flagText(flag);
      if (text.startsWith("-I")) this.#foldersFor(text.slice(2)).forEach((folder) => folders.add(folder));
      else if (flag !== path && !immaterial.test(text) && !(ending === ".ll" && immaterialToText.test(text)))
        flags.push(flag);
    }
    const includes = [...folders];
    // Releases differ in the last folder of these, which is not theirs or holds nothing that they include.
    const idle = this.#runs.has(path) ? "src" : ending === ".ll" ? posix.dirname(source) : undefined;
    if (includes.at(-1) === idle) includes.pop();
    return { source, clang: { flags: this.#flagSet(run, flags), includes } };
  }

  /** Thousands of compiles share a few. A flag that names a built file means something else in each. */
  #flagSet(run: ToolRun, flags: readonly Flag[]): FlagSet {
    const key = flags.join("\0");
    const template = (word: string): string => this.#template(run, word);
    const set =
      this.#flagSets.get(key) ??
      flagSetOf(flags.map((flag) => (typeof flag === "string" ? template(flag) : flag.map(template))));
    if (!/\bout\b|-Iout/.test(key)) this.#flagSets.set(key, set);
    return set;
  }

  /** A folder of CMake's build stands for the generated headers under it. */
  #foldersFor(folder: string): string[] {
    if (!/^out(\/|$)/.test(folder)) return [this.#tree.canonicalFolder(folder.replace(/(\/\.?)+$/, ""))];
    const top = posix.join(folder, "/");
    const headers = [...this.#runs.keys()].filter(
      (path) => path.startsWith(top) && isSourceOrHeader(path) && !/\.(cl|ll)$/.test(path),
    );
    return headers
      .sort()
      .map(
        (path) => `{folderOf:${this.#generated(path)}}${"/..".repeat(path.slice(top.length).split("/").length - 1)}`,
      );
  }
}
