// Reads what harness/device/time.c writes. After the kit's own two lines:
//
//   time SIDE UNIT KERNEL SECONDS   what one more thread adds to the best launch of one round
//   failed SIDE UNIT KERNEL WHY     the kernel could not be built or run
//
// and last `end DEVICE`.
import * as z from "zod";
import { readKitResults } from "../device/kit-folder.ts";
import { callsPerThread } from "../ir/timed-loop.ts";

export const [timesFormat, timesVersion] = ["clcforge-times", 1];

const timedSchema = z.object({
  signature: z.string(),
  instructions: z.number().optional(),
  /** Its side, unit and kernel, or why it has none. */
  kernel: z.string().optional(),
  reason: z.string().optional(),
  /** The digest of the code that is run. */
  code: z.string().optional(),
});

const headerSchema = z.object({
  on: z.string(),
  libraries: z
    .array(z.object({ name: z.string(), sha256: z.string() }))
    .min(1)
    .max(2),
  /** For each builtin, its type, its arguments' ranges in words, and what each library has of it. */
  rows: z.array(z.object({ type: z.string(), range: z.string(), sides: z.array(timedSchema).min(1).max(2) })),
});

export type TimesHeader = z.infer<typeof headerSchema>;
export type Timed = z.infer<typeof timedSchema>;

export interface Times extends TimesHeader {
  readonly device: string;
  /** By kernel: the seconds for one call in each round. */
  readonly rounds: ReadonlyMap<string, readonly number[]>;
  readonly failures: ReadonlyMap<string, string>;
}

export function readTimesText(text: string): Omit<Times, keyof TimesHeader> {
  const lines = text.trimEnd().split(/\r?\n/);
  const device = /^end (.+)$/.exec(lines.pop()!)?.[1];
  if (device === undefined) throw new Error("it is cut short");
  const [rounds, failures] = [new Map<string, number[]>(), new Map<string, string>()];
  lines.slice(2).forEach((line, index) => {
    const [, kind, kernel = "", rest = ""] = /^(time|failed) (\d+ \d+ \d+) (.*)$/.exec(line) ?? [];
    if (kind === "failed") failures.set(kernel, rest.trim());
    else if (kind === "time" && Number(rest) > 0 && Number(rest) < Infinity)
      rounds.set(kernel, [...(rounds.get(kernel) ?? []), Number(rest) / callsPerThread]);
    else throw new Error(`line ${index + 3} is damaged`);
  });
  return { device, rounds, failures };
}

export function readTimes(path: string): Times {
  return readKitResults(path, timesFormat, timesVersion, headerSchema, readTimesText);
}
