// Fetches one thing, and prints its path or, for a server, the words of its command, one to a line.
import { resolve } from "node:path";
import { buildbox, conda, debianPackage, llvm, translator, tree, worker } from "./catalogue.js";
import { installed } from "./debian.js";

const serving = (server) => (port, folder) => server(port, resolve(folder));
const kinds = {
  tree,
  llvm,
  translator,
  conda,
  installed,
  package: debianPackage,
  worker: serving(worker),
  buildbox: serving(buildbox),
};
const [kind, ...args] = process.argv.slice(2);
try {
  if (!Object.hasOwn(kinds, kind ?? "") || args.length === 0)
    throw new Error(`expected one of ${Object.keys(kinds).join(", ")}, and a name; see docs/contributing/testing.md`);
  for (const line of [kinds[kind](...args) ?? []].flat()) console.log(line);
} catch (error) {
  console.error(`fetch: ${error.message}`);
  process.exitCode = 1;
}
