// The failures that clcforge expects. Each has a message fit for a user and its exit status.

export class ClcforgeError extends Error {
  readonly exitCode: number;

  constructor(message: string, exitCode: number, options?: ErrorOptions) {
    super(message, options);
    this.name = new.target.name;
    this.exitCode = exitCode;
  }
}

export interface InputErrorOptions extends ErrorOptions {
  /** Where the mistake stands, as `FILE:LINE`. */
  readonly place?: string;
  /** The next step, which begins with its own punctuation, such as `; add the file`. */
  readonly advice?: string;
}

/** Bad usage, description, input file or toolchain. Its message is the place, the problem and the advice. */
export class InputError extends ClcforgeError {
  readonly problem: string;
  readonly place: string | undefined;
  readonly advice: string;

  constructor(problem: string, { place, advice = "", ...options }: InputErrorOptions = {}) {
    super(`${place === undefined ? "" : `${place}: `}${problem}${advice}`, 2, options);
    this.problem = problem;
    this.place = place;
    this.advice = advice;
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
