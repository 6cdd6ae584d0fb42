// Reads what harness/device/run.c writes. After a kit's own first lines (kit.ts), in any order:
//
//   job UNIT JOB              then the job's records (harness/device/sieve.h), and `busy SECONDS` for the device's time
//   refused UNIT WHY          the driver would not take the unit's code
//   unsupported UNIT JOB WHY  the device lacks the job's precision
//   unlinked UNIT JOB WHY     the driver could not link the job's kernel with the library
//   unloadable WHY            the driver could not load the library, and so ran nothing
//
// and last `end KEEPS DEVICE`. Units and jobs are counted from 0, without those that could not be compiled.

/** What became of one job. `text` holds its records, or else says why it has none. */
export interface JobResult {
  readonly kind: "job" | "unsupported" | "unlinked";
  readonly text: string;
}

export interface UnitResults {
  refusal?: string;
  readonly jobs: Map<number, JobResult>;
}

export interface DeviceResults {
  readonly device: string;
  /** The widths of the types whose subnormals the device claims to keep, added up. */
  readonly keeps: number;
  readonly unloadable?: string;
  readonly units: Map<number, UnitResults>;
}

const record = /^(?:[?+] [\da-f]+ (?:[\da-f]{2})+|! [\da-f]+ [\da-f]+ .*|(?:- [\da-f]+|=) [\da-f]+ [\da-f]+)$/;

/** `first` lines are passed over. Throws an error whose message says what is wrong. */
export function readResults(text: string, first = 0): DeviceResults {
  const lines = text.trimEnd().split(/\r?\n/);
  const [, widths, device] = /^end (\d+) (.+)$/.exec(lines.pop()!) ?? [];
  if (device === undefined) throw new Error("it is cut short");
  const keeps = Number(widths);
  const units = new Map<number, UnitResults>();
  const unloadable = /^unloadable (.+)$/.exec(lines[first] ?? "")?.[1];
  if (unloadable !== undefined) return { device, keeps, unloadable, units };

  for (let at = first; at < lines.length; at++) {
    const damaged = (): Error => new Error(`line ${at + 1} is damaged`);
    const [, kind, number, rest = ""] = /^(job|refused|unsupported|unlinked) (\d+) (.+)$/.exec(lines[at]!) ?? [];
    if (kind === undefined) throw damaged();
    const unit = units.get(Number(number)) ?? { jobs: new Map<number, JobResult>() };
    units.set(Number(number), unit);
    if (kind === "refused") {
      unit.refusal = rest;
      continue;
    }
    const [, job, why] = /^(\d+)(?: (.+))?$/.exec(rest) ?? [];
    if (job === undefined || unit.jobs.has(Number(job)) || (kind === "job") !== (why === undefined)) throw damaged();
    if (why !== undefined) {
      unit.jobs.set(Number(job), { kind: kind as JobResult["kind"], text: why.trim() });
      continue;
    }
    const start = at + 1;
    do at++;
    while (record.test(lines[at] ?? ""));
    if (!lines[at - 1]!.startsWith("=") || !lines[at]?.startsWith("busy ")) throw damaged();
    unit.jobs.set(Number(job), { kind: "job", text: `${lines.slice(start, at).join("\n")}\n` });
  }
  return { device, keeps, units };
}
