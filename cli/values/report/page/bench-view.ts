// The report of `bench`: a chart of the times, and their table.
import { ratioText } from "./ratio.ts";
import type { BenchPage, Timed, TimingRow } from "./data.ts";
import type { Child } from "./element.ts";
import { badge, heading, section } from "./parts.ts";
import { type Column, table } from "./table.ts";
import { timeChart } from "./time-chart.ts";

function timeColumns(titles: [string, string], of: (row: TimingRow) => Timed | undefined): Column<TimingRow>[] {
  const instructions = (row: TimingRow): number | undefined => of(row)?.instructions;
  return [
    { title: titles[0], key: (row) => of(row)?.seconds, cell: (row) => of(row)?.text, isNumeric: true },
    { title: titles[1], key: instructions, cell: (row) => instructions(row)?.toString(), isNumeric: true },
  ];
}

const comparedColumns: Column<TimingRow>[] = [
  ...timeColumns(["Other's time", "Other's instructions"], ({ other }) => other),
  {
    title: "Ratio",
    key: ({ ratio }) => ratio,
    cell: ({ ratio }) => (ratio === undefined ? undefined : ratioText(ratio)),
    isNumeric: true,
  },
  { title: "Change", key: ({ change }) => change, cell: ({ change }) => change && badge(change) },
];

const reasonColumn: Column<TimingRow> = {
  title: "Why not timed",
  key: ({ reason }) => reason,
  cell: ({ reason }) => reason,
};

export function benchView(page: BenchPage): Child[] {
  const isCompared = page.otherName !== undefined;
  const slowness = ({ ratio, own }: TimingRow): number => (isCompared ? ratio : own.seconds) ?? 0;
  const times = table({
    rows: page.rows.toSorted((a, b) => slowness(b) - slowness(a)),
    columns: [
      { title: "Arguments", key: ({ range }) => range, cell: ({ range }) => range },
      ...timeColumns(["Time", "Instructions"], ({ own }) => own),
      ...(isCompared ? comparedColumns : []),
      ...(page.rows.some(({ reason }) => reason) ? [reasonColumn] : []),
    ],
    choices: [
      { title: "Type", valueOf: ({ type }) => type },
      { title: "Change", valueOf: ({ change }) => change },
    ],
    overviewOf: (rows) => timeChart(rows, page),
  });
  return [heading("clcforge bench", page.conditions, page), section("Times", times.element)];
}
