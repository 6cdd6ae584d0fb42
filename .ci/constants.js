// Runs the bundled library's Sollya scripts, and writes the headers that they print. Arguments name single scripts.
import { execFileSync } from "node:child_process";
import { readdirSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";

const tools = join(import.meta.dirname, "../lib-src/tools");

export const scripts = readdirSync(tools)
  .filter((file) => file.endsWith(".sollya"))
  .map((file) => basename(file, ".sollya"));

export const headerOf = (script) => join(tools, "../generic/include/math/constants", `${script}.h`);

export function printedBy(script) {
  const text = execFileSync("sollya", [`${script}.sollya`], { cwd: tools, encoding: "utf8" });
  // Sollya goes on after a fault, and exits with 0.
  const fault = /^Warning.*|.*(?:\berror\b(?! is)|NaN).*/m.exec(text);
  if (fault) throw new Error(`${script}.sollya: ${fault[0]}`);
  return text;
}

if (process.argv[1] === import.meta.filename) {
  const named = process.argv.slice(2);
  for (const script of named.length > 0 ? named : scripts) writeFileSync(headerOf(script), printedBy(script));
}
