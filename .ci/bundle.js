// Bundles cli/ into dist/, which then runs with nothing but node, and writes its licences and the JSON Schema of descriptions.
// --package also removes an earlier bundle's files, and adds the man page and the shells' completions.
// --types adds the API's types. It alone needs the packages of .ci/tools.
import "../cli/require-node.js";
import { execFileSync } from "node:child_process";
import {
  chmodSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  unlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { basename, dirname, join } from "node:path";

const root = join(import.meta.dirname, "..");
const dist = join(root, "dist");

// `npm install -g GIT-URL` prepares a temporary clone with an inner install, which is global too. That one links the
// package's place to the clone, so the outer one would unpack into a folder that it then deletes.
const { _PACOTE_NO_PREPARE_: isInnerInstall, npm_config_global_prefix: globalPrefix } = process.env;
const place = join(globalPrefix ?? "", "lib/node_modules/clcforge");
if (isInnerInstall && globalPrefix && existsSync(place) && realpathSync(place) === root) {
  unlinkSync(place);
  mkdirSync(place);
}
// Nor does it bring the development dependencies.
if (!existsSync(join(root, "node_modules/esbuild"))) {
  const local = ["--global=false", "--location=project", `--prefix=${root}`];
  execFileSync("npm", ["ci", "--include=dev", "--ignore-scripts", ...local], { cwd: root, stdio: ["ignore", 2, 2] });
}
const { build } = await import("esbuild");

const common = {
  absWorkingDir: root,
  outdir: dist,
  bundle: true,
  write: false,
  metafile: true,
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
const mainApart = {
  name: "main-apart",
  setup: ({ onResolve }) => onResolve({ filter: /^\.\/main\.ts$/ }, () => ({ path: "./main.js", external: true })),
};
const bundles = await Promise.all([
  build({ ...common, entryPoints: { main: "cli/main.ts", index: "cli/index.ts" }, splitting: true }),
  build({
    ...common,
    entryPoints: {
      step: "cli/steps/main.ts",
      recipe: "cli/recipe/main.ts",
      "host-step": "cli/values/host/step.ts",
      "device-step": "cli/values/device/step.ts",
    },
  }),
  build({
    ...common,
    entryPoints: { clcforge: "cli/launcher.ts" },
    target: "node10",
    supported: { "dynamic-import": true },
    banner: { js: "#!/usr/bin/env node" },
    plugins: [mainApart],
  }),
  // Every HTML report holds a copy of these two.
  build({
    ...common,
    entryPoints: {
      "report-page": "cli/values/report/page/main.ts",
      "report-style": "cli/values/report/page/style.css",
    },
    platform: "browser",
    format: "iife",
    target: "es2022",
    minify: true,
    banner: {
      js: "/* Includes Observable Plot and D3, (c) Observable, Inc., Mike Bostock and others: ISC and BSD licences. */",
    },
  }),
]);

mkdirSync(dist, { recursive: true });
const turn = ({ path }) => ["main.js", "clcforge.js"].indexOf(basename(path));
const files = bundles.flatMap(({ outputFiles }) => outputFiles).sort((a, b) => turn(a) - turn(b));
// By rename, and the command last, so that a clcforge that is running or starting finds whole files.
for (const file of files) {
  const partial = `${file.path}.${process.pid}`;
  writeFileSync(partial, file.text);
  if (file.text.startsWith("#!")) chmodSync(partial, 0o755);
  renameSync(partial, file.path);
}
await writeSchema();
writeFileSync(join(dist, "third-party-licences.txt"), licences());
if (process.argv.includes("--types")) writeFileSync(join(dist, "index.d.ts"), await declarations());
if (process.argv.includes("--package")) {
  const current = new Set(files.map(({ path }) => basename(path)));
  for (const name of readdirSync(dist)) if (name.endsWith(".js") && !current.has(name)) rmSync(join(dist, name));
  writeShared();
}

/** The files that a distribution copies to /usr/share. */
function writeShared() {
  const places = {
    man: "man/man1/clcforge.1",
    bash: "bash-completion/completions/clcforge",
    zsh: "zsh/site-functions/_clcforge",
    fish: "fish/vendor_completions.d/clcforge.fish",
  };
  for (const [what, place] of Object.entries(places)) {
    const path = join(dist, "share", place);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, execFileSync(process.execPath, [join(dist, "clcforge.js"), "generate", what]));
  }
}

/** The JSON Schema of descriptions, for editors. */
async function writeSchema() {
  const contents = `import { toJSONSchema } from "zod";
    import { descriptionSchema } from "./cli/project/schema.ts";
    export default toJSONSchema(descriptionSchema, { reused: "ref", target: "draft-7" });`;
  const { outputFiles } = await build({ ...common, banner: {}, stdin: { contents, resolveDir: root } });
  const { default: schema } = await import(
    `data:text/javascript;base64,${Buffer.from(outputFiles[0].text).toString("base64")}`
  );
  const [path, text] = [join(root, "targets/schema/clcforge.schema.json"), `${JSON.stringify(schema, null, 2)}\n`];
  if (existsSync(path) && readFileSync(path, "utf8") === text) return;
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
}

/** One file with only what the API shows, so that it names no package that a user lacks. */
async function declarations() {
  const [{ rollup }, { dts }] = await Promise.all([import("rollup"), import("rollup-plugin-dts")]);
  const folder = mkdtempSync(join(tmpdir(), "clcforge-types-"));
  try {
    const tsc = [join(root, "node_modules/typescript/bin/tsc"), "-p", join(root, "tsconfig.types.json")];
    execFileSync(process.execPath, [...tsc, "--outDir", folder], { stdio: ["ignore", 2, 2] });
    const types = await rollup({
      input: join(folder, "index.d.ts"),
      plugins: [dts()],
      external: (name) => !/^[./]/.test(name),
      treeshake: { moduleSideEffects: false },
      logLevel: "silent",
    });
    return (await types.generate({ format: "es" })).output[0].code;
  } finally {
    rmSync(folder, { recursive: true });
  }
}

function licences() {
  const inputs = bundles.flatMap(({ metafile }) => Object.keys(metafile.inputs));
  const folders = new Set(inputs.flatMap((path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []));
  const notices = [...folders].sort().map((folder) => {
    const read = (name) => readFileSync(join(root, folder, name), "utf8");
    const { name, version, license } = JSON.parse(read("package.json"));
    const texts = readdirSync(join(root, folder)).filter((file) => /^(licen[cs]e|notice)/i.test(file));
    return [`== ${name} ${version} (${license})`, ...texts.map(read)].join("\n\n");
  });
  const { notice } = JSON.parse(readFileSync(join(root, "cli/formats/spirv-grammar.json"), "utf8"));
  notices.push(`== The SPIR-V grammar (MIT)\n\n${notice.join("\n")}\n`);
  return notices.join("\n\n");
}
