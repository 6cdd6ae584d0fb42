// A file that the user names for a report or a description. It may be a pipe, a device or a link, which must stay one.
import { fstatSync, lstatSync, rmSync, truncateSync, writeFileSync } from "node:fs";
import { promisify } from "node:util";
import { statOrNothing } from "./stamp.ts";
import { writeWhole } from "./write-file.ts";

/** Opening /dev/stdout anew fails for a socket, and in a file it would write over what the stream has written. */
function standardStreamAt(path: string): NodeJS.WriteStream | undefined {
  const stats = statOrNothing(path);
  return [process.stdout, process.stderr].find((stream) => {
    const own = fstatSync(stream.fd);
    return own.dev === stats?.dev && own.ino === stats.ino;
  });
}

/** Whether replacing it would cut no other name off from it. */
function isPlainOrAbsent(path: string): boolean {
  const stats = statOrNothing(path, lstatSync);
  return !stats || (stats.isFile() && stats.nlink === 1);
}

export async function writeNamedOutput(path: string, data: string | Uint8Array): Promise<void> {
  const stream = standardStreamAt(path);
  if (stream) await promisify<string | Uint8Array>(stream.write.bind(stream))(data);
  else if (isPlainOrAbsent(path)) writeWhole(path, data);
  else writeFileSync(path, data);
}

/** Takes away what an earlier run left there, so that it cannot pass for the result of a run that fails. */
export function clearNamedOutput(path: string): void {
  if (!statOrNothing(path)?.isFile() || standardStreamAt(path)) return;
  if (isPlainOrAbsent(path)) rmSync(path);
  else truncateSync(path);
}
