import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import tseslint from "typescript-eslint";
import importRules from "./.ci/import-rules.js";

const building = ["builder", "builder/output", "builder/watch"];
const planning = ["disk", "formats", "options", "project", "toolchain", "engine", "checks", "opencl", "clang"];
const ofBuilder = [...planning, ...building, "store", "plan", "plan/incremental", "delivery"];
const ofCommand = [...ofBuilder, "api"];
const ofPlace = ["disk", "formats", "opencl", "toolchain", "engine", "values", "values/rules", "values/ir"];
const ofDescribe = ["disk", "formats", "project", "toolchain", "plan", "describe"];
const commandParts = ["doctor", "install", "link", "show", "test", "verify"].map((name) => `api/${name}`);

// Imports point one way: each part of cli/ lists the parts that it may use, besides support/.
const mayImport = {
  support: [],
  options: [],
  disk: [],
  store: ["disk"],
  formats: [],
  opencl: ["formats"],
  project: ["disk", "options"],
  toolchain: ["disk", "store", "formats"],
  recipe: ["disk", "options", "project", "toolchain"],
  engine: ["disk", "store", "formats"],
  checks: ["disk", "formats", "opencl"],
  inspect: ["formats", "opencl", "checks"],
  steps: ["formats", "checks"],
  clang: ["disk", "engine", "formats"],
  plan: [...planning, "plan/incremental"],
  "plan/incremental": [...planning, "plan"],
  describe: [...ofDescribe, "store", "describe/observe", "describe/fit"],
  "describe/observe": ofDescribe,
  "describe/fit": [...ofDescribe, "describe/observe"],
  remote: ["disk", "store", "engine", "formats"],
  "values/rules": ["formats", "opencl"],
  values: ["options", "formats", "opencl", "toolchain", "engine", "values/rules"],
  "values/ir": ofPlace,
  "values/host": ofPlace,
  "values/device": [...ofPlace, "options", "checks"],
  "values/timing": [...ofPlace, "values/device", "values/report"],
  "values/report": ["options", "formats", "opencl", "values", "values/rules", "values/report/page"],
  "values/report/page": [],
  delivery: ["disk", "project", "formats", "checks", "opencl"],
  export: ["disk", "plan", "engine", "clang", "delivery"],
  builder: [...ofBuilder, "describe", "describe/observe", "describe/fit", "remote", "inspect"],
  "builder/output": [...ofBuilder, "describe/fit"],
  "builder/watch": ofBuilder,
  api: [...ofBuilder, "recipe", "inspect", "export"],
  "api/doctor": [...ofCommand, "values/device"],
  "api/install": ofCommand,
  "api/link": ofCommand,
  "api/show": [...ofCommand, "inspect"],
  "api/test": [...ofCommand, "values", "values/rules", "values/ir", "values/host", "values/device", "values/timing", "values/report"],
  "api/verify": ofCommand,
  "index.ts": ["api", ...commandParts, ...building, "inspect", "checks", "delivery", "values/report"],
  progress: ["index.ts"],
  commands: ["index.ts", "options", "progress", "values/report"],
  "main.ts": ["commands"],
  "launcher.ts": ["main.ts", "require-node.js"],
  "require-node.js": [],
};

const launcher = "cli/support/run-program.ts";
const paths = ["execa", "node:child_process"].map((name) => ({ name, message: `Start programs through ${launcher}.` }));

export default defineConfig(
  { ignores: ["dist/", "build/", "**/build/"] },
  js.configs.recommended,
  { files: ["**/*.js"], languageOptions: { globals: { process: "readonly", console: "readonly", URL: "readonly", Buffer: "readonly" } } },
  { files: ["test/**/*.ts", "*.ts"], extends: [tseslint.configs.recommended] },
  {
    files: ["cli/**/*.ts", "bench/**/*.ts", ".ci/*.ts"],
    extends: [tseslint.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: { "@typescript-eslint/explicit-function-return-type": ["error", { allowExpressions: true }] },
  },
  {
    files: ["cli/**/*.ts"],
    plugins: { imports: importRules },
    rules: { "imports/layers": ["error", mayImport], "imports/no-cycles": "error" },
  },
  {
    files: ["cli/**"],
    ignores: [launcher],
    rules: {
      "no-restricted-imports": ["error", { paths }],
      // The rule above does not see import().
      "no-restricted-syntax": [
        "error",
        ...paths.map(({ name, message }) => ({ selector: `ImportExpression[source.value="${name}"]`, message })),
      ],
    },
  },
);
