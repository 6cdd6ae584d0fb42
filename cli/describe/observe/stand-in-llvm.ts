// An LLVM prefix that has the toolchain's programs and just enough CMake to be found. It needs no header or library.
import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { LlvmVersion } from "../../toolchain/probe.ts";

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
set(LLVM_BINARY_DIR "\${LLVM_INSTALL_PREFIX}")
set(LLVM_TOOLS_BINARY_DIR "\${LLVM_INSTALL_PREFIX}/bin")
set(LLVM_CMAKE_DIR "\${CMAKE_CURRENT_LIST_DIR}")
list(APPEND CMAKE_MODULE_PATH "\${LLVM_CMAKE_DIR}")
function(llvm_map_components_to_libnames)
endfunction()
${importedPrograms("llvm-ar llvm-as llvm-link opt")}`;
}

/** Returns the variables that lead CMake to it. */
export function layOutLlvm(prefix: string, version: LlvmVersion, programs: Programs): Record<string, string> {
  const [bin, cmake] = [join(prefix, "bin"), join(prefix, "lib/cmake/llvm")];
  const clangPackage = join(cmake, "../clang");
  for (const folder of [bin, cmake, clangPackage]) mkdirSync(folder, { recursive: true });
  const script = (name: string, text: string): void =>
    writeFileSync(join(bin, name), `#!/bin/sh\n${text}\n`, { mode: 0o755 });
  // A missing program still gets its commands, so that the build can say what it lacks.
  for (const [name, path] of Object.entries(programs)) {
    if (path) symlinkSync(path, join(bin, name));
    else script(name, "exit 1");
  }
  script(
    "llvm-config",
    `case $1 in --version) echo ${version.text} ;; --bindir | --libdir) echo "\${0%/*}" ;; --libs | --*flags | --system-libs) echo -w ;; esac`,
  );
  writeFileSync(join(cmake, "LLVMConfig.cmake"), packageFile(version));
  writeFileSync(
    join(cmake, "LLVMConfigVersion.cmake"),
    `set(PACKAGE_VERSION ${version.text})\nset(PACKAGE_VERSION_COMPATIBLE 1)\n`,
  );
  writeFileSync(join(clangPackage, "ClangConfig.cmake"), importedPrograms("clang"));
  writeFileSync(join(cmake, "AddLLVM.cmake"), modules);
  return {
    LLVM_DIR: cmake,
    CMAKE_PROGRAM_PATH: bin,
    // Nothing is compiled for this machine, so these need not work.
    CMAKE_C_COMPILER: join(bin, "clang"),
    CMAKE_CXX_COMPILER: join(bin, "clang"),
    CMAKE_C_COMPILER_FORCED: "ON",
    CMAKE_CXX_COMPILER_FORCED: "ON",
    CMAKE_AR: join(bin, "llvm-ar"),
    CMAKE_RANLIB: join(bin, "llvm-ranlib"),
  };
}
