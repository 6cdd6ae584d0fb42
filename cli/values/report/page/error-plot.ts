// The plot of one signature's error against its input.
import { dot, lineY, type Markish, plot, pointer, ruleY, text, tip } from "@observablehq/plot";
import { errorAxis, linearInputs, numberText, wideInputs } from "./axes.ts";
import type { ErrorPlot, Point } from "./data.ts";
import { colours, figure, type Key, plotStyle } from "./figure.ts";

export interface PlotContext {
  readonly name: string;
  readonly otherName?: string;
  readonly isNarrow: boolean;
}

interface Placed {
  readonly x: number;
  readonly y: number;
  readonly isWrong: boolean;
  readonly title: string;
}

const margins = { marginLeft: 52, marginRight: 16, marginTop: 34, marginBottom: 50 };

/** A series leaves out the stretches that have no error, so a line must not bridge a wide gap. */
function withBreaks(points: readonly Placed[], widestGap: number): Placed[] {
  return points.flatMap((point, index) =>
    index > 0 && point.x - points[index - 1]!.x > widestGap ? [{ ...point, y: NaN }, point] : [point],
  );
}

function draw(data: ErrorPlot, { isNarrow }: PlotContext, width: number): Element {
  const { points, otherPoints = [], wrongStretches, unit, bound } = data;
  const all = [...points, ...otherPoints];
  const inputs = [...all.map(([input]) => input), ...wrongStretches.flat().filter((end) => end !== null)];
  const across = (isNarrow ? linearInputs : wideInputs)(inputs, width - margins.marginLeft - margins.marginRight);
  const errors = all.map(([, error]) => error ?? Infinity);
  const up = errorAxis(errors, bound?.error ?? 0);
  const placed = (series: readonly Point[], whose: string): Placed[] =>
    series
      .map(([input, error, isWrong = false]) => ({
        x: across.place(input),
        y: up.place(error ?? Infinity),
        isWrong,
        title: `${whose}${numberText(error ?? Infinity)} ${unit} at ${numberText(input)}${isWrong ? ": wrong" : ""}`,
      }))
      .sort((a, b) => a.x - b.x);
  const [own, other] = [placed(points, ""), placed(otherPoints, "The other library: ")];
  const wrong = own.filter(({ isWrong }) => isWrong);
  const widestGap = (across.place(Infinity) - across.place(-Infinity)) / 30;
  const at = { x: "x", y: "y" };
  const boundMarks = ({ error, label }: NonNullable<ErrorPlot["bound"]>): Markish[] => [
    ruleY([up.place(error)], { className: "bound", stroke: colours.bound, strokeDasharray: "6 4", strokeWidth: 1.5 }),
    text([label], { y: up.place(error), frameAnchor: "right", dy: -10, stroke: "var(--card)", fill: "currentColor" }),
  ];
  return plot({
    width,
    height: width < 600 ? 320 : 420,
    ...margins,
    style: plotStyle,
    x: { ...across.scale, grid: true, label: "Input", labelAnchor: "center", labelArrow: false, labelOffset: 42 },
    y: {
      ...up.scale,
      grid: true,
      insetBottom: 16,
      label: `Largest error (${unit}${up.isLogarithmic ? ", logarithmic" : ""})`,
    },
    marks: [
      ruleY([0], { strokeOpacity: 0.4 }),
      ruleY(wrongStretches, {
        className: "stretches",
        y: () => 0,
        x1: ([low]: [number | null]) => across.place(low ?? -Infinity),
        x2: ([, high]: [unknown, number | null]) => across.place(high ?? Infinity),
        dy: 10,
        stroke: colours.wrong,
        strokeWidth: 7,
        strokeLinecap: "round",
      }),
      lineY(withBreaks(other, widestGap), { ...at, className: "other-curve", stroke: colours.other }),
      dot(other, { ...at, stroke: colours.other, r: 3.5 }),
      lineY(withBreaks(own, widestGap), { ...at, className: "own-curve", stroke: colours.own }),
      dot(own, { ...at, fill: colours.own, r: 2.5 }),
      dot(wrong, { ...at, className: "wrong-values", fill: colours.wrong, symbol: "diamond2", r: 5 }),
      bound && boundMarks(bound),
      tip([...own, ...other], pointer({ ...at, title: "title", lineWidth: 40, fill: "var(--card)" })),
    ],
  });
}

export function errorPlot(signature: string, data: ErrorPlot, context: PlotContext): HTMLElement {
  const { points, otherPoints, wrongStretches, bound } = data;
  const curveName = (name: string, { length }: readonly Point[]): string =>
    length > 0 ? name : `${name} (no error measured)`;
  const keys: (Key | false | undefined)[] = [
    ["own", curveName(context.name, points)],
    otherPoints && ["other", curveName(context.otherName!, otherPoints)],
    bound && ["bound", bound.label],
    points.some(([, , isWrong]) => isWrong) && ["wrong", "wrong value"],
    wrongStretches.length > 0 && ["stretch", "where wrong values lie"],
  ];
  const spacing = context.isNarrow ? "" : " Inputs lie in order of their exponents, with most room near ±1.";
  return figure(
    keys.filter((key) => key !== false && key !== undefined),
    `${signature}: the largest error in each stretch of input. A stretch with no error has no point.${spacing}`,
    (width) => draw(data, context, width),
  );
}
