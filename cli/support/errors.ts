// The failures that clcforge expects. Each has a message fit for a user and its exit status.

export class ClcforgeError extends Error {
  readonly exitCode: number;

  constructor(message: string, exitCode: number, options?: ErrorOptions) {
    super(message, options);
    this.name = new.target.name;
    this.exitCode = exitCode;
  }
}

/** Bad usage, description, input file or toolchain. */
export class InputError extends ClcforgeError {
  constructor(message: string, options?: ErrorOptions) {
    super(message, 2, options);
  }
}

/** A tool or a check failed. */
export class BuildError extends ClcforgeError {
  constructor(message: string, options?: ErrorOptions) {
    super(message, 1, options);
  }
}

export class InterruptedError extends ClcforgeError {
  constructor() {
    super("interrupted; finished work is kept", 130);
  }
}

export function errorCode(error: unknown): string | undefined {
  return error instanceof Error ? (error as NodeJS.ErrnoException).code : undefined;
}

export function errorMessage(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
