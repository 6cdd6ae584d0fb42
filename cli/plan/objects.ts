// From each source of a library to its object: compiled, assembled, or first passed through a rule.
import { posix } from "node:path";
import { isDeepStrictEqual } from "node:util";
import picomatch from "picomatch";
import type { Command, Flag, Policy, Settings } from "../project/schema.ts";
import type { Source } from "../project/sources.ts";
import { escapeBraces } from "../project/template.ts";
import { InputError } from "../support/errors.ts";
import { expandArguments, joinArguments, typedArguments } from "./arguments.ts";
import { clangActions } from "./clang-action.ts";
import { planCommand } from "./command.ts";
import type { LibraryContext } from "./context.ts";
import { shortDigest } from "./graph-builder.ts";
import { inliningArguments, libraryPolicy } from "./inlining.ts";

export interface PlannedObject {
  /** The staged source, generated or not. */
  readonly source: string;
  readonly object: string;
  /** Undefined for IR, which keeps its own attributes. */
  readonly policy?: Policy;
}

export type Layer = NonNullable<Settings["layers"]>[string];

type PerFile = NonNullable<Settings["perFile"]>[string];

/** What clang is given. IR is only preprocessed. */
type Input = "cl" | "c" | "ll";

interface FileSettings {
  readonly flags: readonly Flag[];
  readonly policy: Policy;
}

const allFlags = "{flags:clang}";
const generatedSeconds = 2;
const secondsPerByte = 1 / 100_000;

function changed(flags: readonly Flag[], { flags: added = [], without = [] }: Layer): Flag[] {
  return [...flags.filter((flag) => !without.some((unwanted) => isDeepStrictEqual(flag, unwanted))), ...added];
}

function withoutFlag(words: readonly string[], flag: Flag): string[] {
  const unwanted = [flag].flat();
  const at = words.findIndex((_, index) => isDeepStrictEqual(words.slice(index, index + unwanted.length), unwanted));
  return at < 0 ? [...words] : withoutFlag(words.toSpliced(at, unwanted.length), flag);
}

export class ObjectPlanner {
  readonly #context: LibraryContext;
  readonly #layer: Layer;
  readonly #folder: string;
  readonly #sources: readonly Source[];
  readonly #compilers = new Map<string, ReturnType<typeof clangActions>>();
  readonly #perFile: [(path: string) => boolean, PerFile][];

