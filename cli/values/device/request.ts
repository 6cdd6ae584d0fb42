// What the driver asks of the step that compiles builtins for a device.
import type { Call, RetargetRequest } from "../ir/request.ts";

/** How kernels are written for a kind of device. Global memory is address space 1 and local memory 3 on all. */
export interface Dialect {
  readonly triple: string;
  readonly kernelConvention: string;
  readonly constantSpace: number;
  /** Whether constant memory is a kernel's parameter, rather than a variable. */
  readonly passesConstants: boolean;
  /** Instructions that set `%group` and `%thread`, and what they need. */
  readonly place: readonly string[];
  readonly declarations: readonly string[];
  /** Whether the driver answers for intrinsics and imports with builtins of its own. */
  readonly hasBuiltins: boolean;
  /** The start of the names that a library beside the compiler supplies. */
  readonly linked?: string;
}

export interface Slot {
  readonly stride: number;
  readonly skew: number;
  /** What the slot's start is aligned to. */
  readonly alignment: number;
  readonly isResult: boolean;
}

export interface DeviceCall extends Call {
  /** For each parameter, and fourth for the returned value. */
  readonly slots: readonly (Slot | null)[];
  /** C source. */
  readonly sweep?: string;
}

export interface DeviceRequest extends RetargetRequest {
  readonly calls: readonly DeviceCall[];
  readonly dialect: Dialect;
}
