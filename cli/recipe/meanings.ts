// A recipe is the list of CMake variables with which a package configures libclc. Some of them choose what clcforge has an
// option for. This file says what each of those means, both for `-D` and for the drop-in CMake project.
import { existsSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { realPlace } from "../disk/paths.ts";
import { shortestFlagOf } from "../options/option.ts";
import { buildOptions } from "../options/table.ts";
import { InputError } from "../support/errors.ts";
import { runProgram } from "../support/run-program.ts";
import type { ToolchainOptions } from "../toolchain/discover.ts";

export type PackageRecipe = Readonly<Record<string, string>>;

/** The options that a recipe can choose. */
export interface RecipeOptions extends ToolchainOptions {
  readonly targets?: readonly string[];
  readonly spirvRoute?: "translator" | "backend";
  readonly runtimeSubnormal?: boolean;
}

/** As CMake's `if` takes a variable. */
export const isOn = (value = ""): boolean => !/^(0|OFF|NO|FALSE|N|IGNORE|(.*-)?NOTFOUND|)$/i.test(value);

const real = (path: string): string => realPlace(resolve(path));

/** The variable names a prefix, or the package's folder in one: lib/cmake/llvm, or Debian's cmake. */
function prefixOfPackage(folder: string, variable: string): string {
  // It looks no further up than the package's own prefix, or /usr/bin could stand in with another version.
  const prefix = real(folder).replace(
    /(\/lib(32|64)?(\/[^/]+-linux-[^/]+)?|\/share)?(\/cmake(\/llvm)?|\/llvm\/cmake)$/,
    "",
  );
  if (existsSync(join(prefix, "bin/llvm-link"))) return prefix;
  throw new InputError(
    `${variable}: '${folder}' lies in no prefix that has bin/llvm-link; name the tools' folder with LIBCLC_CUSTOM_LLVM_TOOLS_BINARY_DIR`,
  );
}

function prefixOfTools(folder: string, variable: string): string {
  if (!existsSync(folder)) throw new InputError(`${variable}: '${folder}' is not a folder`);
  return resolve(folder).replace(/(?<=.)\/bin$/, "");
}

async function prefixOfLlvmConfig(program: string, variable: string): Promise<string> {
  const { failure, output } = await runProgram({ command: [program, "--bindir"] });
  if (failure || !existsSync(output.trim()))
    throw new InputError(`${variable}: '${program} --bindir' names no folder; set LLVM_DIR in its place`);
  return prefixOfTools(output.trim(), variable);
}

interface Meaning {
  readonly option: keyof RecipeOptions;
  /** For the option `tools`, which tool it names. */
  readonly tool?: string;
  readonly convert?: (value: string, variable: string) => unknown;
}

const targets: Meaning = { option: "targets", convert: (list) => [list] };

function toolVariables(tool: string, oldName: string): [string, Meaning][] {
  const meaning: Meaning = tool === "clang" ? { option: "clang" } : { option: "tools", tool };
  return [`LLVM_CUSTOM_TOOL_${tool}`, `LLVM_TOOL_${tool}`, oldName].map((variable) => [variable, meaning]);
}

/** Where several variables give one option, the first that is set wins, as it does in libclc's own CMake. */
export const meanings: ReadonlyMap<string, Meaning> = new Map<string, Meaning>([
  ["LLVM_RUNTIMES_TARGET", targets],
  ["LLVM_DEFAULT_TARGET_TRIPLE", targets],
  ["LIBCLC_TARGETS_TO_BUILD", targets],
  ["LIBCLC_CUSTOM_LLVM_TOOLS_BINARY_DIR", { option: "llvm", convert: prefixOfTools }],
  ["LLVM_DIR", { option: "llvm", convert: prefixOfPackage }],
  ["LLVM_CMAKE_DIR", { option: "llvm", convert: prefixOfPackage }],
  ["LLVM_CONFIG", { option: "llvm", convert: prefixOfLlvmConfig }],
  ...toolVariables("clang", "LLVM_CLANG"),
  ["CMAKE_CLC_COMPILER", { option: "clang" }],
  ...toolVariables("llvm-as", "LLVM_AS"),
  ...toolVariables("llvm-link", "LLVM_LINK"),
  ...toolVariables("opt", "LLVM_OPT"),
  ["LLVM_SPIRV", { option: "llvmSpirv" }],
  ["LIBCLC_USE_SPIRV_BACKEND", { option: "spirvRoute", convert: (value) => (isOn(value) ? "backend" : "translator") }],
  ["ENABLE_RUNTIME_SUBNORMAL", { option: "runtimeSubnormal", convert: isOn }],
]);

/** CMake looks in these prefixes for what no other variable names. */
export const searchVariables = ["LLVM_ROOT", "CMAKE_PREFIX_PATH"];

function withSearchedTools(options: RecipeOptions, recipe: PackageRecipe): RecipeOptions {
  const prefixes = searchVariables.flatMap((variable) => recipe[variable]?.split(";").filter(Boolean) ?? []);
  const prefixWith = (tool: string): string | undefined => prefixes.find((each) => existsSync(join(each, "bin", tool)));
  const [namedTool] = Object.values(options.tools ?? {});
  const llvm =
    options.llvm ?? prefixWith("llvm-link") ?? (namedTool && prefixOfTools(dirname(real(namedTool)), "--tool"));
  const lacksClang = llvm !== undefined && existsSync(llvm) && !existsSync(join(llvm, "bin/clang"));
  const clangPrefix = lacksClang ? prefixWith("clang") : undefined;
  return { ...options, llvm, clang: options.clang ?? (clangPrefix && join(clangPrefix, "bin/clang")) };
}

/** The options that a recipe gives, added to those that were given outright. It refuses to contradict one of those. */
export async function optionsOfRecipe(recipe: PackageRecipe, given: RecipeOptions = {}): Promise<RecipeOptions> {
  const options: Record<string, unknown> = {};
  const tools: Record<string, unknown> = {};
  for (const [variable, { option, tool, convert = String }] of meanings) {
    const [chosen, key] = tool ? [tools, tool] : [options, option];
    if (!recipe[variable] || key in chosen) continue;
    chosen[key] = await convert(recipe[variable], variable);
    const outright = tool ? given.tools?.[tool] : given[option];
    if (outright !== undefined && !isDeepStrictEqual(outright, chosen[key]))
      throw new InputError(
        `-D ${variable} means ${shortestFlagOf(buildOptions[option])}, which has another value already; keep one`,
      );
  }
  if (Object.keys(tools).length > 0) options.tools = { ...given.tools, ...tools };
  return withSearchedTools({ ...given, ...options }, recipe);
}

/** Turns the variables of `-D` that have a meaning into options. The others stay, for the tree's own CMake. */
export async function withVariablesAsOptions<T extends RecipeOptions & { cmakeVariables?: PackageRecipe }>(
  given: T,
): Promise<T> {
  const { cmakeVariables: recipe = {} } = given;
  if (Object.keys(recipe).length === 0) return given;
  if ("CMAKE_INSTALL_PREFIX" in recipe)
    throw new InputError("-D CMAKE_INSTALL_PREFIX: give the prefix to 'clcforge install --prefix'");
  const others = Object.entries(recipe).filter(([variable]) => !meanings.has(variable));
  return {
    ...given,
    ...(await optionsOfRecipe(recipe, given)),
    fromCmake: true,
    cmakeVariables: Object.fromEntries(others),
  };
}
