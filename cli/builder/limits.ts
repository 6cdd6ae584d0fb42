// How much of the machine a command's tools may take.
import { freemem } from "node:os";
import { type BuildOptions, defaults } from "./options.ts";

/** The limits of each single tool. */
export function limitsOf({ memoryLimit, timeLimit }: BuildOptions): { memory: number; seconds: number } {
  return { memory: memoryLimit ?? defaults.memoryLimit, seconds: timeLimit ?? defaults.timeLimit };
}

/** What all running tools may take together. */
export function capacityOf(jobs: number): { slots: number; memory: number } {
  return { slots: jobs, memory: Math.min(freemem(), process.constrainedMemory() || Infinity) };
}
