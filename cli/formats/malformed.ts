// The error of every reader in this folder. It holds the cause; the caller who knows the file adds its name.
import { InputError } from "../support/errors.ts";

export class MalformedError extends InputError {}

export function readingFile<T>(fileName: string, read: () => T): T {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof MalformedError)) throw error;
    throw new InputError(`cannot read '${fileName}': ${error.message}`, { cause: error });
  }
}
