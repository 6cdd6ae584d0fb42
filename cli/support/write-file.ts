// Publishes by rename, so that a reader sees the old file or the new one, never a part.
import { randomUUID } from "node:crypto";
import { mkdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

export const partialPrefix = ".clcforge-partial-";

/** Has `create` make the file under a temporary name beside `path`, then moves it into place. */
export function replaceFile(path: string, create: (partial: string) => void): void {
  const partial = join(dirname(path), `${partialPrefix}${process.pid}-${randomUUID()}`);
  mkdirSync(dirname(path), { recursive: true });
  try {
    create(partial);
    renameSync(partial, path);
  } catch (error) {
    rmSync(partial, { force: true });
    throw error;
  }
}

export function writeWhole(path: string, data: string | Uint8Array): void {
  replaceFile(path, (partial) => writeFileSync(partial, data));
}
