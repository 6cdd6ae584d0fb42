// A small tree with a CMake build of its own, which no description knows.
import { readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { execaSync } from "execa";
import { writeScript } from "../faults/toolchains.ts";
import { disassemble } from "../support/ir.ts";
import { llvmPrefix, llvmTool } from "../support/llvm.ts";
import { scratch } from "../support/scratch.ts";

export const cmake = (more = "") => `cmake_minimum_required(VERSION 3.20)
project(libclc NONE)
find_package(LLVM REQUIRED)
set(ANSWER 41 CACHE STRING "")
file(STRINGS names.txt names)
set(flags -DANSWER=\${ANSWER})
set(optimise \${LLVM_TOOLS_BINARY_DIR}/opt -O3 -o small.bc linked.bc)
${more}
foreach(name \${names})
  add_custom_command(OUTPUT \${name}.bc DEPENDS \${name}.cl
    COMMAND \${LLVM_TOOLS_BINARY_DIR}/clang -target spir64-- -c -emit-llvm \${flags} -o \${name}.bc \${CMAKE_SOURCE_DIR}/\${name}.cl)
  list(APPEND objects \${name}.bc)
endforeach()
add_custom_command(OUTPUT linked.bc DEPENDS \${objects} COMMAND \${LLVM_TOOLS_BINARY_DIR}/llvm-link -o linked.bc \${objects})
add_custom_command(OUTPUT small.bc DEPENDS linked.bc COMMAND \${optimise})
add_custom_target(libraries ALL DEPENDS small.bc)
install(FILES \${CMAKE_BINARY_DIR}/small.bc DESTINATION lib/small)
`;
export const treeWith = (more?: string) =>
  scratch({
    "CMakeLists.txt": cmake(more),
    "names.txt": "a\n",
    "a.cl": "int a(void) { return ANSWER; }\n",
    "b.cl": "int b(void) { return 7; }\n",
  });
export const tools = ["--llvm", llvmPrefix];
export const irOf = ({ outputs }) => disassemble(outputs[0].path, llvmPrefix);
export const manifestOf = ({ out }) =>
  JSON.parse(readFileSync(join(out, "clcforge-manifest.json"), "utf8")).libraries[0];

/** A PATH with just these programs. */
export function pathWith(...programs: string[]) {
  const folder = scratch();
  for (const name of ["prlimit", "flock", ...programs])
    symlinkSync(execaSync("which", [name]).stdout, join(folder, name));
  return folder;
}

/** An LLVM as it is without its development package. Links would lead clcforge to the real prefix. */
export function bareLlvm(prefix = llvmPrefix) {
  const bare = scratch({ "bin/.keep": "" });
  for (const name of ["clang", "llvm-link", "llvm-as", "llvm-ar", "opt"])
    writeScript(join(bare, "bin", name), `exec '${llvmTool(name, prefix)}' "$@"`);
  return bare;
}
