// The public API. Each function loads its code on first use, so that a build with nothing to do starts fast.
import type { DescribeOptions, DescribeResult } from "./api/describe.ts";
import type { DiffOptions } from "./api/diff.ts";
import type { DoctorOptions, DoctorReport } from "./api/doctor/readiness.ts";
import type { InspectOptions } from "./api/inspect.ts";
import type { InstallOptions, InstallResult } from "./api/install/install.ts";
import type { LinkOptions, LinkResult } from "./api/link/link-kernel.ts";
import type { ExportedPlan, ExportOptions } from "./api/plan.ts";
import type { ShowOptions, ShowResult } from "./api/show/show.ts";
import type { TargetList } from "./api/targets.ts";
import type { BenchKitOptions, BenchOptions } from "./api/test/bench.ts";
import type { KitOptions, KitResult } from "./api/test/kit.ts";
import type { RunOptions, TestOptions } from "./api/test/options.ts";
import type { Verification, VerifyOptions } from "./api/verify/verify.ts";
import type { PlanningOptions } from "./builder/options.ts";
import type { WatchOptions, WatchRound } from "./builder/watch/watch.ts";
import type { Comparison } from "./inspect/compare.ts";
import type { LibrarySummary } from "./inspect/summary.ts";
import type { BenchResult } from "./values/report/bench-results.ts";
import type { RunResult, TestResult } from "./values/report/results.ts";

export { build } from "./api/build.ts";
export * from "./api/cache.ts";
export type { InstallOptions, InstallResult } from "./api/install/install.ts";
export type { ExportedPlan, ExportOptions, PlanFormat } from "./api/plan.ts";
export type { ShownDefinition, ShowOptions, ShowResult } from "./api/show/show.ts";
export type { TargetInfo, TargetList } from "./api/targets.ts";
export type { VerifiedLibrary } from "./api/verify/verify.ts";
export * from "./builder/events.ts";
export * from "./builder/options.ts";
export type { DoctorOptions, DoctorReport } from "./api/doctor/readiness.ts";
export type { Change, PropertyDifference, SymbolDifference } from "./inspect/compare.ts";
export type { AffectedExport, SizeChange } from "./inspect/effects.ts";
export type { Finding } from "./checks/expectations.ts";
export type { FunctionSize, Sizes } from "./inspect/sizes.ts";
export type { InstalledFile } from "./delivery/installer.ts";
export { BuildError, ClcforgeError, InputError, InterruptedError } from "./support/errors.ts";
export type * from "./values/report/bench-results.ts";
export type * from "./values/report/results.ts";
export type {
  BenchKitOptions,
  BenchOptions,
  Comparison,
  DescribeOptions,
  DescribeResult,
  DiffOptions,
  InspectOptions,
  KitOptions,
  KitResult,
  LibrarySummary,
  LinkOptions,
  LinkResult,
  RunOptions,
  TestOptions,
  Verification,
  VerifyOptions,
  WatchOptions,
  WatchRound,
};

/** Builds, unless `from` names an earlier build, and installs. What it refuses, it refuses before any file is installed. */
export async function install(options: InstallOptions): Promise<InstallResult> {
  return (await import("./api/install/install.ts")).install(options);
}

/** Calls `work`, and again whenever a file that its builds have looked at changes. It ends only by rejecting. */
export async function watch(work: (round: WatchRound) => Promise<unknown>, options?: WatchOptions): Promise<never> {
  return (await import("./api/watch.ts")).watch(work, options);
}

export async function plan(options: ExportOptions): Promise<ExportedPlan> {
  return (await import("./api/plan.ts")).plan(options);
}

/** Runs the tree's CMake, unless `resolved` is set. */
export async function describe(options?: DescribeOptions): Promise<DescribeResult> {
  return (await import("./api/describe.ts")).describe(options);
}

export async function listTargets(options?: PlanningOptions): Promise<TargetList> {
  return (await import("./api/targets.ts")).listTargets(options);
}

export async function doctor(options?: DoctorOptions): Promise<DoctorReport> {
  return (await import("./api/doctor/doctor.ts")).doctor(options);
}

export async function verify(options?: VerifyOptions): Promise<Verification> {
  return (await import("./api/verify/verify.ts")).verify(options);
}

/** Runs a library's builtins and judges their values. A wrong value makes `ok` false, and is no error. */
export async function test(options?: TestOptions): Promise<TestResult> {
  return (await import("./api/test/test.ts")).test(options);
}

/** Writes a folder that runs the tests on another machine's device. `test` judges what it writes, as `results`. */
export async function kit(options: KitOptions): Promise<KitResult> {
  return (await import("./api/test/kit.ts")).kit(options);
}

/** Times a library's builtins. */
export async function bench(options?: BenchOptions): Promise<BenchResult> {
  return (await import("./api/test/bench.ts")).bench(options);
}

/** Writes a folder that times builtins on another machine's device. `bench` reads what it writes, as `results`. */
export async function benchKit(options: BenchKitOptions): Promise<KitResult> {
  return (await import("./api/test/bench.ts")).benchKit(options);
}

/** Makes calls such as `erfc(7.99f)`. */
export async function run(calls: readonly string[], options?: RunOptions): Promise<RunResult> {
  return (await import("./api/test/run.ts")).run(calls, options);
}

export async function inspect(library: string, options?: InspectOptions): Promise<LibrarySummary> {
  return (await import("./api/inspect.ts")).inspect(library, options);
}

/** `subject` is a library, or a source tree, which is then built. */
export async function show(subject: string | undefined, name: string, options?: ShowOptions): Promise<ShowResult> {
  return (await import("./api/show/show.ts")).show(subject, name, options);
}

export async function diff(first: string, second: string, options?: DiffOptions): Promise<Comparison> {
  return (await import("./api/diff.ts")).diff(first, second, options);
}

export async function link(options: LinkOptions): Promise<LinkResult> {
  return (await import("./api/link/link.ts")).link(options);
}

/** Writes a small project that builds, and returns its files. */
export async function init(folder?: string): Promise<string[]> {
  return (await import("./api/init.ts")).init(folder);
}
