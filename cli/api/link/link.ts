import { linkKernel, type LinkOptions, type LinkResult } from "./link-kernel.ts";
import { validOptions } from "../option-schemas.ts";

export function link(options: LinkOptions): Promise<LinkResult> {
  return linkKernel(validOptions("link", options));
}
