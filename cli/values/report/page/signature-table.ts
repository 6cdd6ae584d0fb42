// The table of a library's signatures, each of which opens to its plot.
import type { Library, Measured, SignatureRow } from "./data.ts";
import { element } from "./element.ts";
import { errorPlot, type PlotContext } from "./error-plot.ts";
import { badge, countText } from "./parts.ts";
import { type Column, table, type Table } from "./table.ts";

const verdicts = ["fail", "not run", "absent", "delegated", "pass"];
const changes = ["worse", "better", "removed", "added"];

export const findingChoice = { title: "Finding", value: (number: number): string => `finding ${number}` };

const measureColumn = (title: string, of: (row: SignatureRow) => Measured | undefined): Column<SignatureRow> => ({
  title,
  key: (row) => of(row) && (of(row)!.size ?? Infinity),
  cell: (row) => of(row)?.text,
  isNumeric: true,
});

const countColumn = (title: string, of: (row: SignatureRow) => number): Column<SignatureRow> => ({
  title,
  key: of,
  cell: (row) => countText(of(row)),
  isNumeric: true,
});

const verdictColumn: Column<SignatureRow> = {
  title: "Verdict",
  key: ({ verdict }) => verdicts.indexOf(verdict),
  cell: ({ verdict }) => badge(verdict),
};

const changeColumn: Column<SignatureRow> = {
  title: "Change",
  key: ({ change }) => change && changes.indexOf(change),
  cell: ({ change }) => change && badge(change),
};

function detailOf({ signature, notes, plot }: SignatureRow, context: PlotContext): HTMLElement {
  return element(
    "div",
    { className: "opened" },
    element("ul", { className: "notes" }, ...notes.map((note) => element("li", {}, note))),
    plot
      ? errorPlot(signature, plot, context)
      : element("p", { className: "quiet" }, "Only a scalar signature with some error has a plot."),
  );
}

export function signatureTable({ rows, findings, otherName }: Library, context: PlotContext): Table {
  const isCompared = otherName !== undefined;
  const rank = ({ change, plot }: SignatureRow): number =>
    (change === "worse" ? 0 : change === "better" ? 2 : 4) + Number(!plot);
  const telling = rows.toSorted((a, b) => rank(a) - rank(b));
  return table({
    rows: telling,
    columns: [
      verdictColumn,
      ...(isCompared ? [changeColumn] : []),
      measureColumn("Largest error", ({ error }) => error),
      ...(isCompared ? [measureColumn("Other's error", ({ otherError }) => otherError)] : []),
      measureColumn("Bound", ({ bound }) => bound),
      countColumn("Wrong", ({ wrong }) => wrong),
      countColumn("Judged", ({ judged }) => judged),
    ],
    choices: [
      { title: "Verdict", valueOf: ({ verdict }) => verdict },
      { title: "Change", valueOf: ({ change }) => change },
      { title: findingChoice.title, valueOf: ({ finding }) => (finding ? findingChoice.value(finding) : undefined) },
      { title: "Plot", valueOf: ({ plot }) => (plot ? "with a plot" : "without a plot") },
    ],
    detailOf: (row) => detailOf(row, context),
    // Where no finding shows a plot, the table does.
    opened: findings.length === 0 ? telling.find(({ plot }) => plot) : undefined,
  });
}
