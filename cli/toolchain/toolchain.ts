// One set of LLVM tools, and the other programs that a build may name.
import { dirname } from "node:path";
import { digestOf } from "../support/digest.ts";
import { InputError } from "../support/errors.ts";
import { stepCommand } from "../support/package-root.ts";
import {
  findInstallations,
  findProgram,
  type Installation,
  programFromOption,
  type ToolchainOptions,
  toolPath,
} from "./discover.ts";
import type { LlvmVersion, Prober, Program } from "./probe.ts";

export const translatorName = "llvm-spirv";
/** clcforge's own steps. */
export const stepToolName = "clcforge-step";

export function isLlvmTool(name: string): boolean {
  return /^(clang|opt|llc|llvm-[a-z-]+)$/.test(name);
}

export class Toolchain {
  readonly prober: Prober;
  readonly version: LlvmVersion;
  readonly clang: string;
  /** The folder above clang's real bin/, which holds its resource folder. */
  readonly prefix: string;
  readonly #installation: Installation;
  readonly #options: ToolchainOptions;
  #translator: Promise<string> | undefined;

  private constructor(
    prober: Prober,
    installation: Installation,
    options: ToolchainOptions,
    clang: string,
    version: LlvmVersion,
  ) {
    this.prober = prober;
    this.#installation = installation;
    this.#options = options;
    this.clang = clang;
    this.version = version;
    this.prefix = dirname(dirname(prober.view.realPath(clang)));
  }

  static async open(prober: Prober, installation: Installation, options: ToolchainOptions): Promise<Toolchain> {
    const clang =
      options.clang === undefined
        ? (installation.clang ?? toolPath(installation, "clang"))
        : programFromOption(prober, "--clang", options.clang);
    // Refused even if no chosen target needs it: the user meant something by it.
    if (options.llvmSpirv !== undefined) programFromOption(prober, "--llvm-spirv", options.llvmSpirv);
    for (const [name, path] of Object.entries(options.tools ?? {})) {
      if (name === "clang" || name === translatorName) throw new InputError(`--tool: name ${name} with --${name}`);
      if (!isLlvmTool(name)) throw new InputError(`--tool: '${name}' is no tool of LLVM's, such as opt or llvm-link`);
      programFromOption(prober, `--tool ${name}`, path);
    }
    return new Toolchain(prober, installation, options, clang, await prober.llvmVersion(clang));
  }

  /** Where a tool is. Throws if it is missing or does not go with this clang. */
  async locate(name: string): Promise<string> {
    if (name === "clang") return this.clang;
    if (name === stepToolName) return process.execPath;
    if (name === translatorName) return (this.#translator ??= this.#findTranslator());
    if (!isLlvmTool(name)) {
      const path = findProgram(this.prober, name);
      if (!path) throw new InputError(`'${name}' is not on the PATH`);
      return path;
    }
    const named = this.#options.tools?.[name];
    const path = named ? programFromOption(this.prober, `--tool ${name}`, named) : toolPath(this.#installation, name);
    if (!this.prober.view.isFile(path)) throw new InputError(`'${path}' is missing from LLVM ${this.version.major}`);
    const version = await this.prober.llvmVersion(path);
    if (version.major !== this.version.major) {
      throw new InputError(
        `'${path}' is from LLVM ${version.text} but '${this.clang}' from ${this.version.text}, and they must share a major version`,
      );
    }
    return path;
  }

  /** Undefined where `locate` would throw. */
  locateIfInstalled(name: string): Promise<string | undefined> {
    return this.locate(name).catch((error: unknown) => {
      if (error instanceof InputError) return undefined;
      throw error;
    });
  }

  async tool(name: string): Promise<Program> {
    if (name !== stepToolName)
      return { ...(await this.prober.program(name, await this.locate(name))), usesToolchain: isLlvmTool(name) };
    return { name, command: stepCommand, fingerprint: digestOf(this.prober.view.digest(stepCommand[1])) };
  }

  /** A newer translator reads older bitcode, but not the other way round. */
  async #findTranslator(): Promise<string> {
    const { major, text } = this.version;
    let path = this.#options.llvmSpirv;
    if (path === undefined) {
      const beside = await findInstallations(this.prober, translatorName, [this.#installation.folder]);
      const all = [...beside, ...(await findInstallations(this.prober, translatorName))].sort(
        (a, b) => a.major - b.major,
      );
      const best = all.find((installation) => installation.major >= major) ?? all.at(-1);
      if (!best) throw new InputError(`no llvm-spirv is installed, and LLVM ${major} needs version ${major} or newer`);
      path = toolPath(best, translatorName);
    } else path = programFromOption(this.prober, "--llvm-spirv", path);
    const version = await this.prober.llvmVersion(path);
    if (version.major < major) {
      throw new InputError(
        `'${path}' is from LLVM ${version.text}, too old for the bitcode of clang ${text}; --llvm-spirv can name a newer one`,
      );
    }
    return path;
  }
}
