// An LLVM prefix that has the toolchain's programs and just enough CMake to be found. It serves where LLVM's development
// files or a C++ compiler are missing. A tree that asks it what only the real one could answer is refused.
import { existsSync, mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import type { LlvmVersion } from "../../toolchain/probe.ts";
import { type TracedCommand, writtenCalls } from "./trace.ts";

/** By name, where the toolchain has each program, if it does. */
export type Programs = Readonly<Record<string, string | undefined>>;

const modules = `
function(add_llvm_executable name)
  cmake_parse_arguments(ARG "DISABLE_LLVM_LINK_LLVM_DYLIB" "" "DEPENDS" \${ARGN})
  add_executable(\${name} \${ARG_UNPARSED_ARGUMENTS})
endfunction()
function(add_llvm_utility name)
  add_llvm_executable(\${name} \${ARGN})
endfunction()
function(llvm_update_compile_flags)
endfunction()
function(setup_host_tool name setting program target)
  set(\${program} $<TARGET_FILE:\${name}> PARENT_SCOPE)
  set(\${target} \${name} PARENT_SCOPE)
endfunction()
`;

/** A package offers its programs as targets, for $<TARGET_FILE:opt>. */
function importedPrograms(names: string): string {
  return `
foreach(clcforge_name ${names})
  if(NOT TARGET \${clcforge_name})
    add_executable(\${clcforge_name} IMPORTED)
    get_filename_component(clcforge_path "\${CMAKE_CURRENT_LIST_DIR}/../../../bin/\${clcforge_name}" ABSOLUTE)
    set_target_properties(\${clcforge_name} PROPERTIES IMPORTED_LOCATION "\${clcforge_path}")
  endif()
endforeach()
`;
}

function packageFile({ major, minor, text }: LlvmVersion): string {
  return `
get_filename_component(LLVM_INSTALL_PREFIX "\${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)
set(LLVM_PACKAGE_VERSION ${text})
set(LLVM_VERSION_MAJOR ${major})
set(LLVM_VERSION_MINOR ${minor})
set(LLVM_VERSION_PATCH ${text.split(".")[2] ?? 0})
set(LLVM_BINARY_DIR "\${LLVM_INSTALL_PREFIX}")
set(LLVM_TOOLS_BINARY_DIR "\${LLVM_INSTALL_PREFIX}/bin")
set(LLVM_CMAKE_DIR "\${CMAKE_CURRENT_LIST_DIR}")
list(APPEND CMAKE_MODULE_PATH "\${LLVM_CMAKE_DIR}")
function(llvm_map_components_to_libnames)
endfunction()
${importedPrograms("llvm-ar llvm-as llvm-link opt")}`;
}

/** Links to the toolchain's programs. One that is missing still gets its commands, so that the build can say what it lacks. */
export function layOutPrograms(bin: string, programs: Programs): void {
  mkdirSync(bin, { recursive: true });
  for (const [name, path] of Object.entries(programs)) {
    if (path) symlinkSync(path, join(bin, name));
    else writeFileSync(join(bin, name), "#!/bin/sh\nexit 1\n", { mode: 0o755 });
  }
}

/** What only the program for this machine needs of llvm-config. Any harmless flag will do for those. */
const hostQuestions = ["--libs", "--cxxflags", "--ldflags", "--system-libs"];

export const clangPackageIn = (prefix: string): string => join(prefix, "lib/cmake/clang");

/** The variables that lead CMake to the LLVM in a prefix. */
export function llvmVariables(prefix: string): Record<"LLVM_DIR" | "LLVM_CONFIG", string> {
  return { LLVM_DIR: join(prefix, "lib/cmake/llvm"), LLVM_CONFIG: join(prefix, "bin/llvm-config") };
}

/** The files that CMake needs in order to find the LLVM in a prefix. */
export function llvmPackageFiles(prefix: string): [cmakeFile: string, program: string] {
  const { LLVM_DIR, LLVM_CONFIG } = llvmVariables(prefix);
  return [join(LLVM_DIR, "LLVMConfig.cmake"), LLVM_CONFIG];
}

export function layOutLlvm(prefix: string, version: LlvmVersion, programs: Programs): void {
  const [cmakeFile, llvmConfig] = llvmPackageFiles(prefix);
  const [cmake, clangPackage] = [dirname(cmakeFile), clangPackageIn(prefix)];
  layOutPrograms(dirname(llvmConfig), programs);
  for (const folder of [cmake, clangPackage]) mkdirSync(folder, { recursive: true });
  const answers = `--version) echo ${version.text} ;; --bindir | --libdir) echo "\${0%/*}" ;; ${hostQuestions.join(" | ")}) echo -w ;;`;
  writeFileSync(llvmConfig, `#!/bin/sh\ncase $1 in ${answers} esac\n`, { mode: 0o755 });
  writeFileSync(cmakeFile, packageFile(version));
  writeFileSync(
    join(cmake, "LLVMConfigVersion.cmake"),
    `set(PACKAGE_VERSION ${version.text})\nset(PACKAGE_VERSION_COMPATIBLE 1)\n`,
  );
  writeFileSync(join(clangPackage, "ClangConfig.cmake"), importedPrograms("clang"));
  writeFileSync(join(cmake, "AddLLVM.cmake"), modules);
}

/** Nothing is compiled for this machine, so a compiler need only be named. */
export function standInCompilers(clang: string): Record<string, string> {
  return {
    CMAKE_C_COMPILER: clang,
    CMAKE_CXX_COMPILER: clang,
    CMAKE_C_COMPILER_FORCED: "ON",
    CMAKE_CXX_COMPILER_FORCED: "ON",
  };
}

/** The variables and targets that the real LLVMConfig.cmake defines, and the stand-in does not. */
const ofRealPackage =
  /\bLLVM_(ENABLE_(?!RUNTIMES|PER_TARGET|PROJECTS)\w+|TARGETS_\w+|ALL_TARGETS|(TARGET|HOST)_TRIPLE\w*|NATIVE_ARCH|(MAIN_)?INCLUDE_DIRS?|LIBRARY_DIRS?|DEFINITIONS|AVAILABLE_LIBS|LINK_LLVM_DYLIB|DYLIB_COMPONENTS|BUILD_(TYPE|32_BITS)|ABI_BREAKING_CHECKS|APPEND_VC_REV|LIBDIR_SUFFIX|ON_UNIX|VERSION_SUFFIX|WITH_Z3|USE_SPLIT_DWARF|PLUGIN_EXT|PTHREAD_LIB|PACKAGE_BUGREPORT)\b|\bTARGET LLVM\w*|\bTARGET_TRIPLE\}/;
