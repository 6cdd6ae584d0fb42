import { validOptions } from "../option-schemas.ts";
import { linkKernel, type LinkOptions, type LinkResult } from "./link-kernel.ts";

export async function link(options: LinkOptions): Promise<LinkResult> {
  return linkKernel(await validOptions("link", options));
}
