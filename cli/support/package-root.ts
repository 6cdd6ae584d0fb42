import { existsSync } from "node:fs";
import { dirname, join } from "node:path";

function findRoot(folder: string): string {
  return existsSync(join(folder, "package.json")) || folder === "/" ? folder : findRoot(dirname(folder));
}

/** The folder that holds targets/, lib-src/ and dist/. */
export const packageRoot: string = findRoot(import.meta.dirname);

/** Starts clcforge's own build steps. */
export const stepCommand = [process.execPath, join(packageRoot, "dist/step.js")] as const;

/** It names the rest of clcforge's code by digests of that, so its own digest changes with any of it. */
export const mainBundle = `${packageRoot}/dist/main.js`;
