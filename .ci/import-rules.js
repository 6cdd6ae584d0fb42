// ESLint rules that keep the imports of cli/ pointing one way. They count imports of types and import() too.
import { existsSync, readFileSync } from "node:fs";
import { dirname, join, relative, resolve } from "node:path";
import ts from "typescript";

const cli = join(import.meta.dirname, "../cli");

/** Calls `check` with the node and the path of each file that the linted one imports. */
function forEachImport(context, check) {
  const visit = ({ source }) => {
    if (source?.value?.startsWith(".")) check(source, resolve(dirname(context.filename), source.value));
  };
  return { "ImportDeclaration, ImportExpression, ExportNamedDeclaration, ExportAllDeclaration": visit };
}

/** Its option maps each part to the parts that it may import. A part is a folder of cli/, less the parts inside it. */
const layers = {
  meta: { schema: [{ type: "object" }] },
  create(context) {
    const [mayImport] = context.options;
    const partOf = (path) => {
      const name = relative(cli, path);
      const holders = Object.keys(mayImport).filter((part) => name === part || name.startsWith(`${part}/`));
      return holders.sort((a, b) => b.length - a.length)[0];
    };
    const own = partOf(context.filename);
    return forEachImport(context, (node, path) => {
      if (!path.startsWith(`${cli}/`)) return;
      const other = partOf(path);
      if (own === undefined) context.report({ node, message: "Give this folder a line in eslint.config.js." });
      else if (![own, "support", ...mayImport[own]].includes(other))
        context.report({
          node,
          message: `${own} may not import ${other ?? relative(cli, path)}; see docs/architecture.md.`,
        });
    });
  },
};

const importsByFile = new Map();

function importsOf(path) {
  if (!importsByFile.has(path)) {
    const { importedFiles } = ts.preProcessFile(
      path.endsWith(".ts") && existsSync(path) ? readFileSync(path, "utf8") : "",
    );
    const local = importedFiles.filter(({ fileName }) => fileName.startsWith("."));
    importsByFile.set(
      path,
      local.map(({ fileName }) => resolve(dirname(path), fileName)),
    );
  }
  return importsByFile.get(path);
}

/** The shortest chain of imports from one file to another, or undefined. */
function chainBetween(start, end) {
  const chains = new Map([[start, [start]]]);
  for (const [path, chain] of chains) {
    if (path === end) return chain;
    for (const next of importsOf(path)) if (!chains.has(next)) chains.set(next, [...chain, next]);
  }
  return undefined;
}

const noCycles = {
  create: (context) =>
    forEachImport(context, (node, path) => {
      const names = chainBetween(path, context.filename)?.map((each) => relative(cli, each));
      if (names) context.report({ node, message: `These imports form a cycle: ${names.join(" -> ")}.` });
    }),
};

export default { rules: { layers, "no-cycles": noCycles } };
