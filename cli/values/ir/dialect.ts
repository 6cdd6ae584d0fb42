// How kernels are written for a kind of device.

/** No group is larger, as in harness/device/swept.h. */
export const groupSize = 64;

/** These are the same on all devices. */
export const [globalSpace, localSpace] = [1, 3];

export interface Dialect {
  readonly triple: string;
  readonly kernelConvention: string;
  /** The address space of the memory that a kernel is given. */
  readonly homeSpace: number;
  readonly genericSpace: number;
  readonly constantSpace: number;
  /** Whether constant memory is a kernel's parameter, rather than a variable. */
  readonly passesConstants: boolean;
  /** Instructions that set `%thread` and `%call`, the ids within the group and within the launch, and what they need. */
  readonly place: readonly string[];
  readonly declarations: readonly string[];
  /** Whether the driver answers for intrinsics and imports with builtins of its own. */
  readonly hasBuiltins: boolean;
  /** The start of the names that a library beside the compiler supplies. */
  readonly linked?: string;
}

/** How a builtin is called. */
export interface Callee {
  readonly name: string;
  /** The calling convention and the returned type, with their attributes. */
  readonly lead: string;
  readonly returns: string;
  /** `space` is a pointer's. */
  readonly parameters: readonly { readonly type: string; readonly passed: string; readonly space?: number }[];
}