  /** `folder` takes the objects. */
  constructor(context: LibraryContext, layer: Layer, sources: readonly Source[], folder: string) {
    this.#context = context;
    this.#layer = layer;
    this.#sources = sources;
    this.#folder = folder;
    this.#perFile = Object.entries(context.library.settings.perFile ?? {}).map(([glob, settings]) => [
      picomatch(context.tree.staged(glob)),
      settings,
    ]);
  }

  plan(): Promise<PlannedObject[]> {
    return Promise.all(this.#sources.map((source) => this.#planOne(source)));
  }

  async #planOne(source: Source): Promise<PlannedObject> {
    const { tree, library, reference } = this.#context;
    const { rules = {}, objectSuffix = ".bc", preprocessIr } = library.settings;
    const inTree = !source.generated && source.text === undefined;
    const origin = inTree
      ? source.path
      : source.generated
        ? await reference("generated", source.path)
        : this.#context.graph.text(posix.basename(source.path), source.text!);
    const name = source.path.replace(/(?<=^|\/)\.\.?(?=\/)/g, "_$&").replace(/^\//, "_/");
    const stem = `${this.#folder}/${name}${source.variant ? `.${shortDigest(source.variant)}` : ""}`;
    const bytes = inTree ? tree.view.size(tree.real(origin)) : 0;
    const cost = source.generated ? generatedSeconds : 0.05 + bytes * secondsPerByte;
    const object = stem + objectSuffix;

    let path = origin;
    const applied = new Set<string>();
    for (let ending = posix.extname(path); rules[ending] && !applied.has(ending); ending = posix.extname(path)) {
      const rule = rules[ending]!;
      applied.add(ending);
      const output = (): string => `${stem}.${applied.size}${rule.produces}`;
      const kind = rule.produces === ".bc" ? "compile" : "generate";
      path = await planCommand(this.#context, this.#withFlags(rule, source), {
        kind,
        subject: origin,
        input: path,
        output,
        cost,
      });
    }
    const settings = this.#settingsOf(source);
    if (applied.size > 0 && !/\.cl?$/.test(path))
      this.#warnOfIdleSettings(
        source,
        [...applied].map((ending) => rules[ending]!),
      );
    switch (posix.extname(path)) {
      case ".bc":
        return { source: origin, object: path };
      case ".c":
      case ".cl": {
        const compile = await this.#compiler(settings, path.endsWith(".c") ? "c" : "cl", path === source.path);
        return {
          source: origin,
          object: this.#context.graph.add(compile({ source: path, output: object, cost })),
          policy: settings.policy,
        };
      }
      case ".ll":
        if (preprocessIr && applied.size === 0) {
          const preprocess = await this.#compiler(settings, "ll", path === source.path);
          path = this.#context.graph.add(preprocess({ source: path, output: `${stem}.text`, cost: 0.05 }));
        }
        return { source: origin, object: await this.#assemble(origin, path, object) };
      default:
        throw new InputError(
          `nothing builds '${source.path.replace(/^src\//, "")}'; add a rule for '${posix.extname(path)}' files under "rules"`,
        );
    }
  }

  #perFileOf({ path, generated, standsFor = path }: Source): PerFile[] {
    return this.#perFile.flatMap(([matches, own]) => (matches(generated ? `src/${path}` : standsFor) ? own : []));
  }

  /** A rule takes all of a source's flags at {flags:clang}. Without that, clang takes the source's own at the end. */
  #withFlags(rule: Command, source: Source): Command {
    if (rule.run.includes(allFlags)) {
      const { library, options } = this.#context;
      const { triple } = library.settings;
      const flags = [
        ...(triple ? [`--target=${triple}`] : []),
        ...this.#includeFlags(),
        ...this.#settingsOf(source).flags.flat(),
        ...typedArguments(this.#context, options.clangArgs).args.map(escapeBraces),
      ];
      return { ...rule, run: rule.run.flatMap((word) => (word === allFlags ? flags : word)) };
    }
    if (rule.run[0] !== "clang") return rule;
    const run = this.#perFileOf(source).reduce<string[]>(
      (words, { flags = [], without = [] }) => [...without.reduce(withoutFlag, words), ...flags.flat()],
      [...rule.run, ...source.flags],
    );
    return { ...rule, run };
  }

  #warnOfIdleSettings(source: Source, rules: readonly Command[]): void {
    const takesFlags = rules.some(({ run }) => run[0] === "clang" || run.includes(allFlags));
    const keys = this.#perFileOf(source).flatMap((own) => Object.keys(own));
    for (const key of keys.filter((each) => each === "inlining" || !takesFlags))
      this.#context.warn(
        "noEffect",
        `perFile's "${key}" has no effect on '${source.path.replace(/^src\//, "")}', which a rule builds; put it in the rule`,
      );
  }

  #settingsOf(source: Source): FileSettings {
    let flags = [...changed(this.#context.library.settings.flags?.clang ?? [], this.#layer), ...source.flags];
    let policy = libraryPolicy(this.#context);
    for (const own of this.#perFileOf(source)) {
      flags = changed(flags, own);
      policy = own.inlining ?? policy;
    }
    return { flags, policy };
  }

  #includeFlags(): string[] {
    const { tree, library } = this.#context;
    return (this.#layer.includes ?? library.settings.includes ?? []).map(
      (folder) => `-I${/^\{\w+:/.test(folder) ? folder : tree.canonicalFolder(tree.staged(folder))}`,
    );
  }

  #compiler(settings: FileSettings, input: Input, inTree: boolean): ReturnType<typeof clangActions> {
    const key = JSON.stringify([settings, input, inTree]);
    if (!this.#compilers.has(key)) this.#compilers.set(key, this.#newCompiler(settings, input, inTree));
    return this.#compilers.get(key)!;
  }

  async #newCompiler({ flags, policy }: FileSettings, input: Input, inTree: boolean): ReturnType<typeof clangActions> {
    const context = this.#context;
    const { library, options } = context;
    const { includeFolders = "own" } = this.#layer.sources ?? {};
    const sourceFolders =
      includeFolders === "all"
        ? this.#sources
            .filter(({ generated }) => !generated)
            .map(({ path, standsFor = path }) => posix.dirname(standsFor))
        : [];
    const all = joinArguments(
      // First, so that its header is found before the tree's.
      await inliningArguments(context, policy),
      await expandArguments(context, [...this.#includeFlags(), ...flags]),
      { args: [...new Set(sourceFolders)].map((folder) => `-I${folder}`), inputs: [] },
      typedArguments(context, options.clangArgs),
    );
    if (input !== "ll" && !library.settings.triple && !all.args.some((arg) => /^--?target\b/.test(arg))) {
      context.warn(`noTriple:${library.name}`, `'${library.name}' has no "triple", so it is compiled for this machine`);
    }
    // -flto writes bitcode by itself, and other bytes than -emit-llvm does.
    const bitcode = all.args.some((arg) => /^-flto\b/.test(arg)) ? ["-c"] : ["-c", "-emit-llvm"];
    // clang's OpenCL declarations would be pasted into the IR.
    const text = [...(all.args.includes("-cl-no-stdinc") ? [] : ["-cl-no-stdinc"]), "-E", "-P", "-x", "cl"];
    const mode = { args: input === "ll" ? text : bitcode, inputs: [] };
    return clangActions(
      context,
      joinArguments(all, mode),
      input === "c" ? "c" : "cl",
      inTree && includeFolders === "own",
    );
  }

  async #assemble(subject: string, text: string, object: string): Promise<string> {
    const { library, toolchain, graph } = this.#context;
    const { args, inputs } = await expandArguments(this.#context, library.settings.flags?.["llvm-as"]);
    return graph.add({
      kind: "assemble",
      subject,
      library: library.name,
      tool: await toolchain.tool("llvm-as"),
      args: [...args, "-o", object, text],
      inputs: [text, ...inputs],
      outputs: [object],
      portable: true,
      cost: 0.03,
    });
  }
}
