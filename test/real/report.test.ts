// The HTML reports, in a real browser.
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { type Browser, chromium, type Page } from "playwright-core";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import type { BenchResult } from "../../cli/values/report/bench-results.ts";
import { benchReport, htmlReport } from "../../cli/values/report/html-report.ts";
import type { Fault, SignatureResult, TestedLibrary, TestResult } from "../../cli/values/report/results.ts";
import { scratch } from "../support/scratch.ts";

const place = { name: "host", device: "a processor" };
const counts = { pass: 3, fail: 1, delegated: 0, notRun: 0, untested: 0 };
const seen = { call: "f(2.0f)", input: "2.0f", got: "1", wanted: "2", bound: 4, unit: "ulp" } as const;
const fault: Fault = {
  ...seen,
  kind: "accuracy",
  error: 63,
  count: 7,
  ranges: [["2 to 3"]],
  failsConformance: true,
  text: "at 2.0f: got 1, wanted 2, 63 ulp, bound 4",
};

function passing(signature: string, error: number): SignatureResult {
  const series = [-2, 1.5, 2, 3].map((input) => [input, input === 2 ? error : 0.5] as const);
  const worst = { ...seen, error };
  return { signature, symbol: "", family: "", verdict: "pass", judged: 99, wrong: 0, worst, faults: [], series };
}

function resultOf(failing: string, library: Partial<TestedLibrary> = {}, range: string[] = []): TestResult {
  const example = { ...fault, signature: failing, judged: 99, command: `clcforge run ${failing}` };
  const finding = { kind: fault.kind, examples: [example], signatures: [failing], wrong: 7, judged: 99 };
  return {
    version: 1,
    ok: false,
    place,
    settings: { samples: 99, seed: 1, exhaustive: false, subnormals: "flush", filter: [], range, inputs: 1 },
    failOn: [],
    counts,
    actions: { run: 0, cached: 0 },
    libraries: [
      {
        name: "new.bc",
        sha256: "",
        counts,
        otherExports: 0,
        untested: {},
        findings: [{ ...finding, sources: [], failsConformance: true }],
        signatures: [
          passing("sin(float)", 2),
          { ...passing(failing, 63), verdict: "fail", wrong: 7, faults: [fault] },
          passing("cos(float)", 0.75),
          passing("sin(double)", 3),
        ],
        against: { name: "old.bc", sha256: "", signatures: [passing(failing, 1)] },
        changes: [{ signature: failing, change: "worse", before: "pass (1 ulp)", after: "fail (63 ulp)" }],
        ...library,
      },
    ],
  };
}

function timesOf(first: string, name = "new.bc"): BenchResult {
  const timing = (signature: string, seconds: number, ratio: number) => {
    const other = { signature, seconds: seconds / ratio, spread: 0 };
    const change = ratio > 1 ? "slower" : "faster";
    return { signature, type: "float", range: "0 to 1", seconds, spread: 0, other, ratio, change } as const;
  };
  const timings = [timing(first, 9e-9, 2), timing("sin(float)", 2e-8, 0.5)];
  return { version: 1, place, library: { name, sha256: "" }, against: { name: "old.bc", sha256: "" }, timings };
}

let browser: Browser;
let page: Page;
beforeAll(async () => {
  const executablePath = execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
  browser = await chromium.launch({ executablePath });
  page = await browser.newPage({ offline: true });
});
afterAll(() => browser?.close());

/** The test fails if the page asks for anything but itself, or logs an error, as a breach of its policy would. */
async function open(html: string) {
  const url = pathToFileURL(join(scratch({ "report.html": html }), "report.html")).href;
  const events: string[] = [];
  page.on("request", (request) => events.push(request.url()));
  page.on("pageerror", (error) => events.push(error.message));
  page.on("console", (message) => events.push(message.text()));
  onTestFinished(() => {
    for (const event of ["request", "pageerror", "console"]) page.removeAllListeners(event);
    expect(events).toEqual([url]);
  });
  await page.goto(url);
  await page.locator("figure svg").first().waitFor();
}

const listed = () => page.locator("tbody th").allTextContents();
const press = (name: string) => page.getByRole("button", { name }).click();
const labels = (part: string) => page.locator(`svg [aria-label="${part}"] text`).allTextContents();

