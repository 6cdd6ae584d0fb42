import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import tseslint from "typescript-eslint";

// Imports point one way: each part of cli/ lists the parts that it may use, besides support/.
const mayImport = {
  support: [],
  formats: [],
  project: [],
  toolchain: [],
  engine: ["formats"],
  checks: ["formats"],
  steps: ["formats", "checks"],
  plan: ["project", "toolchain", "engine", "formats"],
  clang: ["engine", "formats"],
  remote: ["engine", "formats"],
  delivery: ["project"],
  export: ["plan", "engine", "delivery"],
  api: ["formats", "project", "toolchain", "engine", "checks", "plan", "clang", "remote", "delivery", "export"],
  progress: [],
  commands: ["progress"],
};

const layering = Object.entries(mayImport).map(([part, allowed]) => {
  const others = Object.keys(mayImport).filter((other) => ![part, "support", ...allowed].includes(other));
  const patterns = [{ regex: `^(\\.\\./)+(${others.join("|")})/`, message: "See docs/architecture.md." }];
  if (!["commands", "progress"].includes(part)) {
    patterns.push({ regex: "^(\\.\\./)+index\\.ts$", message: "Only commands and reporters use the public API." });
  }
  return { files: [`cli/${part}/**`], rules: { "no-restricted-imports": ["error", { patterns }] } };
});

export default defineConfig(
  { ignores: ["dist/", "build/", "**/build/"] },
  js.configs.recommended,
  { files: ["**/*.js"], languageOptions: { globals: { process: "readonly", console: "readonly", URL: "readonly" } } },
  { files: ["test/**/*.ts", "*.ts"], extends: [tseslint.configs.recommended] },
  {
    files: ["cli/**/*.ts", "bench/**/*.ts"],
    extends: [tseslint.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: { "@typescript-eslint/explicit-function-return-type": ["error", { allowExpressions: true }] },
  },
  layering,
);
