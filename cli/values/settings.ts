// The settings that decide which inputs a run of the tests has, and what it allows. A result and a kit both keep them.
import * as z from "zod";
import { everyArithmetic, traitsNamed } from "./arithmetic.ts";
import type { Job } from "./job.ts";
import type { Place, TestSubject } from "./place.ts";
import { readInterval } from "./ranges.ts";
import type { Signature } from "./rules/signature.ts";
import { inputsFor } from "./sampling.ts";

const whole = z.int().min(0);

export const settingsSchema = z.object({
  samples: whole,
  seed: whole,
  exhaustive: z.boolean(),
  subnormals: z.enum(["flush", "keep", "device"]),
  filter: z.array(z.string()).default([]),
  range: z.array(z.string()).default([]),
  arithmetic: z.string().optional(),
  for: z.string().optional(),
});

export interface Settings {
  readonly samples: number;
  readonly seed: number;
  readonly exhaustive: boolean;
  readonly subnormals: Job["subnormals"];
  readonly filter: readonly string[];
  readonly range: readonly string[];
  readonly arithmetic?: string;
  readonly for?: string;
}

export function arithmeticsOf(
  settings: Pick<Settings, "arithmetic" | "subnormals">,
  { own }: Pick<Place, "own">,
  subject: TestSubject,
): Job["arithmetics"] {
  if (own) return [own.traits];
  if (settings.arithmetic !== undefined) return [traitsNamed(settings.arithmetic)];
  return everyArithmetic(subject.arithmetic, settings.subnormals !== "keep");
}

/** A signature that has no input within the ranges gets no job. */
export function jobsFor(signatures: readonly Signature[], settings: Settings, arithmetics: Job["arithmetics"]): Job[] {
  const sampling = { ...settings, intervals: settings.range.map(readInterval) };
  return signatures.flatMap((signature) => {
    const inputs = inputsFor(signature, sampling);
    return inputs ? { signature, inputs, subnormals: settings.subnormals, arithmetics } : [];
  });
}
