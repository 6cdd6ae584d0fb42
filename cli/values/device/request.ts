// What the driver asks of the step that compiles builtins for a device.
import type { Dialect } from "../ir/dialect.ts";
import type { Call, RetargetRequest } from "../ir/request.ts";

export interface DeviceCall extends Call {
  /** C source. */
  readonly sweep?: string;
}

export interface DeviceRequest extends RetargetRequest {
  readonly calls: readonly DeviceCall[];
  readonly dialect: Dialect;
}
