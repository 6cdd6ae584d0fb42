import { cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { afterAll } from "vitest";

const base = mkdtempSync(join(tmpdir(), "clcforge-test-"));
afterAll(() => rmSync(base, { recursive: true, force: true }));

export function writeFiles(folder: string, files: Record<string, string | Uint8Array>) {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
}

/** A new folder holding these files, removed when the test file ends. */
export function scratch(files: Record<string, string | Uint8Array> = {}) {
  const folder = mkdtempSync(join(base, "t"));
  writeFiles(folder, files);
  return folder;
}

/** A new cache that knows the tools and has the harness, and holds nothing of any test's project. */
export function seededCache() {
  const cache = scratch();
  cpSync(process.env.CLCFORGE_TEST_SEED, cache, { recursive: true });
  return cache;
}
