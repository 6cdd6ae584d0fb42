// Prefixes that are the installed LLVM with one thing changed.
import { chmodSync, mkdirSync, readdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { llvmPrefix, llvmTool } from "../support/llvm.ts";
import { scratch } from "../support/scratch.ts";

export function writeScript(path: string, body: string) {
  writeFileSync(path, `#!/bin/sh\n${body}\n`);
  chmodSync(path, 0o755);
  return path;
}

/** Each tool named in `scripts` is that shell script, which finds the real one in $REAL. */
export function prefixWith(scripts: Record<string, string>) {
  const prefix = scratch();
  mkdirSync(join(prefix, "bin"));
  for (const name of readdirSync(join(llvmPrefix, "bin"))) {
    const path = join(prefix, "bin", name);
    if (name in scripts) writeScript(path, `REAL='${llvmTool(name)}'\n${scripts[name]}`);
    else if (!name.startsWith("clang-")) symlinkSync(llvmTool(name), path);
  }
  return prefix;
}
