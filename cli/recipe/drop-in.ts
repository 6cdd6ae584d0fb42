// Turns the recipe with which the drop-in CMake project was configured into clcforge's arguments. Packages carry variables
// from one release to the next, so a variable that this tree's own CMake would not read has no effect here either.
import { FileView } from "../disk/file-view.ts";
import { flagsFor } from "../options/command-line.ts";
import { longFlagOf } from "../options/option.ts";
import { buildOptions } from "../options/table.ts";
import { findRoot, NoProjectError } from "../project/project.ts";
import { Tree } from "../project/tree.ts";
import { CMakeCode } from "./cmake-code.ts";
import { isOn, meanings, optionsOfRecipe, type PackageRecipe, searchVariables } from "./meanings.ts";

export interface DropInSettings {
  /** Each is one word, such as `--llvm=/usr/lib/llvm-19`. */
  readonly arguments: readonly string[];
  readonly targets: string;
  /** For the user. */
  readonly messages: readonly string[];
  /** The files whose change calls for asking again. */
  readonly files: readonly string[];
}

/** The drop-in has a use of its own for these, or they concern only programs for this machine and upstream's tests. */
const neverHandedOn =
  /^(CLCFORGE_.*|LIBCLC_SOURCE_DIR|LLVM_INCLUDE_TESTS|CMAKE_INSTALL_(PREFIX|DATADIR|DATAROOTDIR|INCLUDEDIR)|CMAKE_((C|CXX)_(COMPILER|STANDARD).*|AR|RANLIB|TOOLCHAIN_FILE|MAKE_PROGRAM))$/;

const takesOneTriple = /LIBCLC_TARGET +"?\$\{LLVM_DEFAULT_TARGET_TRIPLE\}/;

function isRead(variable: string, recipe: PackageRecipe, code: CMakeCode): boolean {
  const isAlwaysRead =
    meanings.get(variable)?.option === "llvm" || /^(LLVM_SPIRV|LIBCLC_TARGETS_TO_BUILD)$/.test(variable);
  if (isAlwaysRead || code.files.length === 0) return true;
  if (variable === "CMAKE_CLC_COMPILER") return code.languages.includes("CLC");
  if (variable === "LLVM_DEFAULT_TARGET_TRIPLE") return code.has(takesOneTriple);
  // libclc 23's README gives this variable in place of the other, although its CMake never names it.
  if (variable === "LLVM_RUNTIMES_TARGET" && code.has(takesOneTriple) && !recipe.LLVM_DEFAULT_TARGET_TRIPLE)
    return true;
  return code.mentions(variable);
}

/** The variables that have no meaning to clcforge, and that the tree's own CMake would read. */
function handedOn(recipe: PackageRecipe, code: CMakeCode): string[] {
  const others = Object.keys(recipe).filter(
    (variable) => !meanings.has(variable) && !searchVariables.includes(variable) && !neverHandedOn.test(variable),
  );
  // CMake itself reads these for a language, so the tree need not mention them.
  const ofLanguages = others.filter((variable) =>
    code.languages.some((language) =>
      new RegExp(`^CMAKE_${language}_(FLAGS|COMPILE_OBJECT|ARCHIVE_|CREATE_)`).test(variable),
    ),
  );
  const byBuildType = /CMAKE_[A-Za-z]+_FLAGS_[A-Z]/;
  const readsBuildType = code.has(byBuildType) || ofLanguages.some((variable) => byBuildType.test(variable));
  const isWanted = (variable: string): boolean =>
    ofLanguages.includes(variable) ||
    code.mentions(variable) ||
    (variable === "CMAKE_BUILD_TYPE" && readsBuildType && recipe[variable] !== "");
  return others.filter(isWanted).sort();
}

function codeOf(source: string): CMakeCode {
  const view = new FileView();
  let root = source;
  try {
    root = findRoot(view, { source });
  } catch (error) {
    // A --config among the further arguments may yet describe it.
    if (!(error instanceof NoProjectError)) throw error;
  }
  return new CMakeCode(new Tree(view, { src: root }));
}

/** Joins each flag with its value, so that a value that begins with a dash stays one. */
function joined(options: object): string[] {
  return Object.entries(options).flatMap(([key, value]: [string, unknown]) => {
    const flag = longFlagOf(buildOptions[key as keyof typeof buildOptions])!;
    const words = flagsFor("build", { [key]: value });
    return words.length === 1 ? flag : words.flatMap((word, index) => (index % 2 === 1 ? `${flag}=${word}` : []));
  });
}

export async function dropInSettings(source: string, recipe: PackageRecipe): Promise<DropInSettings> {
  const code = codeOf(source);
  const set = [...meanings.keys()].filter((variable) => isOn(recipe[variable]));
  const ignored = set.filter((variable) => !isRead(variable, recipe, code));
  const pick = (variables: readonly string[]): PackageRecipe =>
    Object.fromEntries(Object.entries(recipe).filter(([variable]) => variables.includes(variable)));
  const taken = [...set.filter((variable) => !ignored.includes(variable)), ...searchVariables];
  const { targets = ["all"], llvmSpirv, ...options } = await optionsOfRecipe(pick(taken));
  const others = handedOn(recipe, code);
  return {
    arguments: joined({
      ...options,
      // Upstream's build does not look at the translator when it takes the back end.
      llvmSpirv: options.spirvRoute === "backend" ? undefined : llvmSpirv,
      cmakeVariables: pick(others),
    }),
    targets: targets.join(";"),
    messages: [
      ...ignored.map((variable) => `${variable} is ignored, as this tree's own build ignores it`),
      ...others.map((variable) => `${variable} is handed on to this tree's own CMake`),
    ],
    files: code.files,
  };
}
