import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import tseslint from "typescript-eslint";

// Imports point one way: each part of cli/ lists the parts that it may use, besides support/.
const mayImport = {
  support: [],
  disk: [],
  store: ["disk"],
  formats: [],
  project: ["disk"],
  toolchain: ["disk", "store", "formats"],
  engine: ["disk", "store", "formats"],
  checks: ["disk", "formats"],
  steps: ["formats", "checks"],
  clang: ["disk", "engine", "formats"],
  plan: ["disk", "project", "toolchain", "engine", "checks", "clang", "formats"],
  describe: ["disk", "store", "formats", "project", "toolchain", "plan"],
  remote: ["disk", "store", "engine", "formats"],
  values: ["disk", "formats", "toolchain", "engine", "checks"],
  delivery: ["disk", "project", "formats", "checks"],
  export: ["disk", "plan", "engine", "clang", "delivery"],
  builder: [
    "disk",
    "store",
    "formats",
    "project",
    "toolchain",
    "engine",
    "checks",
    "plan",
    "clang",
    "describe",
    "remote",
    "delivery",
    "values",
  ],
  api: ["disk", "store", "formats", "project", "toolchain", "checks", "plan", "delivery", "export", "builder", "values"],
  progress: [],
  commands: ["progress"],
};

const launcher = "cli/support/run-program.ts";
const paths = ["execa", "node:child_process"].map((name) => ({ name, message: `Start programs through ${launcher}.` }));

const layering = Object.entries(mayImport).map(([part, allowed]) => {
  const others = Object.keys(mayImport).filter((other) => ![part, "support", ...allowed].includes(other));
  const patterns = [{ regex: `^(\\.\\./)+(${others.join("|")})/`, message: "See docs/architecture.md." }];
  if (!["commands", "progress"].includes(part)) {
    patterns.push({ regex: "^(\\.\\./)+index\\.ts$", message: "Only commands and reporters use the public API." });
  }
  return { files: [`cli/${part}/**`], rules: { "no-restricted-imports": ["error", { patterns, paths }] } };
});

export default defineConfig(
  { ignores: ["dist/", "build/", "**/build/"] },
  js.configs.recommended,
  { files: ["**/*.js"], languageOptions: { globals: { process: "readonly", console: "readonly", URL: "readonly" } } },
  { files: ["test/**/*.ts", "*.ts"], extends: [tseslint.configs.recommended] },
  {
    files: ["cli/**/*.ts", "bench/**/*.ts", ".ci/*.ts"],
    extends: [tseslint.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: { "@typescript-eslint/explicit-function-return-type": ["error", { allowExpressions: true }] },
  },
  layering,
  {
    // The rule above does not see import().
    files: ["cli/**"],
    ignores: [launcher],
    rules: {
      "no-restricted-syntax": [
        "error",
        ...paths.map(({ name, message }) => ({ selector: `ImportExpression[source.value="${name}"]`, message })),
      ],
    },
  },
);
