// Results as one page that loads nothing: a table of the functions, and for each its signatures and plots.
import { group } from "d3-array";
import { escaped } from "./markup.ts";
import type { SignatureResult, TestedLibrary, TestResult } from "./results.ts";
import { countsOf } from "./verdict.ts";
import { amountText, boundText } from "./wording.ts";

const style = `
body { font: 15px/1.4 system-ui, sans-serif; margin: 2em auto; max-width: 78em; padding: 0 1em; color: #1c1c1c; }
table { border-collapse: collapse; margin: 0.6em 0; }
th, td { padding: 0.15em 0.8em; border-bottom: 1px solid #ddd; text-align: left; vertical-align: top; }
code { font-size: 0.88em; overflow-wrap: anywhere; }
.fail { color: #b3261e; }
svg { width: 24em; font-size: 11px; }
svg path { stroke: #999; fill: none; }
svg .bound { stroke: #b3261e; stroke-dasharray: 4 3; }
circle { fill: #1f5fa8; }
circle.fail { fill: #b3261e; }`;

const [left, right, top, bottom] = [44, 350, 22, 150];

/** Inputs lie in order of their exponents, with most room near ±1; errors lie on a logarithmic scale. */
function plot({ signature, series = [], worst, faults }: SignatureResult): string {
  const measure = worst ?? faults[0];
  const bound = measure?.bound === 0 ? 0.5 : (measure?.bound ?? undefined);
  const ceiling = Math.min(1e9, Math.max(1, 2 * (bound ?? 0), ...series.map(([, error]) => 2 * (error ?? 0))));
  const x = (input: number): number => {
    const fromZero = Math.max(0, 0.5 + Math.asinh(Math.log2(Math.abs(input)) / 2) / 14);
    return Math.round((left + right) / 2 + (Math.sign(input) * fromZero * (right - left)) / 2);
  };
  const y = (error: number): number =>
    Math.round(bottom - (bottom - top) * Math.min(1, Math.log1p(error) / Math.log1p(ceiling)));
  const label = (across: number, down: number, anchor: string, text: string | number): string =>
    `<text x="${across}" y="${down}" text-anchor="${anchor}">${escaped(String(text))}</text>`;
  const dots = series.map(([input, error]) => {
    const isOver = error === null || error > (bound ?? Infinity);
    return `<circle${isOver ? ' class="fail"' : ""} cx="${x(input)}" cy="${y(error ?? Infinity)}" r="2.5"><title>${input}: ${error ?? "inf"}</title></circle>`;
  });
  return [
    `<svg viewBox="0 0 360 172" role="img">${label(left, 12, "start", `${signature}: error in ${measure?.unit ?? "ulp"} against the input`)}`,
    `<path d="M${left} ${top}V${bottom}H${right}"/>`,
    ...[-1e9, -1, 0, 1, 1e9].map((input) =>
      label(x(input), bottom + 14, "middle", Math.abs(input) > 1 ? input.toExponential() : input),
    ),
    ...[0, ceiling].map((error) =>
      label(left - 4, y(error) + 4, "end", error < 1e5 ? Number(error.toPrecision(2)) : error.toExponential(0)),
    ),
    bound === undefined
      ? ""
      : `<path class="bound" d="M${left} ${y(bound)}H${right}"/>${label(right, y(bound) - 3, "end", `bound ${bound}`)}`,
    ...[...dots, "</svg>"],
  ].join("");
}

function detailOf({ reason, delegatedTo, faults, worst }: SignatureResult): string {
  if (faults.length > 0)
    return faults.map((fault) => `<code title="${escaped(fault.call)}">${escaped(fault.text)}</code>`).join("<br>");
  return escaped(
    reason ??
      (delegatedTo
        ? `to ${delegatedTo.join(", ")}`
        : worst
          ? `${amountText(worst)} at ${worst.input}, ${boundText(worst)}`
          : "no error"),
  );
}

const row = (cells: readonly (string | number)[], fails = false, tag = "td"): string =>
  `<tr${fails ? ' class="fail"' : ""}>${cells.map((cell) => `<${tag}>${cell}</${tag}>`).join("")}</tr>`;

function library({ name, signatures, counts: all, changes }: TestedLibrary, index: number): string {
  const byFamily = group(signatures, ({ family }) => family);
  const families = [...byFamily].map(([family, results], position) => ({
    family: escaped(family),
    results,
    id: `f${index}-${position}`,
    ...countsOf(results),
  }));
  families.sort((a, b) => Number(b.fail > 0) - Number(a.fail > 0));
  const overview = families.map(({ family, id, pass, fail, delegated, notRun }) =>
    row([`<a href="#${id}">${family}</a>`, pass, fail, delegated, notRun], fail > 0),
  );
  const sections = families.map(({ family, id, results, fail }) => {
    // Signatures that differ only in their pointer's address space have the same plot.
    const plotted = new Map(
      results.filter(({ series }) => series).map((result) => [result.signature.replace(/, [^,]*\*/, ""), result]),
    );
    const rows = results.map((result) =>
      row(
        [`<code>${escaped(result.signature)}</code>`, result.verdict, result.judged, result.wrong, detailOf(result)],
        result.verdict === "fail",
      ),
    );
    const head = row(["Signature", "Verdict", "Judged", "Wrong", "Worst"], false, "th");
    return `<h3 id="${id}">${family}</h3>${[...plotted.values()].map(plot).join("")}<details${fail > 0 ? " open" : ""}><summary>Signatures</summary><table>${head}${rows.join("\n")}</table></details>`;
  });
  const changed = changes?.map(({ signature, change, before = "", after = "" }) =>
    row([signature, change, before, after].map(escaped), change === "worse"),
  );
  return [
    `<h2>${escaped(name)}</h2>`,
    changed ? `<table>${row(["Signature", "Change", "Before", "Now"], false, "th")}${changed.join("\n")}</table>` : "",
    `<table>${row(["Function", "Passed", "Failed", "Delegated", "Not run"], false, "th")}${row(["All", all.pass, all.fail, all.delegated, all.notRun], false, "th")}${overview.join("\n")}</table>`,
    ...sections,
  ].join("\n");
}

export function htmlReport({ place, settings, libraries }: TestResult): string {
  const { samples, seed, exhaustive, subnormals } = settings;
  const inputs = `${samples} samples from seed ${seed}${exhaustive ? ", or every input" : ""}`;
  return `<!doctype html>
<html lang="en"><meta charset="utf-8"><title>clcforge test</title><style>${style}</style>
<h1>Values of builtins</h1>
<p>On ${escaped(`${place.name} (${place.device})`)}, with ${inputs}. Float subnormals ${subnormals === "keep" ? "must be kept" : "may be flushed"}.
A plot shows the largest error in each range of the first argument; a function with no error has none.</p>
${libraries.map(library).join("\n")}
</html>
`;
}
