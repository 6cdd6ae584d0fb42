// The options that several commands share, and their way into the API's.
import { type Command, InvalidArgumentError, Option } from "commander";
import { type BuildOptions, defaults, type Policy, type SpirvRoute } from "../index.ts";
import { Messages } from "../progress/messages.ts";
import { bytesOf } from "../support/size.ts";
import { suggestion } from "../support/suggest.ts";

/** What commander gives an action, for the options below. */
export interface Flags extends Omit<BuildOptions, "targets" | "outputDir" | "clangArgs" | "optArgs" | "variables"> {
  readonly target?: string[];
  readonly output?: string;
  readonly clangArg?: string[];
  readonly optArg?: string[];
  readonly define?: Record<string, string>;
  readonly set?: Record<string, string>;
  readonly json?: boolean;
  readonly verbose?: boolean;
  readonly trace?: string;
}

export function repeated(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

function parsePolicy(value: string): Policy {
  const names = ["always", "never", "default", "clspv"] as const;
  const policy = names.find((name) => name === value);
  if (policy) return policy;
  if (/^\s*(__attribute__|\[\[)[^\n\\]*$/.test(value)) return { attributes: value };
  throw new InvalidArgumentError(`unknown policy${suggestion(value, [...names, "__attribute__((...))"])}`);
}

function parseAssignment(value: string, earlier: Record<string, string> = {}): Record<string, string> {
  const [, name, text] = /^(\w+)=(.*)$/s.exec(value) ?? [];
  if (name === undefined) throw new InvalidArgumentError("expected NAME=VALUE");
  return { ...earlier, [name]: text! };
}

function parsePair(value: string): [string, string] {
  const [, name, text] = /^([^=]+)=(.*)$/s.exec(value) ?? [];
  if (name === undefined) throw new InvalidArgumentError("expected NAME=VALUE");
  return [name, text!];
}

function parseProperty(value: string, earlier: Record<string, string[]> = {}): Record<string, string[]> {
  const [name, text] = parsePair(value);
  return { ...earlier, [name]: [...(Object.hasOwn(earlier, name) ? earlier[name]! : []), text] };
}

/** As CMake takes it, with or without a type. */
function parseDefinition(value: string, earlier?: Record<string, string>): Record<string, string> {
  const [name, text] = parsePair(value.replace(/^([^=:]+):[A-Z]+=/, "$1="));
  return { ...earlier, [name]: text };
}

export function parseCount(value: string): number {
  if (!/^[1-9]\d{0,5}$/.test(value)) throw new InvalidArgumentError("expected a whole number from 1");
  return Number(value);
}

export function parseSize(value: string): number {
  const bytes = bytesOf(value);
  if (bytes === undefined) throw new InvalidArgumentError("expected a size such as 512M or 8G, or 0");
  return bytes;
}

export function withProject(command: Command): Command {
  return command
    .optionsGroup("The project:")
    .option("--bundled", "take the bundled library as the source")
    .option("--config <file>", "describe the tree with this file")
    .option("--release <name>", "the libclc release that the tree is")
    .option("--from-cmake", "follow the tree's own CMake, even if it is a known release's")
    .option("-D, --define <name=value>", "a variable for the tree's CMake; implies --from-cmake", parseDefinition)
    .option("--strict", "make every warning an error")
    .option("--accept <finding>", "go on despite this finding, as an error names it", repeated);
}

export function withResult(command: Command): Command {
  const route = new Option("--spirv-route <route>", "llvm-spirv, or LLVM's own back end");
  return command
    .optionsGroup("The result:")
    .option("-t, --target <name>", "a target, a list with , or ;, or all (the default)", repeated)
    .option("--inlining <policy>", "always, never, default, clspv, or __attribute__((...))", parsePolicy)
    .addOption(route.choices(["translator", "backend"] satisfies SpirvRoute[]))
    .option("--as-published", "leave known defects unmended, and give upstream's exact library")
    .option("--runtime-subnormal", "leave the choice of subnormal support to the final link")
    .option("--set <name=value>", "set a variable of the description", parseAssignment)
    .option("--clang-arg <arg>", "one more argument for each compile", repeated)
    .option("--opt-arg <arg>", "one more argument for opt", repeated);
}

export function withTools(command: Command): Command {
  return command
    .optionsGroup("The tools:")
    .option("--llvm <version|prefix>", "a major version, or a folder with the tools in bin/")
    .option("--clang <path>", "the compiler")
    .option("--llvm-spirv <path>", "the SPIR-V translator");
}

export function withCommon(command: Command): Command {
  return command
    .optionsGroup("Options:")
    .option("--cache-dir <dir>", "the cache (or CLCFORGE_CACHE_DIR; default: ~/.cache/clcforge)")
    .option("--json", "print the result as one JSON object");
}

/** Everything that decides which libraries are meant. */
export function withPlanning(
  command: Command,
  source = "a libclc tree, an llvm-project checkout, or a folder with a clcforge.json",
): Command {
  command.argument("[source]", source);
  return withCommon(withTools(withResult(withProject(command))));
}

function withRemote(command: Command): Command {
  return command
    .optionsGroup("Other machines:")
    .option("--remote-cache <url>", "share results through grpc(s):// or http(s)://")
    .option("--remote-executor <url>", "run LLVM on the workers of grpc(s)://")
    .option("--remote-read-only", "add nothing to the remote cache")
    .option("--remote-fallback", "build here if the executor fails")
    .option("--remote-jobs <n>", "how many actions the executor has at once (default: 64)", parseCount)
    .option("--remote-platform <name=value>", "a property of the workers, such as container-image", parseProperty)
    .option("--remote-toolchain <prefix>", "where the workers have the tools (default: as here)", repeated)
    .option("--remote-stamp-dir <dir>", "a lasting folder on the workers, to spare them hashing the tools")
    .option("--remote-header-file <file>", "'Name: value' lines to send (or CLCFORGE_REMOTE_HEADERS)")
    .option("--remote-ca <file>", "the certificate authorities to trust")
    .option("--remote-cert <file>", "this client's certificate")
    .option("--remote-key <file>", "this client's private key")
    .option("--remote-timeout <seconds>", "each request's time (default: 30)", parseCount);
}

export function withRunning(command: Command): Command {
  command
    .optionsGroup("Running:")
    .option("-o, --output <dir>", `the folder for the libraries (default: ${defaults.outputDir})`)
    .option("-j, --jobs <n>", "how many tools run at once (default: the usable cores)", parseCount)
    .option("-k, --keep-going", "after a failure, build what does not depend on it")
    .option("-v, --verbose", "show each command")
    .option("--explain", "say why each action ran")
    .option("--trace <file>", "write a timeline for Perfetto, and say where the time went")
    .option("--incremental", "optimise in cached pieces; bodies may differ from upstream's")
    .option("--cross-check", "build again with the plain commands and no cache, and compare")
    .option("--no-verify", "leave out the checks");
  return withRemote(withLimits(command));
}

export function withLimits(command: Command): Command {
  return command
    .option("--memory-limit <size>", "each tool's address space, or 0 for no limit (default: 8G)", parseSize)
    .option("--time-limit <seconds>", `each tool's time (default: ${defaults.timeLimit})`, parseCount);
}

export function apiOptions(source: string | undefined, flags: Flags, signal: AbortSignal): BuildOptions {
  const { target, output, clangArg, optArg, set, define, ...same } = flags;
  const messages = new Messages();
  const forReporters = { json: undefined, verbose: undefined, trace: undefined };
  const renamed = { targets: target, outputDir: output, clangArgs: clangArg, optArgs: optArg, variables: set };
  return {
    ...same,
    ...forReporters,
    ...renamed,
    cmakeVariables: define,
    source,
    signal,
    onEvent: (event) => process.stderr.write(messages.for(event)),
  };
}

export function printJson(value: unknown): void {
  process.stdout.write(`${JSON.stringify(value, null, 2)}\n`);
}