const ofRealCompiler = /\bCMAKE_C(XX)?_COMPILER_(ID|VERSION)\b|\bCMAKE_COMPILER_IS_\w+/;

/** These only print, or link the program for this machine. */
const leavesCompilesAlone = /^(message|link_directories|target_link_libraries)$/;
/** These act on the compiles of CMake's languages, and not on custom commands. */
const setsUpCompiles = /^((target_)?include_directories|add_definitions)$/;

function wordsThatReachLibraries(name: string, words: readonly string[], hasOwnLanguage: boolean): readonly string[] {
  if (leavesCompilesAlone.test(name)) return [];
  if (!setsUpCompiles.test(name)) return words;
  // The real package's headers are left out of a library's compiles too.
  return hasOwnLanguage ? words.filter((word) => word !== "${LLVM_INCLUDE_DIRS}") : [];
}

/** The first thing that the project has asked, and that a stand-in could not answer, with its place. */
export function unanswered(
  trace: readonly TracedCommand[],
  standIns: { readonly llvm?: string; readonly compilers: boolean },
): { question: string; place: string } | undefined {
  const hasOwnLanguage = trace.some(({ isOwn, file }) => isOwn && /\/CMake\w+Information\.cmake$/.test(file));
  for (const { name, words, place } of writtenCalls(trace)) {
    const text = wordsThatReachLibraries(name, words, hasOwnLanguage).join(" ");
    const found = (standIns.llvm && ofRealPackage.exec(text)) || (standIns.compilers && ofRealCompiler.exec(text));
    if (found) return { question: found[0].replace("}", ""), place };
  }
  for (const { name, args, file, line, isOwn } of standIns.llvm ? trace : []) {
    const [place, config] = [`${file}:${line}`, args.indexOf(join(standIns.llvm!, "bin/llvm-config"))];
    const option = name === "execute_process" && config >= 0 ? args[config + 1] : undefined;
    if (option && ![...hostQuestions, "--version", "--bindir", "--libdir"].includes(option))
      return { question: `llvm-config ${option}`, place };
    const looksAtFiles = isOwn && (name === "file" ? /^(READ|STRINGS|GLOB)/.test(args[0]!) : args.includes("EXISTS"));
    const sought = looksAtFiles && args.find((arg) => arg.startsWith(`${standIns.llvm}/`) && !existsSync(arg));
    if (sought) return { question: `${relative(standIns.llvm!, sought)} of LLVM's prefix`, place };
  }
  return undefined;
}
