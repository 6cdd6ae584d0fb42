// Runs once before the tests. It fills one cache with what is slow to make and the same for every test: the fingerprints of
// LLVM's tools, and the harness of the value tests. `seededCache` in scratch.ts gives each test a copy.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { execa } from "execa";
import { llvmPrefix } from "./llvm.ts";

export default async function seed() {
  const cwd = mkdtempSync(join(tmpdir(), "clcforge-seed-"));
  const target = {
    triple: "spir64--",
    sources: { files: ["seed.cl"] },
    flags: { clang: ["-cl-no-stdinc"], opt: ["-O1"] },
  };
  const targets = { seed: { ...target, steps: ["opt", "spirv"] } };
  writeFileSync(join(cwd, "clcforge.json"), JSON.stringify({ version: 1, targets }));
  writeFileSync(
    join(cwd, "seed.cl"),
    "__attribute__((overloadable)) unsigned char abs(unsigned char seed) { return seed; }\n",
  );
  const clcforge = join(import.meta.dirname, "../../dist/clcforge.js");
  for (const command of ["build", "test"])
    await execa(process.execPath, [clcforge, command, "--llvm", llvmPrefix, "--cache-dir", "cache"], { cwd });
  process.env.CLCFORGE_TEST_SEED = join(cwd, "cache");
  return () => rmSync(cwd, { recursive: true });
}
