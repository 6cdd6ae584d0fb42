// Machines that build a small project, each with a local cache of its own.
import { cpSync } from "node:fs";
import { built, clcforge } from "../support/cli.ts";
import { llvmPrefix } from "../support/llvm.ts";
import { scratch } from "../support/scratch.ts";
import type { Message } from "./fake-server.ts";

let probed: Promise<string> | undefined;

/** A cache with no result, but with LLVM's fingerprints, which cost more than these builds. */
async function newCache() {
  probed ??= (async () => {
    const [cache, files] = [scratch(), { "lib/SOURCES": "z.cl\n", "lib/z.cl": "int z(void) { return 0; }\n" }];
    const target = { triple: "spir64--", sources: { folders: ["lib"] }, steps: ["opt"] };
    const folder = scratch({ ...files, "clcforge.json": JSON.stringify({ version: 1, targets: { z: target } }) });
    await built([folder, "--llvm", llvmPrefix, "--cache-dir", cache, "--no-verify"]);
    return cache;
  })();
  const cache = scratch();
  cpSync(await probed, cache, { recursive: true });
  return cache;
}

export async function tryClient(folder: string, args: string[], env?: Record<string, string>) {
  const cache = args.includes("--cache-dir") ? [] : ["--cache-dir", await newCache()];
  return clcforge(["build", folder, "--llvm", llvmPrefix, "--json", "-o", scratch(), ...cache, ...args], { env });
}

/** A build that must succeed. It gets a process of its own only if it has an `env`, which may be empty. */
export async function client(folder: string, args: string[] = [], env?: Record<string, string>) {
  const cache = args.includes("--cache-dir") ? args[args.indexOf("--cache-dir") + 1]! : await newCache();
  const result = await built([folder, "--llvm", llvmPrefix, "--cache-dir", cache, ...args], env && { env });
  const warnings: string[] = result.stderr.match(/^clcforge: warning: .*/gm) ?? [];
  return { ...result, cache, warnings, hashes: result.outputs.map(({ sha256 }: Message) => sha256) };
}
