import { readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { packageRoot } from "./package-root.ts";

const folder = join(packageRoot, "targets/layouts");

/** The file of each install layout that comes with clcforge, by the layout's name. */
export const shippedLayouts = (): Map<string, string> =>
  new Map(readdirSync(folder).map((file) => [basename(file, ".json"), join(folder, file)]));
