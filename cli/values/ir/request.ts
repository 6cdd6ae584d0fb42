// What the driver asks of the step that moves builtins to the host, and what that answers.

export interface Call {
  /** The function to make: an `Entry` of harness/call.h. */
  readonly entry: string;
  readonly symbol: string;
  readonly parameters: number;
  readonly returnsValue: boolean;
  /** For a load or a store: the bytes by which an offset of 1 moves its pointer. The entry sets the pointer back to match. */
  readonly step?: number;
}

/** A builtin that the library leaves to its consumer. */
export interface StandIn {
  readonly family: string;
  /** The job whose references give its results. */
  readonly job: string;
  readonly isExact: boolean;
}

export interface RetargetRequest {
  readonly calls: readonly Call[];
  readonly standIns: Readonly<Record<string, StandIn>>;
  readonly constants: Readonly<Record<string, number>>;
  /** The library was built for this machine, so what it imports of the C library is truly its own. */
  readonly isNative: boolean;
  /** A conversion to an integer saturates, as on the library's own device. */
  readonly saturates: boolean;
}

/** Whether a call can run, and to which imports or intrinsics it hands its work. */
export interface Runnability {
  readonly notRun?: string;
  readonly delegatedTo?: readonly string[];
}
