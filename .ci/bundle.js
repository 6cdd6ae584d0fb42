// Bundles cli/ into dist/, which then runs with nothing but node.
import { chmodSync, mkdirSync, readdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { build } from "esbuild";

const root = join(import.meta.dirname, "..");
const dist = join(root, "dist");
const common = {
  absWorkingDir: root,
  outdir: dist,
  bundle: true,
  write: false,
  platform: "node",
  format: "esm",
  target: "node20",
  mainFields: ["module", "main"],
  logLevel: "warning",
  // Some dependencies are CommonJS, and call require() for Node's own modules.
  banner: {
    js: 'import { createRequire as makeRequire } from "node:module"; const require = makeRequire(import.meta.url);',
  },
};
const bundles = await Promise.all([
  build({ ...common, entryPoints: { clcforge: "cli/main.ts", index: "cli/index.ts" }, splitting: true }),
  build({ ...common, entryPoints: { step: "cli/steps/main.ts" } }),
]);

mkdirSync(dist, { recursive: true });
const isCommand = ({ path }) => basename(path) === "clcforge.js";
const files = bundles.flatMap(({ outputFiles }) => outputFiles).sort((a, b) => isCommand(a) - isCommand(b));
// By rename, and the command last, so that a clcforge that is running or starting finds whole files.
for (const file of files) {
  const partial = `${file.path}.${process.pid}`;
  writeFileSync(partial, (isCommand(file) ? "#!/usr/bin/env node\n" : "") + file.text);
  if (isCommand(file)) chmodSync(partial, 0o755);
  renameSync(partial, file.path);
}
if (process.argv.includes("--clean")) {
  const current = new Set(files.map(({ path }) => basename(path)));
  for (const name of readdirSync(dist)) if (name.endsWith(".js") && !current.has(name)) rmSync(join(dist, name));
}
