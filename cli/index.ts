// The public API. Each function loads its code on first use, so that a build with nothing to do starts fast.
import type * as Doctor from "./api/doctor.ts";
import type { PlanningOptions } from "./api/options.ts";
import type * as Targets from "./api/targets.ts";

export { build } from "./api/build.ts";
export type { DoctorOptions, DoctorReport } from "./api/doctor.ts";
export * from "./api/events.ts";
export * from "./api/options.ts";
export type { TargetInfo, TargetList } from "./api/targets.ts";
export { BuildError, ClcforgeError, InputError, InterruptedError } from "./support/errors.ts";

export async function listTargets(options?: PlanningOptions): Promise<Targets.TargetList> {
  return (await import("./api/targets.ts")).listTargets(options);
}

export async function doctor(options?: Doctor.DoctorOptions): Promise<Doctor.DoctorReport> {
  return (await import("./api/doctor.ts")).doctor(options);
}
