// Results as one page that loads nothing. It holds its data as JSON, and the code in page/ draws them.
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { packageRoot } from "../../support/package-root.ts";
import { benchPage } from "./bench-page.ts";
import type { BenchResult } from "./bench-results.ts";
import { escaped } from "./markup.ts";
import type { Page } from "./page/data.ts";
import type { TestResult } from "./results.ts";
import { testPage } from "./test-page.ts";

const bundled = (name: string): string => readFileSync(join(packageRoot, "dist", name), "utf8");

/** Without a `<`, no name can end the script element or open a comment in it. */
const inertJson = (page: Page): string => JSON.stringify(page).replaceAll("<", "\\u003c");

function htmlOf(page: Page): string {
  const script = bundled("report-page.js");
  const policy = [
    "default-src 'none'",
    `script-src 'sha256-${createHash("sha256").update(script).digest("base64")}'`,
    // Each plot brings a style element of its own.
    "style-src 'unsafe-inline'",
    "base-uri 'none'",
    "form-action 'none'",
  ];
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy.join("; ")}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${escaped(page.title)}</title>
<style>${bundled("report-style.css")}</style>
<body>
<noscript>This report needs JavaScript to draw its tables and plots. It loads nothing.</noscript>
<script type="application/json" id="data">${inertJson(page)}</script>
<script>${script}</script>
</body>
</html>
`;
}

export const htmlReport = (result: TestResult): string => htmlOf(testPage(result));

export const benchReport = (result: BenchResult): string => htmlOf(benchPage(result));
