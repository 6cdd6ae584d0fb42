// The lint rules that hold the layout of docs/architecture.md refuse what they should.
import { join } from "node:path";
import { ESLint } from "eslint";
import tseslint from "typescript-eslint";
import { expect, test } from "vitest";
import { repository } from "../support/cli.ts";

const eslint = new ESLint({ cwd: repository, overrideConfig: tseslint.configs.disableTypeChecked });

test.each([
  ["cli/values/rules/table.ts", "../report/wording.ts", "imports/layers"],
  ["cli/api/link/link.ts", "../show/machine-code.ts", "imports/layers"],
  ["cli/builder/workspace.ts", "./follow-tree.ts", "imports/no-cycles"],
])("%s may not import %s", async (file, other, rule) => {
  const [{ messages }] = await eslint.lintText(`export type * from "${other}";\n`, {
    filePath: join(repository, file),
  });
  expect(messages.map(({ ruleId }) => ruleId)).toContain(rule);
});
