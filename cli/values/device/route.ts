// What differs between kinds of device. Another kind, such as AMD's, needs one of these, a `Dialect` for its kernels
// (ir/dialect.ts) and a `Driver` (harness/device/driver.h).
import type { LibraryFile } from "../../formats/library.ts";
import type { deviceKinds } from "../../options/table.ts";
import type { Dialect } from "../ir/dialect.ts";
import type { Job } from "../job.ts";
import type { Consumer, Place, Workbench } from "../place.ts";
import type { Signature } from "../rules/signature.ts";
import type { DeviceCall } from "./request.ts";

export type RouteName = (typeof deviceKinds)[number];

export interface Unit {
  /** For people. */
  readonly name: string;
  readonly folder: string;
  readonly jobs: readonly Job[];
  readonly calls: readonly DeviceCall[];
}

export interface Compiler {
  /** Two commands: from the module's text to bitcode, and from that to the driver's code. See step.ts for the `{names}`. */
  readonly commands: readonly (readonly string[])[];
  /** Of the programs and files that the commands name. */
  readonly fingerprints: readonly string[];
  readonly dialect: Dialect;
}

interface CommonRoute {
  readonly name: RouteName;
  /** The libraries that it runs, for people. */
  readonly takes: string;
  /** What to do where there is no device. */
  readonly advice: string;
  /** What its devices' arithmetic is known to be, and otherwise the most that may be asked of it. */
  readonly own: NonNullable<Place["own"]>;
  accepts(file: LibraryFile): boolean;
  readsConstants(signature: Signature): boolean;
  /** Signatures that differ in this are compiled apart. */
  partOf?(signature: Signature): string;
  /** C source that makes and screens the job's inputs on the device, if it can. */
  sweepOf?(job: Job, entry: string): string | undefined;
  /** The same code in fewer bytes, for a kit. */
  compact?(code: Buffer): string;
}

/** clcforge links the builtins into the kernels, and compiles both for the driver. */
export interface LinkingRoute extends CommonRoute {
  readonly consumer?: undefined;
  compiler(bench: Workbench, triple: string): Promise<Compiler>;
}

/** The driver compiles the kernels, and links them with the library by itself. */
export interface ConsumerRoute extends CommonRoute {
  readonly consumer: Consumer;
  /** Gives kernels that test the builtins or, for calls that have draws, that time them. */
  sourceOf(signatures: readonly Signature[], calls: readonly DeviceCall[]): string;
}

export type Route = LinkingRoute | ConsumerRoute;

/** A mangled name has the target's own number for an address space. */
export function pointsInto(space: number, { symbol }: Signature): boolean {
  return symbol.includes(`U3AS${space}`);
}
