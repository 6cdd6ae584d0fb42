// OpenCL C that calls overloads as a user's code does, through clang's own declarations.
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { overloadedBuiltins, requiredOverloads } from "../../cli/opencl/overloads.ts";
import { llvmTool } from "../support/llvm.ts";
import { scratch } from "../support/scratch.ts";
import { type Overload, sized } from "./overloads.ts";

const pointerType = ({ pointer, result }: Overload) => `${result ? "const " : ""}${pointer!.space} ${pointer!.to} *`;

function declaration(overload: Overload) {
  const { name, width, result, values, pointer } = overload;
  const parameters = [
    ...values.map((type) => sized(type, width)),
    ...(pointer ? ["size_t", pointerType(overload)] : []),
  ];
  return `__attribute__((overloadable)) ${result ? sized(result, width) : "void"} ${name}(${parameters.join(", ")});`;
}

export const loopName = ({ name, width, result, values, pointer }: Overload) =>
  ["loop", name, width, result, ...values, pointer?.space].filter(Boolean).join("_");

/** A function for each overload, which calls it `count` times. Its buffers are the results, the values, the memory. */
export function loops(overloads: Overload[]) {
  return overloads
    .map((overload) => {
      const { name, width, result, values, pointer } = overload;
      const copy = (to: string, from: string, type: string) =>
        `__builtin_memcpy(${to}, ${from}, ${width} * sizeof(${type}));`;
      const parameters = [
        ...(result ? [`private ${result} *results`] : []),
        ...values.map((type, k) => `private ${type} *values${k}`),
        ...(pointer ? [`${pointerType(overload)}memory`] : []),
      ];
      const call = `${name}(${[...values.map((_, k) => `v${k}`), ...(pointer ? ["i", "memory"] : [])].join(", ")})`;
      return `void ${loopName(overload)}(size_t count, ${parameters.join(", ")}) {
      for (size_t i = 0; i < count; i++) {
        ${values.map((type, k) => `${sized(type, width)} v${k} = 0; ${copy(`&v${k}`, `values${k} + i * ${width}`, type)}`).join("\n")}
        ${result ? `${sized(result, width)} r = ${call}; ${copy(`results + i * ${width}`, "&r", result)}` : `${call};`}
      }
    }`;
    })
    .join("\n");
}

/** One kernel that calls all the overloads. Its values are volatile, so that no call can be optimised away. */
export function kernel(overloads: Overload[], standard: string) {
  const calls = overloads.map((overload) => {
    const { name, width, result, values, pointer } = overload;
    const value = (type: string) => `*(volatile global ${sized(type, width)} *)in_global`;
    const memory = pointer ? ["offset", `(${pointerType(overload)})in_${pointer.space}`] : [];
    return `${result ? `${value(result)} = ` : ""}${name}(${[...values.map(value), ...memory].join(", ")});`;
  });
  return `kernel void call_all_${standard.replace(".", "")}(global long *in_global, local long *in_local, constant long *in_constant, uint offset) {
    long in_private[64] = {offset};
    long *in_generic = offset ? (long *)in_private : (long *)0;
    ${calls.join("\n")}
  }`;
}

/**
 * Compiles callers to bitcode files. OpenCL C 2.0 turns every pointer but a constant one into a generic one, so only
 * the generic overloads are called from it, and the rest from 1.2.
 */
export function compileCallers(
  overloads: Overload[],
  write: (overloads: Overload[], standard: string) => string,
  flags: string[],
  prefix?: string,
) {
  return ["CL1.2", "CL2.0"].map((standard) => {
    const called = overloads.filter(({ pointer }) => (pointer?.space === "generic") === (standard === "CL2.0"));
    const source = [
      "#pragma OPENCL EXTENSION cl_khr_fp16 : enable",
      ...called.filter(({ undeclared }) => undeclared).map(declaration),
      write(called, standard),
    ];
    const cwd = scratch({ "callers.cl": source.join("\n") });
    const args = [...flags, `-cl-std=${standard}`, "-c", "-emit-llvm", "callers.cl", "-o", "callers.bc"];
    execFileSync(llvmTool("clang", prefix), args, { cwd });
    return join(cwd, "callers.bc");
  });
}

/** Gives a bitcode file with a function for each overload of OpenCL C 3.0, but for the atomics, that calls it. */
export function callersOfEveryBuiltin(triple: string, prefix?: string) {
  const overloads = overloadedBuiltins
    .filter((name) => !name.startsWith("atomic_"))
    .flatMap((name) => requiredOverloads(name).map(({ parameters }) => ({ name, types: parameters.split(", ") })));
  const callers = overloads.map(({ name, types }, index) => {
    const parameters = types.map((type, k) => `${type} p${k}`);
    return `void call${index}(${parameters.join()}) { (void)${name}(${types.map((_, k) => `p${k}`).join()}); }`;
  });
  const cwd = scratch({ "callers.cl": ["#pragma OPENCL EXTENSION cl_khr_fp16 : enable", ...callers].join("\n") });
  const features = "-cl-ext=-all,+cl_khr_fp16,+cl_khr_fp64,+__opencl_c_fp64,+__opencl_c_int64";
  const flags = [`--target=${triple}`, "-nogpulib", "-O0", "-cl-std=CL3.0", "-Xclang", features];
  execFileSync(llvmTool("clang", prefix), [...flags, "-c", "-emit-llvm", "callers.cl", "-o", "callers.bc"], { cwd });
  return join(cwd, "callers.bc");
}
