// A project of one function with every kind of thing to deliver: short names, aliases, an archive and headers.
import { lstatSync, readdirSync, readFileSync, readlinkSync } from "node:fs";
import { join } from "node:path";
import { digestOf } from "../../cli/support/digest.ts";
import { llvmPrefix } from "../support/llvm.ts";
import { scratch } from "../support/scratch.ts";

export const tools = ["--llvm", llvmPrefix];
export const awkward = `a b'c$d#e`;

export function description(more: object = {}) {
  const small = { sources: { files: ["lib/*.cl"] }, includes: ["api"], checks: { skip: true } };
  return JSON.stringify({
    version: 1,
    families: { small },
    targets: {
      "clspv{bits}": { extends: "small", matrix: { bits: ["", "64"] }, triple: "spir{bits}--" },
      mesa32: { extends: "small", shortNames: ["spirv"], triple: "spir--", steps: ["spirv"] },
      mesa64: { extends: "small", shortNames: ["spirv64"], triple: "spir64--", steps: ["spirv"] },
      gpu: {
        extends: "small",
        triple: "amdgcn--",
        flags: { clang: ["-nogpulib"] },
        devices: { tahiti: ["verde", "oland"] },
        aliasOutput: "{alias}/gpu.bc",
        archive: { output: "tahiti-gpu.a" },
        companions: ["extra"],
      },
      extra: { extends: "small", triple: "spir--", listed: false },
    },
    install: { headers: { mine: "api" } },
    ...more,
  });
}

export const projectFiles = {
  "clcforge.json": description(),
  "lib/twice.cl": '#include "factor.h"\nint twice(int x) { return FACTOR * x; }\n',
  "api/factor.h": "#define FACTOR 2\n",
  "api/deep/more.h": "int twice(int);\n",
};

export const project = (files: Record<string, string> = {}) => scratch({ ...projectFiles, ...files });

/** Every file's digest and every link's text, by relative path. */
export function listing(folder: string) {
  const entries = readdirSync(folder, { recursive: true, encoding: "utf8" }).sort();
  return Object.fromEntries(
    entries.flatMap((name) => {
      const [path, stats] = [join(folder, name), lstatSync(join(folder, name))];
      if (stats.isDirectory()) return [];
      return [[name, stats.isSymbolicLink() ? `-> ${readlinkSync(path)}` : (digestOf(readFileSync(path)) as string)]];
    }),
  );
}

export const manifestPath = (out: string) => join(out, "clcforge-manifest.json");
export const manifestOf = (out: string) => JSON.parse(readFileSync(manifestPath(out), "utf8"));
