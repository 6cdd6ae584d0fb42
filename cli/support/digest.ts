import { createHash } from "node:crypto";
import { closeSync, openSync, readSync } from "node:fs";

/** A SHA-256 in lower-case hex. */
export type Digest = string & { readonly brand: "digest" };

export function digestOf(data: string | Uint8Array): Digest {
  return createHash("sha256").update(data).digest("hex") as Digest;
}

let chunk: Buffer | undefined;

/** Reads in pieces, since LLVM's libraries are larger than the driver's whole memory budget. */
export function digestOfFile(path: string): Digest {
  chunk ??= Buffer.allocUnsafe(1 << 18);
  const hash = createHash("sha256");
  const file = openSync(path, "r");
  try {
    for (let size = readSync(file, chunk); size > 0; size = readSync(file, chunk)) hash.update(chunk.subarray(0, size));
  } finally {
    closeSync(file);
  }
  return hash.digest("hex") as Digest;
}