test("the findings come first, and the table can be sorted and filtered", async () => {
  await open(htmlReport(resultOf("exp(float)")));
  expect(await page.locator("h2").allTextContents()).toEqual(["Findings", "Signatures"]);
  await press("Largest error");
  expect(await listed()).toEqual(["exp(float)", "sin(double)", "sin(float)", "cos(float)"]);
  await press("Largest error");
  expect(await listed()).toEqual(["cos(float)", "sin(float)", "sin(double)", "exp(float)"]);
  await page.getByRole("searchbox").fill("float");
  expect(await listed()).toEqual(["cos(float)", "sin(float)", "exp(float)"]);
  await page.getByRole("combobox", { name: "Verdict" }).selectOption("pass");
  expect(await listed()).toEqual(["cos(float)", "sin(float)"]);
  await press("Show its 1 signature");
  expect(await listed()).toEqual(["exp(float)"]);
  await press("exp(float)");
  await page.locator("table svg").waitFor();
});

test("a plot has labelled axes, the bound, the wrong values and the other library's curve", async () => {
  await open(htmlReport(resultOf("exp(float)")));
  expect(await labels("x-axis label")).toEqual(["Input"]);
  expect(await labels("y-axis label")).toEqual(["↑ Largest error (ulp)"]);
  expect(await labels("x-axis tick label")).toEqual(expect.arrayContaining(["-1", "0", "1"]));
  expect(await labels("text")).toEqual(["bound 4"]);
  const box = async (selector: string) => (await page.locator(`svg ${selector}`).boundingBox())!;
  const [wrong, bound, other] = await Promise.all([".wrong-values path", ".bound line", ".other-curve path"].map(box));
  expect(wrong.y).toBeLessThan(bound.y);
  expect(bound.y).toBeLessThan(other.y);
  expect(bound.width).toBeGreaterThan(900);
  expect(await page.locator(".legend").textContent()).toContain("old.bc");
});

test("a range of inputs gets a linear axis", async () => {
  await open(htmlReport(resultOf("exp(float)", {}, ["-2:3"])));
  expect(await labels("x-axis tick label")).toEqual(expect.arrayContaining(["-2", "-1", "0", "1", "2", "3"]));
});

test("a whole library makes a short page", async () => {
  const signatures = Array.from({ length: 12_000 }, (_, index) => passing(`f${index}(float)`, index / 4000));
  await open(htmlReport(resultOf("", { signatures, findings: [], against: undefined, changes: [] })));
  expect((await page.locator("body").boundingBox())!.height).toBeLessThan(2500);
  await press("Largest error");
  await press("Next");
  expect((await listed())[0]).toBe("f11974(float)");
});

test("the chart of bench has both libraries, and follows its table", async () => {
  await open(benchReport(timesOf("exp(float)")));
  expect(await labels("x-axis label")).toEqual(["Time for one call (ns, logarithmic)"]);
  expect(await labels("y-axis tick label")).toEqual(["exp(float)", "sin(float)"]);
  expect(await page.locator(".own-times circle, .other-times circle").count()).toBe(4);
  await page.getByRole("searchbox").fill("sin");
  await expect.poll(() => labels("y-axis tick label"), { timeout: 30_000 }).toEqual(["sin(float)"]);
});

const hostile = `</title></script><!--<script>console.log(1)</script><img src="a.png"> &amp; $& '\u2028`;

test.each([
  ["test", () => htmlReport(resultOf(hostile, { name: hostile, untested: { [hostile]: 1 } }))],
  ["bench", () => benchReport(timesOf(hostile, hostile))],
])("names stay text in the report of %s, which may load nothing", async (_, html) => {
  await open(html());
  expect(await page.locator("h1").textContent()).toBe(`${hostile} against old.bc`);
  expect(await listed()).toContain(hostile);
  expect([await page.locator("img").count(), await page.locator("script").count()]).toEqual([0, 2]);
  expect(await page.locator("meta[http-equiv]").getAttribute("content")).toMatch(
    /^default-src 'none'; script-src 'sha/,
  );
});
