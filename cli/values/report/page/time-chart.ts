// The chart of `bench`: a row for each builtin, with its time and the other library's.
import { axisY, dot, gridY, link, plot, text } from "@observablehq/plot";
import { extent } from "d3-array";
import { ratioText } from "./ratio.ts";
import type { BenchPage, TimingRow } from "./data.ts";
import { colours, figure, type Key, plotStyle } from "./figure.ts";

const rowHeight = 24;
const letterWidth = 7.5;

const changeColour = ({ change }: TimingRow): string =>
  change === "slower" ? "var(--bad)" : change === "faster" ? "var(--good)" : "var(--quiet)";

function draw(rows: readonly TimingRow[], width: number): Element {
  const nanoseconds = (seconds: number | undefined): number => (seconds ?? NaN) * 1e9;
  const own = (row: TimingRow): number => nanoseconds(row.own.seconds);
  const other = (row: TimingRow): number => nanoseconds(row.other?.seconds);
  const y = (_: TimingRow, index: number): number => index;
  const [least = 1, most = 1] = extent([...rows.map(own), ...rows.map(other)]);
  const letters = Math.min(Math.max(...rows.map(({ signature }) => signature.length)), (0.38 * width) / letterWidth);
  const nameOf = (index: number): string => {
    const { signature } = rows[index]!;
    return signature.length > letters ? `${signature.slice(0, letters - 1)}…` : signature;
  };
  const remarkOf = (row: TimingRow): string =>
    row.ratio === undefined ? (row.own.text?.replace(/ ±.*/, "") ?? "") : `${ratioText(row.ratio)}×`;
  const margins = { marginTop: 8, marginBottom: 50, marginLeft: 16 + letters * letterWidth, marginRight: 64 };
  return plot({
    width,
    height: rows.length * rowHeight + margins.marginTop + margins.marginBottom,
    ...margins,
    style: plotStyle,
    x: {
      type: "log",
      domain: [least / 1.5, most * 1.5],
      grid: true,
      ticks: Math.max(3, width / 130),
      tickFormat: ",~g",
      label: "Time for one call (ns, logarithmic)",
      labelAnchor: "center",
      labelArrow: false,
      labelOffset: 42,
    },
    y: { type: "point", domain: rows.map(y) },
    marks: [
      gridY(),
      axisY({ tickFormat: nameOf, tickSize: 0, label: null }),
      link(rows, { x1: other, x2: own, y, stroke: changeColour, strokeWidth: 2.5 }),
      dot(rows, { className: "other-times", x: other, y, stroke: colours.other, fill: "var(--card)", r: 5.5 }),
      dot(rows, { className: "own-times", x: own, y, fill: colours.own, r: 4.5 }),
      text(rows, { y, text: remarkOf, fill: changeColour, frameAnchor: "right", textAnchor: "start", dx: 10 }),
    ],
  });
}

export function timeChart(rows: readonly TimingRow[], { name, otherName }: BenchPage): Node {
  const timed = rows.filter(({ own, other }) => own.seconds ?? other?.seconds);
  if (timed.length === 0) return new Text();
  const keys: Key[] = [["own", name], ...(otherName === undefined ? [] : [["other", otherName] as const])];
  const ratios = otherName === undefined ? "" : " A ratio is this library's time over the other's.";
  const chart = figure(keys, `The chart follows the table's filters, order and page.${ratios}`, (width) =>
    draw(timed, width),
  );
  chart.className = "card";
  return chart;
}
