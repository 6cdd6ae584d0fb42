// The picture of each function's time and worst error, beside CUDA's and libclc's.
import * as Plot from "@observablehq/plot";
import { parseHTML } from "linkedom";
import type { BenchResult, TestResult } from "../../cli/index.ts";

const names = { ours: "clcforge's bundled library", cuda: "CUDA", libclc: "libclc 23" };
type Library = keyof typeof names;
const colours = { ours: "#0b6bcb", cuda: "#3d9a50", libclc: "#d9541e" };
const symbols = { ours: "circle", cuda: "plus", libclc: "times" };

interface Point {
  readonly library: Library;
  readonly name: string;
  readonly value: number;
}

const [height, heading, panelWidth, labelWidth] = [600, 56, 280, 80];
/** Larger errors are drawn here. */
const largestError = 10;
const nameOf = (signature: string): string => signature.replace(/\(.*/, "");

function times(type: string, againstCuda: BenchResult, againstLibclc: BenchResult): Point[] {
  const side = (library: Library, { timings }: BenchResult): Point[] =>
    timings
      .filter((timing) => timing.type === type)
      .map((timing) => ({
        library,
        name: nameOf(timing.signature),
        value: (library === "ours" ? timing : timing.other!).seconds! * 1e12,
      }));
  return [...side("ours", againstCuda), ...side("cuda", againstCuda), ...side("libclc", againstLibclc)];
}

function errors(library: Library, result: TestResult): Point[] {
  return result.libraries[0]!.signatures.flatMap(({ signature, standard, worst, faults }) => {
    // Where a function has no bound, its worst error lies beside a zero, and says nothing.
    if (worst?.bound === null) return [];
    const all = [worst, ...faults].map((each) => (each ? (each.error ?? Infinity) : 0));
    return { library, name: nameOf(standard ?? signature), value: Math.min(Math.max(...all), largestError) };
  });
}

function panel(index: number, points: Point[], label: string, ticks: number[], rows: string[]): string {
  const marginLeft = index === 0 ? labelWidth : 10;
  // This program is compiled without the browser's types.
  const { document } = parseHTML("<html></html>") as { document: never };
  const plot = Plot.plot({
    document,
    width: panelWidth + marginLeft,
    height,
    marginLeft,
    marginTop: 36,
    marginBottom: 10,
    style: { fontSize: "12px" },
    x: {
      type: "log",
      axis: "top",
      label,
      labelAnchor: "center",
      labelArrow: "none",
      ticks,
      tickFormat: String,
      grid: true,
      domain: [ticks[0]!, ticks.at(-1)!],
    },
    y: { domain: rows, label: null, grid: true, axis: index === 0 ? "left" : null },
    color: { type: "identity" },
    marks: (["libclc", "cuda", "ours"] as const).map((library) =>
      Plot.dot(
        points.filter((point) => point.library === library),
        {
          x: "value",
          y: "name",
          r: 4,
          symbol: symbols[library],
          [library === "ours" ? "fill" : "stroke"]: colours[library],
        },
      ),
    ),
  }) as { outerHTML: string };
  const left = index === 0 ? 0 : labelWidth - 10 + index * (panelWidth + 10);
  return `<g transform="translate(${left} ${heading})">${plot.outerHTML}</g>`;
}

export function peersChart(
  againstCuda: BenchResult,
  againstLibclc: BenchResult,
  swept: Record<Library, TestResult>,
): string {
  const rows = [...new Set(againstCuda.timings.map(({ signature }) => nameOf(signature)))];
  const libraries = Object.keys(names) as Library[];
  const width = labelWidth + 3 * (panelWidth + 10);
  const glyphs = { ours: "●", cuda: "+", libclc: "×" };
  const legend = libraries.map(
    (library) => `<tspan dx="18" fill="${colours[library]}">${glyphs[library]} ${names[library]}</tspan>`,
  );
  const worstErrors = libraries.flatMap((library) => errors(library, swept[library]));
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${heading + height}" font-family="sans-serif" color="#1f2328">`,
    '<rect width="100%" height="100%" fill="#fff"/>',
    `<text x="${width / 2}" y="20" text-anchor="middle" font-size="15">Math functions on one ${againstCuda.place.device.split(",")[0]}. Further left is better.</text>`,
    `<text x="${width / 2}" y="42" text-anchor="middle" font-size="14" font-weight="bold">${legend.join("")}</text>`,
    panel(
      0,
      times("float", againstCuda, againstLibclc),
      "float: picoseconds for a call",
      [0.2, 0.5, 1, 2, 5, 10, 25],
      rows,
    ),
    panel(
      1,
      times("double", againstCuda, againstLibclc),
      "double: picoseconds for a call",
      [1, 2, 5, 10, 20, 50, 200],
      rows,
    ),
    panel(2, worstErrors, `float: worst error in ulp, cut off at ${largestError}`, [0.5, 1, 2, 5, largestError], rows),
    "</svg>\n",
  ].join("\n");
}
