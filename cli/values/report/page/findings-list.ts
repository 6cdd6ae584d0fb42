// A library's findings: a line for each, which opens to its examples and its plot.
import type { Finding, Library } from "./data.ts";
import { element } from "./element.ts";
import { errorPlot, type PlotContext } from "./error-plot.ts";
import { badge, code, countText, shortList } from "./parts.ts";

const signaturesText = (count: number): string => `${countText(count)} ${count === 1 ? "signature" : "signatures"}`;

function summaryOf({ signature, kind, mistake, signatureCount, isRegression }: Finding, number: number): HTMLElement {
  return element(
    "summary",
    {},
    element("span", { className: "quiet number" }, String(number)),
    badge(kind, "bad"),
    code(signature),
    element("span", { className: "mistake" }, mistake),
    isRegression && badge("worse than the baseline", "bad"),
    element("span", { className: "quiet" }, signaturesText(signatureCount)),
  );
}

const exampleOf = ({ text, extent, command }: Finding["examples"][number]): HTMLElement =>
  element(
    "div",
    { className: "example" },
    element("p", {}, code(text)),
    extent && element("p", { className: "quiet" }, extent),
    element("pre", {}, command),
  );

export function findingsList(
  { findings, rows }: Library,
  context: PlotContext,
  showSignatures: (number: number) => void,
): HTMLElement {
  if (findings.length === 0) return element("p", {}, "No wrong value was found.");
  const numbered = findings.map((finding, index) => ({ finding, number: index + 1 }));
  numbered.sort((a, b) => Number(b.finding.isRegression) - Number(a.finding.isRegression));
  return shortList(numbered, ({ finding, number }, position) => {
    const { signature, examples, signatureCount, sources, failsConformance } = finding;
    const plotted = rows.filter((row) => row.finding === number && row.plot);
    const shown = plotted.find((row) => row.signature === signature) ?? plotted[0];
    const facts = element(
      "p",
      {},
      `The conformance suite would ${failsConformance ? "fail" : "not fail"} it. `,
      sources.length > 0 && `The code is in ${sources.join(", ")}. `,
      element(
        "button",
        { className: "link", onclick: () => showSignatures(number) },
        `Show its ${signaturesText(signatureCount)}`,
      ),
    );
    const plot = shown && errorPlot(shown.signature, shown.plot!, context);
    return element(
      "details",
      { open: position === 0 },
      summaryOf(finding, number),
      element("div", { className: "opened" }, ...examples.map(exampleOf), facts, plot),
    );
  });
}
